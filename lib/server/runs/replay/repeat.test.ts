// A run's times, random values and order of answers, on every runtime that records them.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { code, collect, manual, step, webhook } from "../../testing/flows";
import { startUpstream } from "../../testing/upstream";
import { ownFolder, ownProcess, ownServer, ownUpstream, PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const outside = await startUpstream(({ query }) => sleep(Number(query.ms ?? 0), { json: query.ms ?? null }));
afterAll(outside.close);

const script = (runtime, source) =>
  code(source, {
    runtime,
    language: runtime === "pyodide" ? "python" : "javascript",
    networkAccess: "on",
    timeoutMs: 60_000,
  });

async function ran(flow) {
  const { api } = server;
  const { id } = await api.flows.create(flow);
  const run = await api.runs.start({ flowId: id, ctx: { input: 1 } });
  expect(run.error).toBeNull();
  const verdict = async (draft) => (await collect(api.replay.runs(id, { flow: draft })))[1].verdict;
  const tried = async (draft, saved) => (await api.replay.tests(id, { flow: { ...draft, tests: [saved] } }))[0];
  return { id, run, verdict, tried };
}

const JAVASCRIPT = `import _ from "lodash"
import { v4, v7 } from "uuid"
const came = []
const get = (ms) => fetch("${outside.url}/?ms=" + ms).then(() => came.push([ms, Date.now()]))
await Promise.all([get(120), get(0), sleep(60).then(() => came.push("timer"))])
let spins = 0
for (const end = Date.now() + 5; Date.now() < end; ) spins++
const exact = new Intl.DateTimeFormat("en", { second: "numeric", fractionalSecondDigits: 3 })
result = [came, spins, new Date(), Date(), exact.format(), exact.formatToParts(), performance.now(), Math.random(), Math.random(),
  _.shuffle([1, 2, 3, 4]), v4(), v7(), crypto.randomUUID(), [...crypto.getRandomValues(new Uint8Array(9))]]`;
const PYTHON = `import asyncio, datetime, os, random, secrets, time, uuid
from runnel import fetch
before = time.time()
fetch("${outside.url}/?ms=5")
time.sleep(0.005)
await asyncio.sleep(0.005)
result = [before, time.time_ns() // 1000, time.monotonic(), time.perf_counter(), str(datetime.datetime.now()), random.random(),
  random.Random().random(), str(uuid.uuid4()), secrets.token_hex(), os.urandom(70000)[-4:].hex(), open("/dev/urandom", "rb").read(4).hex()]`;

describe.each([
  ["quickjs", JAVASCRIPT, `await fetch("${outside.url}")\nawait sleep(1)\nresult = new Date(0)`],
  ["v8", JAVASCRIPT, `await fetch("${outside.url}")\nawait sleep(1)\nresult = new Date(0)`],
  ["pyodide", PYTHON, "import json, random, time\nresult = json.dumps(input)"],
])("on %s", (runtime, source, steady) => {
  test("a run repeats exactly, and the next real one does not", async () => {
    const flow = manual(script(runtime, source));
    const { id, run, tried } = await ran(flow);
    const { readings } = run.steps.code;
    const saved = await server.api.replay.toTest(run.id);
    expect([saved.expected, saved.recorded.code[0].readings]).toEqual([run.output, readings]);
    expect(await tried(flow, saved)).toMatchObject({ verdict: "same", ignored: [] });
    // The preview has QuickJS in V8's place.
    if (runtime === "v8") expect((await tried(manual(script("quickjs", source)), saved)).findings).toEqual([]);
    const next = await server.api.runs.start({ flowId: id });
    expect(next.steps.code.readings[0].key).not.toBe(readings[0].key);
    expect(next.steps.code.readings[0].seed).not.toBe(readings[0].seed);
  });

  test("a script that reads neither time nor chance stores nothing of them", async () => {
    expect((await ran(manual(script(runtime, steady)))).run.steps.code).not.toHaveProperty("readings");
  });
});

test.each([
  ["an hour ago to two", "result = Date.now() - 3600e3", "result = Date.now() - 7200e3"],
  ["a random number to a constant", "result = Math.random()", "result = 0.5"],
  ["milliseconds to seconds", "result = `${Date.now()}`", "result = `${Date.now() / 1000}`"],
  [
    "a time limit that won to one that loses",
    ...[1, 20_000].map(
      (ms) => `result = await Promise.race([fetch("${outside.url}/?ms=300").then(() => "answer"), sleep(${ms})])`,
    ),
  ],
])("an edit from %s is a change", async (_name, ...sources) => {
  const [old, edited] = sources.map((source) => manual(script("quickjs", source)));
  const { verdict } = await ran(old);
  expect([await verdict(old), await verdict(edited)]).toEqual(["same", "changed"]);
});

test("conditions, expressions and each pass of a loop repeat too", async () => {
  const body = { steps: [step("draw", "expression", { expression: "[$random(), $millis()]" })] };
  const flow = manual(step("each", "loop", { while: "index < 3 || Math.random() < 0.8", body }));
  const { run, tried } = await ran(flow);
  const saved = await server.api.replay.toTest(run.id);
  expect([saved.expected, (await tried(flow, saved)).verdict]).toEqual([run.output, "same"]);
});

test("past the recording, the clock moves with timers and with being read", async () => {
  const flow = manual(
    code(`const start = Date.now()
await sleep(20)
const slept = Date.now() - start
while (Date.now() < start + 25);
result = [start, slept]`),
  );
  const { tried } = await ran(flow);
  const byHand = {
    name: "At noon",
    recorded: { code: [{ readings: [{ clock: [[5000, 1]] }] }] },
    expected: [5000, 20],
  };
  expect(await tried(flow, byHand)).toMatchObject({ verdict: "same" });
});

test("a run that reads more than is kept says so, and can still be replayed", async () => {
  const flow = manual(
    script(
      "pyodide",
      "import time\nseen = set()\nwhile len(seen) < 2500: seen.add(time.perf_counter())\nresult = max(seen)",
    ),
  );
  const { run, verdict } = await ran(flow);
  expect(run.steps.code.readings).toMatchObject([{ isCut: true, stopwatch: { length: 2000 } }]);
  expect(await verdict(flow)).toBe("same");
});

test("only those who may read a run's data are shown its randomness", async () => {
  await server.api.collections.create({ name: "tokens", rules: { viewer: { read: "none" } } });
  const { run } = await ran(
    manual(code('await collections.create("tokens", { token: crypto.randomUUID() })', { collections: ["tokens"] })),
  );
  const { api } = await server.join("viewer");
  expect(JSON.stringify(await api.runs.get(run.id))).not.toContain(run.steps.code.readings[0].key);
});

test("after a crash, no request that held a time or a new id is sent again", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder() };
  let isOpen = false;
  const upstream = await ownUpstream(({ path }) =>
    path === "/gate" && !isOpen ? new Promise(() => {}) : { json: {} },
  );
  const js = `for (const n of [1, 2])
  await fetch("${upstream.url}/pay", { method: "POST", body: [n, Date.now(), Math.random(), crypto.randomUUID()].join() })
await fetch("${upstream.url}/gate")
result = Date.now()`;
  const python = `import random, time, uuid
from runnel import fetch
for n in [1, 2]:
    fetch("${upstream.url}/pay", method="POST", json=[n, time.time(), random.random(), str(uuid.uuid4())])
fetch("${upstream.url}/gate")
result = time.time() * 1000`;
  const first = await ownProcess(environment);
  const ids = [];
  for (const [runtime, source] of Object.entries({ quickjs: js, v8: js, pyodide: python })) {
    const { id } = await first.api.flows.create(webhook({ respond: "accepted" }, script(runtime, source)));
    const answer = await fetch(first.url + (await first.api.flows.publish(id)).webhookPath, { method: "POST" });
    ids.push((await answer.json()).data.id);
  }
  const sent = (path) => upstream.requests.filter((request) => request.path === path);
  await expect.poll(() => sent("/gate"), PATIENTLY).toHaveLength(3);
  await first.stop("SIGKILL");
  const killedAtMs = Date.now();
  isOpen = true;

  const { api } = await ownServer(environment);
  for (const id of ids) {
    await expect.poll(async () => (await api.runs.get(id)).status, PATIENTLY).toBe("succeeded");
    expect((await api.runs.get(id)).output).toBeGreaterThanOrEqual(killedAtMs);
  }
  expect(sent("/pay")).toHaveLength(6);
});
