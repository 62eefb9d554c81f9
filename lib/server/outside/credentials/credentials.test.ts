import { afterAll, expect, test } from "vitest";
import { createCipher } from "../../base/cipher";
import { keyFor } from "../../base/secret-key";
import { placeOf } from "../../project/secrets/keyring";
import { sql } from "../../testing/database-file";
import { code, manual, step, webhook } from "../../testing/flows";
import { startUpstream } from "../../testing/upstream";
import { ownFolder, ownServer, ownUpstream, sharedServer } from "../../testing/use-server";

const server = sharedServer();
let reply;
const api = await startUpstream((request) => (request.path === "/onward" ? { json: {} } : reply(request)));
afterAll(api.close);

const onward = step("onward", "http", { method: "POST", url: `${api.url}/onward`, body: "{{last_output}}" });
let count = 0;
const connect = async (auth, baseUrl = api.url, on = server) =>
  (await on.api.connections.create({ name: `c${count++}`, baseUrl, auth })).name;
const addSecret = (name, value) => server.api.secrets.create({ name, value, hosts: [api.host] });

/** What the step after a request is given, when the server answers with `answer`. */
async function passedOn(config, answer) {
  reply = (request) => ({ json: typeof answer === "function" ? answer(request) : answer });
  const run = await server.api.runs.start({ flow: manual(step("call", "http", { url: "a", ...config }), onward) });
  expect(run.error).toBe(null);
  return JSON.parse(api.requests.at(-1).text);
}

test.each([
  [{ type: "basic", user: "key-0123456789", password: "X" }, ""],
  [{ type: "basic", user: "jane@example.com", password: "a-real-key-012345" }, ""],
  [{ type: "bearer", token: "1" }, ""],
  [{ type: "header", name: "x-region", value: "eu" }, ""],
  [{ type: "none" }, "?format=json&api-version=2024-02-15-preview"],
])("data is left alone by %j%s", async (auth, query) => {
  const data = { subject: "Fix tax export", X: "X", n: 1, id: "1", eu: "eu", by: "jane@example.com" };
  const all = { ...data, format: "json", version: "2024-02-15-preview" };
  expect(await passedOn({ connection: await connect(auth, api.url + query) }, all)).toEqual(all);
});

test("a secret is masked only in the runs that sent it, and never in a key", async () => {
  await addSecret("STAGE", "production");
  const data = { production: "in production" };
  expect(await passedOn({ url: api.url }, data)).toEqual(data);
  const headers = { "x-stage": "{{secrets.STAGE}}" };
  expect(await passedOn({ url: api.url, headers }, data)).toEqual({ production: "in ***" });

  const flow = manual(code(`result = [input, await (await fetch("${api.url}")).json()]`, { networkAccess: "on" }));
  expect((await server.api.runs.start({ flow, ctx: { input: data } })).output).toEqual([data, data]);
  const { call } = await server.publish(webhook({}, code("result = [input, event.query, event.headers.stage]")));
  const answer = await call(
    JSON.stringify(data),
    { stage: "production", "content-type": "application/json" },
    "?to=production",
  );
  expect(await answer.json()).toEqual([data, { to: "production" }, "production"]);
});

test("a short secret is masked as it was sent, and as a word in a refusal", async () => {
  await addSecret("PIN", "4711");
  const config = { url: `${api.url}/?pin={{secrets.PIN}}` };
  const answer = ({ url, query }) => ({ url, seen: query.pin, n: 4711, text: "Order 4711", 4711: "14711" });
  expect(await passedOn(config, answer)).toEqual({
    url: "/?pin=***",
    seen: "***",
    n: 4711,
    text: "Order 4711",
    4711: "14711",
  });
  reply = () => ({ status: 401, body: "Wrong PIN 4711." });
  const { error } = await server.api.runs.start({ flow: manual(step("call", "http", config)) });
  expect(error.message).toContain("Wrong PIN ***.");
});

const KEY = "made-up-key-0001";

test.each([
  [{ type: "header", name: "Authorization", value: `Token ${KEY}` }, ""],
  [{ type: "header", name: "Authorization", value: `Token token="${KEY}"` }, ""],
  [{ type: "basic", user: KEY, password: "" }, ""],
  [{ type: "basic", user: KEY, password: "x-oauth-basic" }, ""],
  [{ type: "none" }, `?v=2&api_key=${KEY}`],
  [{ type: "bearer", token: "abc" }, `?odd=${KEY}`],
  [{ type: "query", name: "k", value: KEY }, "?v=2"],
  [{ type: "path", token: KEY }, "/bot{token}"],
])("the key in %j%s is neither given to a step, shown nor stored in the clear", async (auth, query) => {
  const connection = await connect(auth, api.url + query);
  expect(await passedOn({ connection }, { said: `Invalid: ${KEY}` })).toEqual({ said: "Invalid: ***" });
  const { url, headers } = api.requests.at(-2);
  const shown = await server.api.connections.get(connection);
  const { settings } = (await server.services.db.resources.catalog("default")).connection.get(connection);
  expect(JSON.stringify([shown, settings])).not.toContain(KEY);

  await server.api.connections.update(connection, { baseUrl: shown.baseUrl, auth: shown.auth });
  await passedOn({ connection }, {});
  expect([api.requests.at(-2).url, api.requests.at(-2).headers.authorization]).toEqual([url, headers.authorization]);
});

