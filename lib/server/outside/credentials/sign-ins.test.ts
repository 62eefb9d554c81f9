import { join } from "node:path";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { spawnWorker } from "../../testing/cli-process";
import { code, manual, step } from "../../testing/flows";
import { startProvider } from "../../testing/oauth-provider";
import { hasPostgres, ownPostgres } from "../../testing/postgres";
import { ownFolder, ownServer, ownUpstream, PATIENTLY, sharedServer } from "../../testing/use-server";

const redirectUri = "https://flows.example/oauth/callback";
const server = sharedServer();
const provider = await startProvider(redirectUri);
afterAll(provider.close);
beforeEach(() => void Object.assign(provider, { lifeS: 3600, refreshes: 0, isDown: false, beforeToken: () => {} }));

let count = 0;
const add = async (auth = provider.auth, baseUrl = provider.url, { api } = server) =>
  (await api.connections.create({ name: `c${count++}`, baseUrl, auth })).name;
const visit = async (name, { api } = server, choice = "allow") =>
  provider.visit((await api.signIns.start(name, { redirectUri })).url, choice);
const me = (connection) => step("me", "http", { connection, url: "me" });
const call = (connection, { api } = server) => api.runs.start({ flow: manual(me(connection)) });
const stateOf = async (name) => (await server.api.signIns.get(name)).state;

/** `lifeS` is that of the first token only. */
async function connected(lifeS = 3600, on = server) {
  const name = await add(provider.auth, provider.url, on);
  provider.lifeS = lifeS;
  await on.api.signIns.finish(await visit(name, on));
  provider.lifeS = 3600;
  return name;
}

async function expired(on = server) {
  const name = await connected(1, on);
  const endMs = Date.now() + 1000;
  await expect.poll(() => Date.now(), PATIENTLY).toBeGreaterThan(endMs);
  return name;
}

test("a sign-in lets steps and scripts call the API, and its tokens are stored encrypted", async () => {
  const name = await add();
  expect([await stateOf(name), (await call(name)).error.message]).toEqual([
    "none",
    expect.stringContaining("press Connect"),
  ]);
  const { id } = await server.api.signIns.finish(await visit(name));
  expect(await server.api.signIns.get(name)).toMatchObject({
    state: "connected",
    isRenewable: true,
    hasOtherScope: false,
  });
  const script = `import { connection } from "runnel"\nresult = [last_output, await (await connection("${name}").fetch("me")).json()]`;
  const run = await server.api.runs.start({ flow: manual(me(name), code(script, { connections: [name] })) });
  expect([run.output, provider.refreshes]).toEqual([[{ sub: "someone" }, { sub: "someone" }], 0]);
  const { sealed } = await server.services.db.signIns.find(id);
  for (const token of provider.issued) expect(sealed + atob(sealed) + JSON.stringify(run)).not.toContain(token);

  const { clientSecret: _, ...auth } = provider.auth;
  await server.api.connections.update(name, { auth: { ...auth, scope: "openid" } });
  expect(await server.api.signIns.get(name)).toMatchObject({ state: "connected", hasOtherScope: true });
  await server.api.connections.update(name, { auth: { ...auth, tokenUrl: `${provider.url}/other` } });
  expect(await stateOf(name)).toBe("none");
  await server.api.signIns.delete(name);
  expect(await server.services.db.signIns.find(id)).toBe(undefined);
});

test("only the person who started a sign-in can finish it, once, with this provider's answer", async () => {
  const name = await add();
  const { finish } = server.api.signIns;
  await expect(finish(await visit(name, server, "deny"))).rejects.toThrow("access_denied");
  const query = await visit(name);
  await expect((await server.join("owner")).api.signIns.finish(query)).rejects.toThrow("You did not start");
  await expect(finish(query.replace("state=", "state=AAAA"))).rejects.toThrow("You did not start");
  await expect(finish(query.replace(/iss=[^&]*/, "iss=https://other.example"))).rejects.toThrow('"iss"');
  const another = new URLSearchParams(await visit(name)).get("code");
  await expect(finish(query.replace(/code=[^&]*/, `code=${another}`))).rejects.toThrow("invalid_grant");
  expect(await stateOf(name)).toBe("none");
  await finish(query);
  await expect(finish(query)).rejects.toThrow("finished already");
  expect((await call(name)).output).toEqual({ sub: "someone" });
});

test("a refused token is refreshed once for all runs, each time with the rotated refresh token", async () => {
  const name = await connected();
  for (const refreshes of [1, 2]) {
    await provider.dropAccessTokens();
    const runs = await Promise.all(Array.from({ length: 5 }, () => call(name)));
    expect([runs.map(({ error }) => error), provider.refreshes]).toEqual([Array(5).fill(null), refreshes]);
  }
});

test("a provider's outage passes, and a revoked grant asks for Reconnect", async () => {
  const name = await expired();
  provider.isDown = true;
  expect([(await call(name)).error.message, await stateOf(name)]).toEqual([
    expect.stringContaining("status 503"),
    "connected",
  ]);
  provider.isDown = false;
  expect((await call(name)).error).toBe(null);

  await provider.revoke();
  for (const time of ["first", "second"]) expect((await call(name)).error.message, time).toContain("press Reconnect");
  expect([await stateOf(name), provider.refreshes]).toEqual(["reconnect", 2]);
  await server.api.signIns.finish(await visit(name));
  expect((await call(name)).error).toBe(null);
});

