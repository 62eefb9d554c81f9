import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { canJail, flowOf, js } from "../../runtimes/container/testing/containers";
import { spawnWorker } from "../../testing/cli-process";
import { collect, failing, get, keep, line, manual, respond, step, webhook } from "../../testing/flows";
import { createPostgres, hasPostgres, query } from "../../testing/postgres";
import { removeFolder, scratchFolder } from "../../testing/scratch";
import { startTestServer } from "../../testing/test-server";
import { ownGate, ownUpstream, PATIENTLY } from "../../testing/use-server";

const PLACES = 2;
const hasJail = hasPostgres && (await canJail("kept sandboxes across workers"));

describe.skipIf(!hasPostgres)("two servers and two workers", () => {
  let database, folder, one, two, workers;

  beforeAll(async () => {
    [database, folder] = [await createPostgres(), scratchFolder()];
    const shared = {
      ...database.environment,
      RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1",
      RUNNEL_MAX_ACTIVE_RUNS: String(PLACES),
      RUNNEL_MAX_QUEUED_RUNS: "8",
      RUNNEL_TAKEOVER_SECONDS: "6",
      RUNNEL_SHUTDOWN_SECONDS: "0",
    };
    const server = () => startTestServer(shared, { isWorker: false });
    const worker = (name) => spawnWorker({ ...shared, RUNNEL_DATA_DIR: join(folder, name) });
    // All at once, on an empty database.
    [one, two, ...workers] = await Promise.all([server(), server(), worker("a"), worker("b")]);
  });

  afterAll(async () => {
    await Promise.all([one?.close(), two?.close(), ...(workers ?? []).map((worker) => worker.stop("SIGKILL"))]);
    await database.drop();
    removeFolder(folder);
  });

  const callOn = (server, { hook }, body = "{}") =>
    fetch(server.url + new URL(hook).pathname, {
      method: "POST",
      body,
      headers: { "content-type": "application/json" },
    });
  const runsOf = async ({ id }) => (await one.api.runs.list({ flowId: id })).data;
  const start = (flow) => one.api.runs.start({ flow, wait: false });
  const ended = async ({ id }) => (await collect(two.api.runs.events(id))).at(-1).run;

  test("what one server publishes the other answers at once, and one path goes to one flow", async () => {
    const flow = await one.publish(webhook({}, step("sum", "code", { code: "result = [input.n + 1, input.text]" })));
    expect(await (await callOn(two, flow, '{"n":1,"text":"a\\u0000b"}')).json()).toEqual([2, "a\0b"]);
    await two.api.flows.unpublish(flow.id);
    expect((await callOn(one, flow)).status).toBe(404);

    const rivals = await Promise.allSettled([one, two].map((server) => server.publish(webhook({ path: "shared" }))));
    expect(rivals.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["PATH_TAKEN"]);
  });

  test("a removed person loses their rights on the other server at once", async () => {
    const { id, token } = await one.join("editor");
    const status = async () =>
      (await fetch(`${two.url}/api/v1/flows`, { headers: { authorization: `Bearer ${token}` } })).status;
    expect(await status()).toBe(200);
    await one.api.users.remove(id);
    expect(await status()).toBe(401);
  });

  test("a name with a NUL in it is saved and found", async () => {
    const { id } = await one.api.flows.create({ ...manual(), name: "nul\0here" });
    expect((await two.api.flows.get(id)).flow.name).toBe("nul\0here");
    expect(await two.api.runs.start({ flowId: id })).toMatchObject({ status: "succeeded" });
    await expect(two.api.runs.get("no\0run")).rejects.toMatchObject({ status: 404 });
  });

  test("a respond step answers the caller while the run goes on, and a failure starts its flow", async () => {
    const [gate, handler] = [await ownGate(), await one.publish(manual())];
    const steps = [respond({ status: 201, body: "{{input}}" }), get(gate.url), failing()];
    const flow = await one.publish({ ...webhook({}, ...steps), onFailure: handler.id });
    const large = JSON.stringify({ text: "é".repeat(600_000) });
    const response = await callOn(two, flow, large);
    expect([response.status, (await response.text()) === large]).toEqual([201, true]);
    gate.open();
    await expect.poll(() => runsOf(handler), PATIENTLY).toMatchObject([{ source: "failure", status: "succeeded" }]);
  });

  test("a run is read, followed and cancelled through the server that did not start it", async () => {
    const gate = await ownGate();
    const { id } = await start(manual(keep({ a: 1 }), get(gate.url)));
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    expect(await two.api.runs.get(id)).toMatchObject({ status: "running", steps: { keep: { status: "succeeded" } } });
    const seen = [];
    for await (const event of two.api.runs.events(id)) {
      seen.push(`${event.type} ${event.key ?? event.run.status}`);
      if (event.type === "step-started") expect(await two.api.runs.cancel(id)).toMatchObject({ status: "cancelled" });
    }
    expect(seen).toEqual([
      "run-started running",
      "step-finished start",
      "step-finished keep",
      "step-started call",
      "step-finished call",
      "run-finished cancelled",
    ]);
  });

  test("with every worker busy, runs wait, can be cancelled, and past the limit are refused", async () => {
    const gate = await ownGate();
    const flow = manual(get(gate.url));
    const runs = [];
    while (runs.length < 2 * PLACES) runs.push(await start(flow));
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(2 * PLACES);
    while (runs.length < 2 * PLACES + 8) runs.push(await start(flow));
    await expect(start(flow)).rejects.toMatchObject({ status: 429 });
    expect(await two.api.runs.cancel(runs.pop().id)).toMatchObject({ status: "cancelled", steps: {} });
    // A server can die between storing a run and queueing it.
    await query(database.url, `DELETE FROM bullmq.job WHERE id = '${runs.at(-1).id}'`);
    gate.open();
    for (const run of runs) expect(await ended(run)).toMatchObject({ status: "succeeded" });
    expect(gate.requests).toHaveLength(runs.length);
  });

  test("calls that repeat a dedupe key start one run, whichever servers they come to", async () => {
    const flow = await one.publish(webhook({ dedupeKey: "{{input.id}}", respond: "accepted" }));
    const calls = [one, two, one, two, one, two].map(async (server) => (await callOn(server, flow, '{"id":7}')).json());
    const ids = (await Promise.all(calls)).map(({ data }) => data.id);
    expect([...new Set(ids)]).toEqual((await runsOf(flow)).map(({ id }) => id));
    expect(new Set(ids).size).toBe(1);
  });

  test("a call to one server is captured for someone who waits at the other", async () => {
    const { id } = await one.api.flows.create(webhook({ path: "draft" }));
    const send = () => fetch(`${two.url}/hooks/draft`, { method: "POST", body: "hello" });
    expect(await one.api.flows.captureCall(id, { onListening: send })).toMatchObject({ event: { body: "hello" } });
    expect((await send()).status).toBe(404);
  });

  test.skipIf(!hasJail)("a step that reuses a kept sandbox reaches the worker that has it", async () => {
    const write = js("require('fs').writeFileSync('note', 'kept')", { persistSandbox: true });
    const reuseSandboxId = (await one.api.runs.start({ flow: flowOf(write) })).state._sandboxId;
    // Its calls go back to the worker that has the run.
    const echo = await ownUpstream(({ text }) => ({ body: text }));
    const code = `const body = require('fs').readFileSync('note')
      result = await (await require('runnel').fetch('${echo.url}', { method: 'POST', body })).text()`;
    const read = step("read", "code", js(code, { reuseSandboxId, networkAccess: "on" }));
    // Holding more runs than one worker has places puts some on each.
    const gate = await ownGate();
    const runs = await Promise.all(Array.from({ length: PLACES + 1 }, () => start(manual(get(gate.url), read))));
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(PLACES + 1);
    gate.open();
    for (const run of runs) expect(await ended(run)).toMatchObject({ error: null, output: "kept" });
  });

  test("a schedule fires exactly once for each time, though four processes keep time", async () => {
    const { id } = await two.publish(line({ type: "schedule", cron: "* * * * * *" }));
    const { createdAt } = await one.api.flows.get(id);
    await expect.poll(async () => (await runsOf({ id })).length, PATIENTLY).toBeGreaterThan(2);
    await one.api.flows.unpublish(id);
    const runs = await runsOf({ id });
    const secondOf = (time) => Math.floor(Date.parse(time) / 1000);
    expect(runs.length).toBeLessThanOrEqual(secondOf(runs[0].createdAt) - secondOf(createdAt));
  });

  test("when a worker is killed, the other goes on with its accepted runs, and its waiting callers are told", async () => {
    const [before, gate] = [await ownUpstream(() => ({ json: 1 })), await ownGate()];
    const flow = manual(step("before", "http", { method: "POST", url: before.url }), get(gate.url));
    await expect.poll(() => query(database.url, 'SELECT 1 FROM "PendingRun"'), PATIENTLY).toEqual([]);
    // Three of the four places, and then the last: each worker has an accepted run.
    const runs = [await start(flow), await start(flow), await start(flow)];
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(3);
    const waiting = two.api.runs.start({ flow: manual(get(gate.url)) });
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(4);
    const counts = await Promise.all(workers.map(({ metric }) => metric("runnel_runs_running")));
    expect(counts).toEqual([PLACES, PLACES]);

    const due = new Date(Date.now() + 3000);
    const cron = `${due.getUTCSeconds()} ${due.getUTCMinutes()} ${due.getUTCHours()} * * *`;
    const schedule = await one.publish(line({ type: "schedule", cron, timeZone: "UTC" }));
    await workers[0].stop("SIGKILL");
    gate.open();

    for (const run of runs) expect(await ended(run)).toMatchObject({ status: "succeeded" });
    const { status, error } = await waiting;
    const repeated = gate.requests.length - 4;
    // The dead worker had two runs: two accepted ones, or one and the waiting caller's.
    expect([status, error?.message, repeated]).toBeOneOf([
      ["succeeded", undefined, 2],
      ["failed", "The server stopped before this run finished.", 1],
    ]);
    expect(before.requests).toHaveLength(3);
    await expect.poll(() => runsOf(schedule), PATIENTLY).toMatchObject([{ status: "succeeded" }]);
  });

  test("a worker that is told to stop hands its accepted runs back", async () => {
    const gate = await ownGate();
    const { id } = await start(manual(get(gate.url)));
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    expect(await workers[1].stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('"level":"error"') });
    expect(await one.api.runs.get(id)).toMatchObject({ status: "queued" });
    expect(await query(database.url, "SELECT id, state FROM bullmq.job")).toEqual([[id, "waiting"]]);
  });
});
