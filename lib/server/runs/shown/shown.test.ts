import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { code, collect, get, keep, loop, manual, step, webhook } from "../../testing/flows";
import { ownFolder, ownGate, ownServer, ownUpstream, PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const CALLER = {
  authorization: "Bearer callers-own-token",
  cookie: "theme=dark; sid=callers-own-session",
  "x-api-key": "callers-own-key",
};
const runIdOf = (response) => response.headers.get("x-runnel-run-id");

/** All that the API says of a run. */
async function allShown(api, id) {
  const run = await api.runs.get(id);
  const pass = run.steps.each && (await api.runs.pass(id, "each", [0]));
  const lists = [await api.runs.list(), await api.flows.list()];
  return JSON.stringify([run, pass, lists, await collect(api.runs.events(id))]);
}

const onDisk = (dataDir) =>
  readdirSync(dataDir)
    .filter((name) => /\.db/.test(name))
    .map((name) => readFileSync(join(dataDir, name), "latin1"))
    .join();

test("a caller's credentials reach scripts, and are neither shown nor stored in the clear, wherever they are copied", async () => {
  const copy = code("log(event.headers.cookie.split('=').pop()); result = [event.headers, event.query]");
  const fail = code("throw new Error('Refused ' + event.headers.authorization.slice(7))", {}, "fail");
  const { id: onFailure } = await server.publish(manual(keep({ told: "{{input.error.message}}" })));
  const { call } = await server.publish({
    ...webhook({}, loop("each", [1], copy), keep({ all: "{{each}}" }), fail),
    onFailure,
  });
  const id = runIdOf(await call("", CALLER, "?access_token=callers-own-query&page=2"));
  expect(await allShown(server.api, id)).not.toContain("callers-own");
  expect(onDisk(server.dataDir)).not.toContain("callers-own");
  expect(await server.api.runs.get(id)).toMatchObject({
    error: { message: "Error: Refused ***" },
    ctx: {
      event: {
        headers: { authorization: "Bearer ***", cookie: "theme=***; sid=***", "x-api-key": "***" },
        query: { access_token: "***", page: "2" },
      },
    },
  });
});

test("a run's calls are given by step and pass, with every attempt, and without its caller's credentials", async () => {
  let count = 0;
  const echo = await ownUpstream(({ query }) => ({ status: ++count === 1 ? 503 : 200, json: query }));
  const ask = { ...get(`${echo.url}/?who={{event.headers["x-api-key"]}}`), onError: { retries: 1, retryDelayMs: 0 } };
  const { call } = await server.publish(webhook({}, loop("each", "{{input}}", ask)));
  const id = runIdOf(await call("[1, 2]", { ...CALLER, "content-type": "application/json" }));
  const answered = (status) => ({
    args: { url: `${echo.url}/?who=***` },
    result: { status, body: { text: '{"who":"***"}' } },
  });
  expect(await server.api.runs.calls(id, { step: "call" })).toMatchObject([
    { step: "call", passes: [0], calls: [answered(503), answered(200)] },
    { step: "call", passes: [1], calls: [answered(200)] },
  ]);
  expect(await server.api.runs.calls(id, { step: "each" })).toEqual([]);
});

test("replay and a step's test get the real credentials, and a test or a capture holds none", async () => {
  const { api } = server;
  const length = "event.headers.authorization.length";
  const { id, call } = await server.publish(webhook({}, code(`result = ${length}`)));
  const runId = runIdOf(await call("", CALLER));
  const replay = async (flow) => (await collect(api.replay.runs(id, { flow })))[1];
  expect(await replay()).toMatchObject({ verdict: "same" });
  const flow = webhook({}, code(`result = [${length}, event.headers.authorization]`));
  expect((await replay(flow)).findings[0].changes).toMatchObject([{ before: 24, after: [24, "***"] }]);
  const tried = await api.runs.start({ flow, flowId: id, mode: "last-run", step: "code", fromRunId: runId });
  expect(tried.output).toEqual([24, "***"]);
  expect((await api.runs.again(runId)).output).toBe(24);
  await expect(api.replay.toTest(runId)).rejects.toThrow("depends on its caller's credentials");

  let answer;
  const { event } = await api.flows.captureCall(id, { onListening: () => (answer = call("", CALLER)) });
  expect([event.headers.authorization, await (await answer).json()]).toEqual(["Bearer ***", 24]);
});

test("a run that goes on after a restart still has its caller's credentials", async () => {
  const RUNNEL_DATA_DIR = ownFolder();
  const [gate, upstream] = [await ownGate(), await ownUpstream(() => ({ json: {} }))];
  const headers = { authorization: "{{event.headers.authorization}}", "x-kept": "{{code}}" };
  const steps = [
    code("result = event.headers.cookie"),
    get(gate.url),
    step("send", "http", { url: upstream.url, headers }),
  ];
  const first = await ownServer({ RUNNEL_DATA_DIR });
  const id = runIdOf(await (await first.publish(webhook({ respond: "accepted" }, ...steps))).call("", CALLER));
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(1);
  expect(JSON.stringify(await first.api.runs.get(id))).not.toContain("callers-own");
  await first.close();
  expect(onDisk(RUNNEL_DATA_DIR)).not.toContain("callers-own");
  gate.open();
  await ownServer({ RUNNEL_DATA_DIR });
  await expect.poll(() => upstream.requests.length, PATIENTLY).toBe(1);
  expect(upstream.requests[0].headers).toMatchObject({ authorization: CALLER.authorization, "x-kept": CALLER.cookie });
});

test("a run's data is withheld from those who may not read the records that it holds", async () => {
  const { api } = server;
  const [viewer, editor] = [await server.join("viewer"), await server.join("editor")];
  await api.collections.create({ name: "pay", rules: { viewer: { read: "none" }, editor: { read: "own" } } });
  await api.collections.create({ name: "open" });
  const record = await api.records.create("pay", { note: "salary-9000" });
  const list = (name) => `const rows = await collections.list("${name}"); log(rows); result = rows`;
  const read = (name) => code(list(name), { collections: [name] });
  const { id: flowId } = await api.flows.create(manual(read("pay")));
  await api.tools.create({ name: "read_pay", type: "flow", flowId });
  const fail = code("throw new Error(JSON.stringify(last_output))", {}, "fail");
  const start = (body) => api.runs.start({ flowId, ...body });

  const runs = [
    await start({ flow: manual(keep({ a: "{{input}}" })), ctx: { selection: [record], input: record } }),
    await start({ flow: manual(code("result = await read_pay()", { tools: ["read_pay"] })) }),
    await start({ flow: manual(loop("each", [1], read("pay"))) }),
    await start({ flow: manual(read("pay"), fail) }),
  ];
  expect(runs[3].error.message).toContain("salary-9000");
  const again = { flow: manual(read("pay"), fail), flowId, mode: "last-run", step: "fail", fromRunId: runs[3].id };
  runs.push(await start(again));
  await api.records.delete("pay", record.id);
  for (const { id } of runs) {
    expect(JSON.stringify(await api.runs.get(id))).toContain("salary-9000");
    for (const { api: other } of [viewer, editor]) {
      expect(await allShown(other, id)).not.toContain("salary-9000");
      expect((await other.runs.get(id)).withheld).toContain('records of "pay"');
      await expect(other.runs.calls(id)).rejects.toMatchObject({ status: 403 });
    }
  }
  await expect(editor.api.runs.start(again)).rejects.toMatchObject({ status: 403 });
  await expect(editor.api.runs.again(runs[0].id)).rejects.toMatchObject({ status: 403 });
  await expect(editor.api.replay.toTest(runs[0].id)).rejects.toMatchObject({ status: 403 });
  const flow = manual(code("result = input"));
  expect(JSON.stringify(await collect(editor.api.replay.runs(flowId, { flow })))).not.toContain("salary-9000");

  expect(await viewer.api.runs.get((await start({ flow: manual(read("open")) })).id)).not.toHaveProperty("withheld");
  await editor.api.records.create("pay", { note: "mine" });
  const own = await editor.api.runs.start({ flowId });
  expect((await editor.api.runs.get(own.id)).output).toMatchObject([{ note: "mine" }]);

  await api.collections.update("pay", { rules: {} });
  expect(await allShown(viewer.api, runs[0].id)).toContain("salary-9000");
});