test("a refresh is saved although its run was cancelled and its server is stopping", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder() };
  const first = await ownServer(environment);
  const name = await expired(first);
  let release;
  provider.beforeToken = () => new Promise((resolve) => (release = resolve));
  const { id } = await first.api.runs.start({ flow: manual(me(name)), wait: false });
  await expect.poll(() => release, PATIENTLY).toBeDefined();
  await first.api.runs.cancel(id);
  const closed = first.close();
  provider.beforeToken = () => {};
  release();
  await closed;
  expect([(await call(name, await ownServer(environment))).error, provider.refreshes]).toEqual([null, 1]);
});

test("client credentials come from the same provider, and a wrong secret is named", async () => {
  const api = await ownUpstream(({ headers }) => ({ json: headers.authorization }));
  const { tokenUrl, clientId, clientSecret } = provider.auth;
  const auth = { type: "oauth2", tokenUrl, clientId, clientSecret };
  expect((await call(await add(auth, api.url))).output).toBe("Bearer ***");
  expect(api.requests[0].headers.authorization).toBe(`Bearer ${provider.issued.at(-1)}`);
  expect((await call(await add({ ...auth, clientSecret: "wrong" }, api.url))).error.message).toContain(
    "invalid_client",
  );
});

test("a provider may name its own token type, keep its refresh token, and refuse with status 200", async () => {
  const answers = [
    { access_token: "access-0001", refresh_token: "refresh-0001", token_type: "bot", scope: ["a"], expires_in: "60" },
    { access_token: "access-0002", refresh_token: null },
    { error: "bad_refresh_token" },
  ];
  const api = await ownUpstream(({ path }) =>
    path === "/token" ? { json: answers.shift() } : { status: 401, json: {} },
  );
  const urls = { authorizeUrl: `${api.url}/auth?tenant=7&state=fixed`, tokenUrl: `${api.url}/token` };
  const name = await add({ ...provider.auth, ...urls, clientSecret: "" }, api.url);
  const { searchParams } = new URL((await server.api.signIns.start(name)).url);
  expect([searchParams.get("tenant"), searchParams.getAll("state").length]).toEqual(["7", 1]);
  await server.api.signIns.finish(`code=1&state=${searchParams.get("state")}`);
  expect((await call(name)).error.status).toBe(401);
  expect((await call(name)).error.message).toContain("press Reconnect");
  const { text, headers } = api.requests.at(-1);
  expect([Object.fromEntries(new URLSearchParams(text)), headers.authorization]).toEqual([
    { grant_type: "refresh_token", refresh_token: "refresh-0001", client_id: "runnel-app" },
    undefined,
  ]);
});

test("with no refresh token, a 401 asks for Reconnect until the API takes the token again", async () => {
  let status = 401;
  const api = await ownUpstream(({ path }) =>
    path === "/token" ? { json: { access_token: "access-0001" } } : { status, json: {} },
  );
  const name = await add({ ...provider.auth, authorizeUrl: `${api.url}/auth`, tokenUrl: `${api.url}/token` }, api.url);
  const { searchParams } = new URL((await server.api.signIns.start(name)).url);
  await server.api.signIns.finish(`code=1&state=${searchParams.get("state")}`);
  expect((await call(name)).error.message).toMatch(/status 401.*press Reconnect/);
  expect(await stateOf(name)).toBe("reconnect");
  status = 200;
  expect([(await call(name)).error, await stateOf(name)]).toEqual([null, "connected"]);
});

test.skipIf(!hasPostgres)("twenty runs on two workers meet an expired token, and there is one refresh", async () => {
  const shared = {
    ...(await ownPostgres()).environment,
    RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1",
    RUNNEL_MAX_ACTIVE_RUNS: "12",
  };
  const worker = async (name) => {
    const started = await spawnWorker({ ...shared, RUNNEL_DATA_DIR: join(ownFolder(), name) });
    onTestFinished(async () => void (await started.stop("SIGKILL")));
  };
  const [front] = await Promise.all([ownServer(shared, { isWorker: false }), worker("a"), worker("b")]);
  const name = await expired(front);
  // No worker has room for all of them, so both have runs once all have passed their first step.
  const gate = await ownUpstream(() => everyoneIn.then(() => ({ json: 1 })));
  const everyoneIn = expect
    .poll(() => gate.requests.length, PATIENTLY)
    .toBe(20)
    .then(() => {});
  const flow = manual(step("meet", "http", { url: gate.url }), me(name));
  provider.beforeToken = () => new Promise((resolve) => setTimeout(resolve, 300));
  const runs = await Promise.all(Array.from({ length: 20 }, () => front.api.runs.start({ flow })));
  expect([runs.map(({ output }) => output), provider.refreshes]).toEqual([Array(20).fill({ sub: "someone" }), 1]);
});