test("a connection's user, path and query may name secrets, whose hosts hold", async () => {
  await addSecret("ODD", "k&y 0123456789");
  const reference = "{{secrets.ODD}}";
  const auth = { type: "basic", user: reference, password: "" };
  const connection = await connect(auth, `${api.url}/bot${reference}?key=${reference}`);
  expect(await passedOn({ connection }, ({ url }) => url.split("/"))).toEqual(["", "bot***", "a?key=***"]);
  expect(api.requests.at(-2)).toMatchObject({
    query: { key: "k&y 0123456789" },
    headers: { authorization: `Basic ${btoa("k&y 0123456789:")}` },
  });
  expect(await server.api.connections.get(connection)).toMatchObject({ auth: { user: reference }, secrets: ["ODD"] });

  const far = await connect({ type: "none" }, `http://127.0.0.1:1/?key=${reference}`);
  const { error } = await server.api.runs.start({ flow: manual(step("call", "http", { connection: far })) });
  expect(error.message).toContain('"ODD" may be sent only to');
  await expect(connect({ type: "none" }, `${api.url}?key={{secrets.GONE}}`)).rejects.toThrow('no secret "GONE"');
  await expect(connect({ type: "none" }, `${api.url}?key=***`)).rejects.toThrow('No value is stored for "key"');
});

test("a link to the next page works, although the key in it was masked", async () => {
  const connection = await connect({ type: "none" }, `${api.url}?api_key=${KEY}`);
  reply = () => ({ json: { next: `${api.url}/a?api_key=${KEY}&page=2` } });
  const pages = [step("one", "http", { connection }), step("two", "http", { connection, url: "{{one.next}}" })];
  await server.api.runs.start({ flow: manual(...pages) });
  expect(api.requests.at(-1).query).toEqual({ api_key: KEY, page: "2" });
});

test.each([
  [{ type: "query", name: "k", value: "a&b c/0123456" }, "", "/a?k=a%26b%20c%2F0123456", "/a?k=***"],
  [{ type: "query", name: "k", value: "47" }, "", "/a?k=47", "/a?k=***"],
  [{ type: "path", token: "12:made-up-0123" }, "/bot{token}", "/bot12:made-up-0123/a", "/bot***/a"],
  [{ type: "path", token: "12/made-up-0123" }, "/hooks/{token}", "/hooks/12/made-up-0123/a", "/hooks/***/a"],
  [{ type: "path", token: "47" }, "/bot{token}", "/bot47/a", "/bot***/a"],
])(
  "%j is sent in the address, masked in a link, and put back when that is followed",
  async (auth, path, sent, shown) => {
    const connection = await connect(auth, api.url + path);
    reply = ({ url }) => ({ json: { next: api.url + url, n: 47 } });
    const pages = [
      step("one", "http", { connection, url: "a" }),
      step("two", "http", { connection, url: "{{one.next}}" }),
    ];
    const { output } = await server.api.runs.start({ flow: manual(...pages) });
    expect(output).toEqual({ next: api.url + shown, n: 47 });
    expect(api.requests.slice(-2).map(({ url }) => url.replace("+", "%20"))).toEqual([sent, sent]);
  },
);

test("a header that holds a secret follows a redirect to another of that secret's hosts, and a literal key does not", async () => {
  const first = await ownUpstream(() => ({ status: 307, headers: { location: `${api.url}/onward` } }));
  await server.api.secrets.create({ name: "BOTH", value: KEY, hosts: [first.host, api.host] });
  const headers = { "x-api-key": "{{secrets.BOTH}}", "x-app-key": "typed" };
  await server.api.runs.start({ flow: manual(step("call", "http", { url: first.url, headers })) });
  const got = api.requests.at(-1).headers;
  expect([got["x-api-key"], got["x-app-key"]]).toEqual([KEY, undefined]);
});

test("a token in the path needs its place there", async () => {
  for (const baseUrl of [api.url, `${api.url}/?t={token}`])
    await expect(connect({ type: "path", token: KEY }, baseUrl)).rejects.toThrow("Write {token} where");
});

test("connections that 0.1.0 stored are encrypted at the next start", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder(), RUNNEL_SECRET_KEY: "k".repeat(40) };
  const old = await ownServer(environment);
  const cipher = createCipher(keyFor(old.services.settings, "secrets"));
  await old.api.secrets.create({ name: "NAMED", value: "named-key-0003", hosts: [api.host] });
  const stored = {
    user: [{ baseUrl: api.url, auth: { type: "basic", user: KEY } }, "X"],
    query: [{ baseUrl: `${api.url}/?v=2&key=${KEY}&n={{secrets.NAMED}}`, auth: { type: "none" } }],
  };
  for (const [name, [settings, credential]] of Object.entries(stored)) {
    const sealed = credential && cipher.seal(credential, placeOf({ projectId: "default", kind: "connection", name }));
    await old.services.db.resources.create("default", "connection", {
      name,
      sealed,
      settings: { ...settings, secrets: [] },
    });
  }
  await old.close();

  reply = () => ({ json: {} });
  for (const start of ["first", "second"]) {
    const { api: client, close } = await ownServer(environment);
    expect((await client.connections.list()).data, start).toMatchObject([
      { baseUrl: `${api.url}/?v=2&key=***&n={{secrets.NAMED}}`, secrets: ["NAMED"], revision: 1 },
      { auth: { user: "***" }, revision: 1 },
    ]);
    await client.runs.start({
      flow: manual(...["user", "query"].map((name) => step(name, "http", { connection: name }))),
    });
    expect(api.requests.slice(-2)).toMatchObject([
      { headers: { authorization: `Basic ${btoa(`${KEY}:X`)}` } },
      { query: { v: "2", key: KEY, n: "named-key-0003" } },
    ]);
    await close();
  }
  expect(String(await sql(environment.RUNNEL_DATA_DIR, "SELECT text FROM Resource"))).not.toContain(KEY);
});
