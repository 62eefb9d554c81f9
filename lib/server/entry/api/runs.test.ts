import { describe, expect, test } from "vitest";
import { sql } from "../../testing/database-file";
import { collect, failing, get, keep, loop, manual, step } from "../../testing/flows";
import { AS_OWNER } from "../../testing/people";
import { ownGate, ownServer, PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer({ AUTOMATE_PUBLIC_REGION: "north" });

describe("running", () => {
  test("a script runs in a real runner, and the stored run is the one that was answered", async () => {
    expect(await server.api.health()).toMatchObject({ status: "ok" });
    const code = "log('hi'); return [$data.id + 1n, $env.AUTOMATE_PUBLIC_REGION, $user.role]";
    const flow = manual(step("s", "code", { style: "script", code, allowedEnvVars: ["AUTOMATE_PUBLIC_REGION"] }));
    const ctx = { input: { id: 12345678901234567890n }, state: { a: null } };
    const run = await server.api.runs.start({ flow, ctx });
    expect(run).toMatchObject({ status: "succeeded", output: [12345678901234567891n, "north", "owner"] });
    expect(await server.api.runs.get(run.id)).toEqual({ ...run, flow, ctx });
  });

  test("a run keeps the flow as it then was", async () => {
    const { id: flowId, flow } = await server.api.flows.create(manual(failing()));
    const run = await server.api.runs.start({ flowId });
    await server.api.flows.save(flowId, { flow: manual(), revision: 1 });
    expect(await server.api.runs.get(run.id)).toMatchObject({ status: "failed", error: { step: "broken" }, flow });
  });

  test("a test with the last run sees that run, whatever was tested alone since", async () => {
    const flow = manual(keep({ seen: "{{input.n}}" }, "first"), keep({ again: "{{state.seen}}" }));
    const { id: flowId } = await server.api.flows.create(flow);
    const lastRun = (extra?) => server.api.runs.start({ flowId, mode: "last-run", step: "keep", ...extra });
    await expect(lastRun()).rejects.toMatchObject({ status: 409 });
    const older = await server.api.runs.start({ flowId, ctx: { input: { n: 1 } } });
    await server.api.runs.start({ flowId, ctx: { input: { n: 2 } } });
    await server.api.runs.start({ flowId, mode: "node", step: "first", ctx: { input: { n: 3 } } });
    expect((await lastRun()).state.again).toBe(2);
    expect((await lastRun({ fromRunId: older.id })).state.again).toBe(1);
  });

  test.each([
    [{}, 400, "flowId"],
    [{ flow: manual(), mode: "node" }, 400, '"step"'],
    [{ flow: manual(), mode: "fast" }, 400, "mode"],
    [{ flow: manual(), ctx: { inptu: 1 } }, 400, "inptu"],
    [{ flow: manual(), flowId: "none" }, 404, "none"],
  ])("%j is refused", async (body, status, word) => {
    await expect(server.api.runs.start(body)).rejects.toMatchObject({ status, message: expect.stringContaining(word) });
  });
});

describe("a run that is going", () => {
  test("is listed, shows its finished steps, and tells a late listener all that it missed", async () => {
    const gate = await ownGate();
    const { id, status } = await server.api.runs.start({ flow: manual(keep({ a: 1 }), get(gate.url)), wait: false });
    expect(status).toBe("running");
    expect((await server.api.runs.list({ status: "running" })).data).toMatchObject([{ id }]);
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    expect(Object.keys((await server.api.runs.get(id)).steps)).toEqual(["start", "keep"]);

    const seen = [];
    for await (const event of server.api.runs.events(id)) {
      seen.push(`${event.type} ${event.key ?? event.run.status}`);
      if (event.type === "step-started") gate.open();
    }
    expect(seen).toEqual([
      "run-started running",
      "step-finished start",
      "step-finished keep",
      "step-started call",
      "step-finished call",
      "run-finished succeeded",
    ]);
    expect((await collect(server.api.runs.events(id))).at(-1)).toMatchObject({ run: { output: "through" } });
  });

  test("is listed while its caller waits, and can be cancelled", async () => {
    const gate = await ownGate();
    const { id: flowId } = await server.api.flows.create(manual(get(gate.url)));
    const waiting = server.api.runs.start({ flowId });
    const listed = async () => (await server.api.runs.list({ flowId })).data;
    await expect.poll(listed, PATIENTLY).toMatchObject([{ status: "running" }]);
    const [{ id }] = await listed();
    expect(await server.api.runs.cancel(id)).toMatchObject({ status: "cancelled" });
    expect(await waiting).toMatchObject({ status: "cancelled", steps: { call: { status: "cancelled" } } });
    expect(await listed()).toMatchObject([{ status: "cancelled" }]);
  });

  test("goes on when the listener that started it leaves", async () => {
    const gate = await ownGate();
    const events = server.api.runs.stream({ flow: manual(get(gate.url)) });
    const { id } = (await events.next()).value.run;
    await events.return();
    gate.open();
    await expect.poll(() => server.api.runs.get(id), PATIENTLY).toMatchObject({ status: "succeeded" });
  });

  test("waits its turn, and past the queue's limit work is refused", async () => {
    const [own, gate] = [
      await ownServer({ RUNNEL_MAX_ACTIVE_RUNS: "1", RUNNEL_MAX_QUEUED_RUNS: "1" }),
      await ownGate(),
    ];
    const body = { flow: manual(get(gate.url)), wait: false };
    await own.api.runs.start(body);
    const queued = await own.api.runs.start(body);
    expect(queued.status).toBe("queued");
    const refused = await fetch(`${own.url}/api/v1/runs`, {
      method: "POST",
      headers: AS_OWNER,
      body: JSON.stringify(body),
    });
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);

    expect(await own.api.runs.cancel(queued.id)).toMatchObject({ status: "cancelled", steps: {} });
    const next = await own.api.runs.start(body);
    expect(next.status).toBe("queued");
    gate.open();
    await expect.poll(() => own.api.runs.get(next.id), PATIENTLY).toMatchObject({ status: "succeeded" });
    expect(gate.requests).toHaveLength(2);
  });
});

