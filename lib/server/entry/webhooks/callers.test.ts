import { createHmac } from "node:crypto";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { respond, webhook } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();
const VALUE = "hook-value-123";
beforeAll(() => server.api.secrets.create({ name: "HOOK", value: VALUE }));

const echo = (auth?) =>
  server.publish(webhook({ auth: auth && { secret: "HOOK", ...auth } }, respond({ body: "{{event}}" })));
const sign = (body, algorithm = "sha256", encoding = "hex") =>
  createHmac(algorithm, VALUE).update(body).digest(encoding);
const BODY = '\ufeff{ "n":  1 }\r\n';

test.each([
  [{ type: "bearer" }, "authorization", `bearer ${VALUE}`, [`Bearer ${VALUE}x`, VALUE, `Basic ${VALUE}`]],
  [
    { type: "basic", user: "shop" },
    "authorization",
    `Basic ${btoa(`shop:${VALUE}`)}`,
    [`Basic ${btoa(`other:${VALUE}`)}`, "Basic"],
  ],
  [
    { type: "hmac", header: "X-Hub", prefix: "sha256=" },
    "x-hub",
    `sha256=${sign(BODY).toUpperCase()}`,
    [sign(BODY), `sha256=${sign("{}")}`],
  ],
  [
    { type: "hmac", algorithm: "sha1", encoding: "base64" },
    "x-signature",
    sign(BODY, "sha1", "base64"),
    [sign(BODY, "sha1")],
  ],
])("%j lets in only its caller, and hides the proof", async (auth, header, right, wrongs) => {
  const { id, call } = await echo(auth);
  expect((await call(BODY, {})).status).toBe(401);
  for (const wrong of wrongs) expect((await call(BODY, { [header]: wrong })).status).toBe(401);
  expect((await server.api.runs.list({ flowId: id })).data).toEqual([]);
  const event = await (await call(BODY, { [header]: right, "content-type": "application/json" })).json();
  expect([event.body, event.headers[header]]).toEqual([{ n: 1 }, undefined]);
});

test("a signature covers the bytes as sent, and is checked before they are parsed", async () => {
  const { call } = await echo({ type: "hmac" });
  const body = gzipSync('{"n":2}');
  const headers = { "content-type": "application/json", "content-encoding": "gzip", "x-signature": sign(body) };
  expect((await (await call(body, headers)).json()).body).toEqual({ n: 2 });
  expect((await call("{broken", headers)).status).toBe(401);
});

test("a caller who repeats the token in the body does not leave it in the history", async () => {
  const { call } = await echo({ type: "bearer" });
  const reply = await call(JSON.stringify({ token: VALUE }), { authorization: `Bearer ${VALUE}` });
  const { ctx } = await server.api.runs.get(reply.headers.get("x-runnel-run-id"));
  expect(ctx.event.body).toContain('"***"');
});

test("a token cannot be read by taking auth off, nor by listening with a draft", async () => {
  const headers = { authorization: `Bearer ${VALUE}` };
  const open = await (await (await echo()).call("", headers, `?token=${VALUE}`)).json();
  expect([open.headers.authorization, open.query.token]).toEqual(["Bearer ***", "***"]);

  const { id, call } = await echo({ type: "bearer" });
  await server.api.flows.save(id, { flow: webhook(), revision: 1 });
  let calls;
  const onListening = () => (calls = call("refused", {}).then(() => call("accepted", headers)));
  const { event } = await server.api.flows.captureCall(id, { onListening });
  await calls;
  expect([event.body, event.headers.authorization]).toEqual(["accepted", undefined]);
});

test("without its secret a webhook lets nobody in, and cannot be published", async () => {
  await server.api.secrets.create({ name: "BRIEF", value: "brief" });
  const { id, call } = await echo({ type: "bearer", secret: "BRIEF" });
  await server.api.secrets.delete("BRIEF", { force: true });
  for (const token of ["brief", "undefined"])
    expect((await call("", { authorization: `Bearer ${token}` })).status).toBe(401);
  await expect(server.api.flows.publish(id)).rejects.toThrow('field "auth": This project has no secret "BRIEF"');
});
