import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { KEY_FILE } from "../../base/secret-key";
import { code, manual, step } from "../../testing/flows";
import { startUpstream } from "../../testing/upstream";
import { ownFolder, ownServer, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const other = await startUpstream(({ headers }) => ({ json: headers }));
const issued = { count: 0, valid: "" };
const api = await startUpstream(({ path, query, headers, text }) => {
  if (path === "/away") return { status: 307, headers: { location: other.url } };
  if (path === "/token") {
    issued.valid = `access-token-${++issued.count}`;
    return { json: { access_token: issued.valid, expires_in: Number(query.life ?? 3600) } };
  }
  if (path === "/guarded" && headers.authorization !== `Bearer ${issued.valid}`) return { status: 401 };
  if (path === "/refuse") return { status: 400, body: `Bad: ${headers.authorization} ${text}` };
  if (path === "/ai/chat/completions") {
    const content = JSON.parse(text).response_format ? '```json\n{"n": 9007199254740993}\n```' : "Hello";
    return { json: { choices: [{ message: { content } }] } };
  }
  return { json: { path, query, headers }, headers: { "x-seen": headers["x-key"] ?? "" } };
});
afterAll(() => [api, other].forEach(({ close }) => close()));

const run = (...steps) => server.api.runs.start({ flow: manual(...steps) });
const call = (config) => run(step("call", "http", config));
const connect = (name, auth, baseUrl = api.url) => server.api.connections.create({ name, baseUrl, auth });
const sent = () => api.requests.at(-1);

test("a secret is sent, and is masked in the answer, in errors and in logs", async () => {
  const value = "s3cret value/+1";
  const created = await server.api.secrets.create({ name: "KEY", value: ` ${value}\r\n`, hosts: [api.host] });
  const headers = { "x-key": "{{secrets.KEY}}" };
  const echoed = await call({ url: `${api.url}/?k={{secrets.KEY}}`, headers, fullResponse: true });
  expect(sent()).toMatchObject({ query: { k: value }, headers: { "x-key": value } });
  expect(echoed.output).toMatchObject({
    headers: { "x-seen": "***" },
    body: { query: { k: "***" }, headers: { "x-key": "***" } },
  });

  const refused = await call({
    method: "POST",
    url: `${api.url}/refuse`,
    bodyType: "form",
    body: { k: "{{secrets.KEY}}" },
  });
  expect(refused.error.message).toContain("k=***");
  const source = `const k = "s3cret" + " value/+1"; log(await (await fetch("${api.url}/?k=" + encodeURIComponent(k))).json().then((r) => r.query.k.length), k); throw k`;
  const logged = await run(code(source, { networkAccess: "on" }));
  expect(logged.steps.code).toMatchObject({ logs: [{ text: "15 ***" }], error: { message: "***" } });

  const flow = manual(code('result = [input, "s3cret" + " value/+1"]'));
  expect((await server.api.runs.start({ flow, ctx: { input: value } })).output).toEqual(["***", "***"]);

  expect(JSON.stringify([created, await server.api.secrets.list()])).not.toContain("s3cret");
  const files = readdirSync(server.dataDir, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && /\.db/.test(entry.name),
  );
  for (const { name } of files) expect(readFileSync(join(server.dataDir, name)).includes(value)).toBe(false);
});

test("a secret goes only to its hosts, at each redirect, and a change counts at once", async () => {
  await server.api.secrets.create({ name: "PIN", value: "4711", hosts: [api.host] });
  const headers = { "x-key": "{{secrets.PIN}}" };
  expect((await call({ url: other.url, headers })).error.message).toContain(`"PIN" may be sent only to ${api.host}`);
  expect((await call({ url: `${api.url}/away`, headers })).error.message).toMatch(/^A redirect.*"PIN"/);
  expect(other.requests).toEqual([]);
  await server.api.secrets.update("PIN", { hosts: [api.host, other.url] });
  expect((await call({ url: `${api.url}/away`, headers })).output["x-key"]).toBe("***");
  expect(other.requests.at(-1).headers["x-key"]).toBe("4711");
  await expect(server.api.secrets.update("PIN", { hosts: ["a.test, b.test"] })).rejects.toThrow("Expected one host");
});

test.each([
  ["bearer", { token: "Bearer abc-123" }, { authorization: "Bearer abc-123" }],
  ["basic", { user: "shop", password: "pw" }, { authorization: `Basic ${btoa("shop:pw")}` }],
  ["header", { name: "X-Key", value: "abc-456" }, { "x-key": "abc-456" }],
])("a %s connection gives its credential only to its origin", async (type, auth, wanted) => {
  const [[name, value]] = Object.entries(wanted);
  await connect(type, { type, ...auth }, `${api.url}/v1/?version=2`);
  const { output } = await call({ connection: type, url: "/orders", query: { n: 1 } });
  expect(sent()).toMatchObject({ path: "/v1/orders", query: { version: "2", n: "1" }, headers: wanted });
  expect(output.headers[name]).toMatch(/\*\*\*$/);

  const { auth: shown } = await server.api.connections.get(type);
  expect(Object.keys(shown)).toHaveLength(Object.keys(auth).length);
  await server.api.connections.update(type, { baseUrl: api.url, auth: shown });
  await call({ connection: type, url: "away" });
  expect([sent().headers[name], other.requests.at(-1).headers[name]]).toEqual([value, undefined]);
  expect((await call({ connection: type, url: other.url })).error.message).toContain("leads elsewhere");
});

test("a connection may name a secret, whose hosts still hold, and scripts see it without credentials", async () => {
  await server.api.secrets.create({ name: "SHARED", value: "shared-value", hosts: [api.host] });
  const auth = { type: "bearer", token: "{{secrets.SHARED}}" };
  const { id } = await connect("near", auth);
  await connect("far", auth, other.url);
  await call({ connection: "near" });
  expect(sent().headers.authorization).toBe("Bearer shared-value");
  expect((await call({ connection: "far" })).error.message).toContain('"SHARED" may be sent only to');
  await expect(server.api.secrets.delete("SHARED")).rejects.toThrow('the connection "near"');
  const flow = { ...manual(code("return context.connectionList", { style: "main" })), connections: ["near"] };
  expect((await server.api.runs.start({ flow })).output).toEqual([
    { id, name: "near", baseUrl: api.url, authType: "bearer" },
  ]);
});

test("an OAuth token is fetched once, and renewed when it is refused or has ended", async () => {
  const auth = {
    type: "oauth2",
    tokenUrl: `${api.url}/token`,
    clientId: "app",
    clientSecret: "client-secret",
    scope: "read",
  };
  await connect("oauth", auth);
  const guarded = () => call({ connection: "oauth", url: "guarded" });
  for (const { output } of await Promise.all([guarded(), guarded()]))
    expect(output.headers.authorization).toBe("Bearer ***");
  await guarded();
  expect(api.requests.filter(({ path }) => path === "/token")).toMatchObject([
    {
      text: "scope=read&grant_type=client_credentials",
      headers: { authorization: `Basic ${btoa("app:client-secret")}` },
    },
  ]);
  issued.valid = "revoked";
  expect([(await guarded()).status, issued.count]).toEqual(["succeeded", 2]);

  await server.api.connections.update("oauth", { auth: { ...auth, tokenUrl: `${api.url}/token?life=0` } });
  await expect.poll(async () => (await guarded()).status === "succeeded" && issued.count).toBeGreaterThan(3);

  await server.api.connections.update("oauth", { auth: { ...auth, tokenUrl: `${api.url}/refuse`, sendIn: "body" } });
  expect((await guarded()).error.message).toMatch(/"oauth" got no access token.*400.*client_secret=\*\*\*/);
});

test("an agent asks an OpenAI-compatible connection", async () => {
  await connect("model", { type: "bearer", token: "model-key-1" }, `${api.url}/ai`);
  const ask = (config) =>
    run(step("ask", "agent", { connection: "model", model: "small", prompt: "Say {{input}}", ...config }));
  expect((await ask()).output).toBe("Hello");
  expect(sent().headers.authorization).toBe("Bearer model-key-1");
  expect(JSON.parse(sent().text)).toEqual({ model: "small", messages: [{ role: "user", content: "Say {}" }] });
  expect((await ask({ json: true })).output).toEqual({ n: 9007199254740993n });
  await connect("no model", { type: "none" });
  expect((await ask({ connection: "no model" })).error.message).toContain("did not answer with a chat completion");
  expect((await ask({ connection: "gone" })).error.message).toBe('This project has no connection "gone".');
});

test("a lost or wrong key is reported at start, and the secrets can be entered again", async () => {
  const RUNNEL_DATA_DIR = ownFolder();
  const first = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "" });
  await first.api.secrets.create({ name: "KEY", value: "first-value", hosts: [api.host] });
  await first.close();
  await expect(ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "w".repeat(40) })).rejects.toThrow(
    "key in RUNNEL_SECRET_KEY is not the one",
  );
  rmSync(join(RUNNEL_DATA_DIR, KEY_FILE));
  await expect(ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "" })).rejects.toThrow("The encryption key is lost");

  const again = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_KEY_LOST: "true" });
  const flow = manual(step("call", "http", { url: api.url, headers: { "x-key": "{{secrets.KEY}}" } }));
  expect((await again.api.runs.start({ flow })).error.message).toContain("must enter it again");
  await again.api.secrets.update("KEY", { value: "second-value" });
  await again.api.runs.start({ flow });
  expect(sent().headers["x-key"]).toBe("second-value");
});