describe("history", () => {
  test("a loop's passes are stored apart, and read whole or one at a time", async () => {
    const inner = loop("inner", "{{item}}", { ...keep({ n: "{{item.n}}" }), onError: { action: "continue" } });
    const input = Array.from({ length: 250 }, (_, n) => [{ n }, n === 120 ? {} : { n: -n - 1 }]);
    const run = await server.api.runs.start({ flow: manual(loop("outer", "{{input}}", inner)), ctx: { input } });
    expect((await server.api.runs.get(run.id)).steps).toEqual(run.steps);

    const { outer } = (await server.api.runs.get(run.id, { passes: false })).steps;
    expect(outer).toMatchObject({ passCount: 250, failedPasses: [120] });
    expect(outer).not.toHaveProperty("passes");
    const pass = (key, indexes) => server.api.runs.pass(run.id, key, indexes);
    expect((await pass("outer", [120])).steps.inner).toMatchObject({ passCount: 2, failedPasses: [1] });
    expect((await pass("inner", [249, 1])).steps.keep.wrote).toEqual({ n: -250 });
    await expect(pass("outer", [250])).rejects.toMatchObject({ status: 404 });
  });

  test("a value is stored once however many steps and passes carry it, and a flow once for all its runs", async () => {
    const own = await ownServer();
    const big = "x".repeat(200_000);
    const flow = manual(keep({ copy: "{{input}}" }), loop("each", "{{vars.ns}}", keep({ c: "{{input}}" }, "in")));
    const variables = [{ name: "ns", type: "json", value: Array(300).fill(0) }];
    const start = () =>
      own.api.runs.start({ flow: { ...flow, variables }, ctx: { event: { body: big } }, passes: false });
    const [{ id }] = await Promise.all([start(), start()]);
    const holding = (table, column) => sql(own.dataDir, `SELECT 1 FROM ${table} WHERE ${column} LIKE '%xxxxxxxx%'`);
    expect(await holding("RunPart", "text")).toHaveLength(2);
    expect(await holding("Run", "detail")).toHaveLength(0);
    expect(await sql(own.dataDir, "SELECT id FROM Snapshot")).toHaveLength(1);
    expect((await own.api.runs.pass(id, "each", [299])).steps.in.wrote.c).toBe(big);
  });

  test("runs are filtered, paged and counted", async () => {
    const { id: flowId } = await server.api.flows.create(manual(keep({ a: "{{input.a}}" })));
    const runs = await Promise.all(
      Array.from({ length: 25 }, (_, n) => server.api.runs.start({ flowId, ctx: { input: n % 5 ? { a: n } : {} } })),
    );
    const newestFirst = runs
      .map(({ id }) => id)
      .sort()
      .reverse();
    const ids = async (query) => (await server.api.runs.list({ flowId, ...query })).data.map(({ id }) => id);
    const { nextCursor } = await server.api.runs.list({ flowId, limit: 10 });
    expect([...(await ids({ limit: 10 })), ...(await ids({ cursor: nextCursor }))]).toEqual(newestFirst);
    expect(await ids({ status: "failed" })).toHaveLength(5);
    expect(await ids({ source: "webhook" })).toEqual([]);

    const time = runs[12].createdAt;
    expect(await ids({ since: time })).toHaveLength(runs.filter(({ createdAt }) => createdAt >= time).length);
    expect(await ids({ until: time })).toHaveLength(runs.filter(({ createdAt }) => createdAt < time).length);

    const { buckets, total, bucketMs } = await server.api.runs.stats({ flowId, buckets: 4 });
    expect(bucketMs).toBe(6 * 3_600_000);
    expect(buckets.map(({ counts }) => counts.succeeded)).toEqual([0, 0, 0, 20]);
    const durations = runs.map(({ durationMs }) => durationMs);
    expect(total).toMatchObject({ counts: { failed: 5, running: 0 }, maxDurationMs: Math.max(...durations) });
    expect(total.meanDurationMs).toBeCloseTo(durations.reduce((a, b) => a + b) / 25);
  });
});
