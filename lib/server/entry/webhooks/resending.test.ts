import { expect, test } from "vitest";
import { code, loop, respond, webhook } from "../../testing/flows";
import { ownFolder, ownProcess, ownServer, ownUpstream, PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const KEYED = { dedupeKey: "{{input.id}}" };

/** An API that gives each path these answers in turn, and then 200. */
async function shop(answers = {}) {
  const { url, requests } = await ownUpstream(({ path }) => answers[path]?.shift() ?? { json: path });
  const post = (key, path = key) => ({ key, kind: "http", config: { method: "POST", url: `${url}/${path}` } });
  return { post, requests, paths: () => requests.map(({ path }) => path).join("") };
}

test("the same body goes on from the failed step, once however many send it, and another starts afresh", async () => {
  const { post, paths } = await shop({ "/ship": [{ status: 500 }, { status: 500 }] });
  const { call } = await server.publish(webhook(KEYED, post("charge"), post("ship")));
  expect([(await call('{"id":1}')).status, (await call('{"id":1,"n":2}')).status]).toEqual([500, 500]);
  const answers = await Promise.all([1, 2, 3].map(async () => (await call('{ "n":2, "id":1 }')).json()));
  expect(answers.filter((answer) => !answer.data?.duplicate)).toEqual(["/ship"]);
  expect(paths()).toBe("/charge/ship/charge/ship/ship");
});

test("a continued delivery shows the credentials of none of its calls", async () => {
  const { post } = await shop({ "/ship": [{ status: 500 }, { status: 500 }] });
  const read = code("log(event.headers.authorization); result = event.headers.authorization", {}, "read");
  const { hook } = await server.publish(webhook(KEYED, read, post("ship"), code("result = steps.read")));
  const call = (token) =>
    fetch(hook, { method: "POST", headers: { authorization: `Bearer ${token}` }, body: Buffer.from('{"id":1}') });
  await call("first-callers-token");
  await call("second-callers-token");
  const last = await call("third-callers-token");
  expect(await last.json()).toBe("Bearer first-callers-token");
  const run = await server.api.runs.get(last.headers.get("x-runnel-run-id"));
  expect([run.output, Object.keys(run.ctx)]).toEqual(["***", ["event"]]);
  expect(JSON.stringify(run)).not.toContain("callers-token");
});

test("a caller that was answered before the failure gets that answer again", async () => {
  const { post, paths } = await shop({ "/ship": [{ status: 500 }] });
  const { call } = await server.publish(webhook(KEYED, post("charge"), respond({ status: 201 }), post("ship")));
  for (const ending of ["failed", "succeeded"]) {
    const { status, headers } = await call('{"id":1}');
    expect(status).toBe(201);
    const id = headers.get("x-runnel-run-id");
    await expect.poll(async () => (await server.api.runs.get(id)).status, PATIENTLY).toBe(ending);
  }
  expect(paths()).toBe("/charge/ship/ship");
});

test("after a mended version is published, only the changed steps and what follows them run again", async () => {
  const { post, paths } = await shop({ "/last": [{ status: 500 }] });
  const flowWith = (path) =>
    webhook(KEYED, post("first"), loop("each", [1], post("charge"), post("label", path)), post("after"), post("last"));
  const { id, call } = await server.publish(flowWith("wrong"));
  expect((await call('{"id":1}')).status).toBe(500);
  await server.api.flows.save(id, { flow: flowWith("right"), revision: 1 });
  await server.api.flows.publish(id);
  expect(await (await call('{"id":1}')).json()).toBe("/last");
  expect(paths()).toBe("/first/charge/wrong/after/last" + "/right/after/last");
});

test("a cancelled delivery is no duplicate", async () => {
  const { post, paths } = await shop({ "/ship": [new Promise(() => {})] });
  const { call } = await server.publish(webhook({ ...KEYED, respond: "accepted" }, post("charge"), post("ship")));
  const { data } = await (await call('{"id":1}')).json();
  await expect.poll(paths, PATIENTLY).toBe("/charge/ship");
  expect((await (await call('{"id":1}')).json()).data.duplicate).toBe(true);
  await server.api.runs.cancel(data.id);
  await call('{"id":1}');
  await expect.poll(paths, PATIENTLY).toBe("/charge/ship/ship");
});

test("when the server dies while the caller waits, the delivery goes on with the same keys", async () => {
  const { post, paths, requests } = await shop({ "/ship": [new Promise(() => {})] });
  const environment = { RUNNEL_DATA_DIR: ownFolder() };
  const first = await ownProcess(environment);
  const { id } = await first.api.flows.create(webhook(KEYED, post("charge"), post("ship")));
  const { webhookPath } = await first.api.flows.publish(id);
  const call = ({ url }) => fetch(url + webhookPath, { method: "POST", body: Buffer.from('{"id":1}') });
  const dropped = expect(call(first)).rejects.toThrow();
  await expect.poll(paths, PATIENTLY).toBe("/charge/ship");
  await first.stop("SIGKILL");
  await dropped;
  expect(await (await call(await ownServer(environment))).json()).toBe("/ship");
  expect(paths()).toBe("/charge/ship/ship");
  expect(requests[2].headers["idempotency-key"]).toBe(requests[1].headers["idempotency-key"]);
});
