import { expect, test } from "vitest";
import { js, py } from "@/e2e/acceptance/kit.mjs";
import { flowRunner } from "@/lib/engine/testing/run";
import { readJournal, wholeNoteRow } from "../runs/journal-format";
import { canJail } from "../runtimes/container/testing/containers";
import { onEachDatabase } from "../testing/each-database";
import { code, get, manual, webhook } from "../testing/flows";
import { ownFolder, ownGate, ownProcess, PATIENTLY } from "../testing/use-server";

const run = flowRunner();
const containers = (await canJail("the store in containers")) ? ["container"] : [];
const withStore = (source, config?) => code(`import { store } from "runnel"\n${source}`, config);

const IN_JS = `import { store } from "runnel"
await store.set(7, { a: [1] })
result = [await store.get("7"), await store.swap(7, { a: [2] }, 0), await store.swap(7, { a: [1] }, 5), await store.increment(7, 2),
  await store.delete(7), await store.get(7), await store.swap(7, null, false), await store.get(7)]`;
const IN_PYTHON = `from runnel import store
store.set(7, {"a": [1]})
result = [store.get("7"), store.swap(7, {"a": [2]}, 0), store.swap(7, {"a": [1]}, 5), store.increment(7, 2),
  store.delete(7), store.get(7), store.swap(7, None, False), store.get(7)]`;
const GIVEN = [{ a: [1] }, false, true, 7, null, null, true, false];

test.each([
  ...["quickjs", "v8", ...containers].map((runtime) => [runtime, js(IN_JS, { runtime })]),
  ...["pyodide", ...containers].map((runtime) => [`Python on ${runtime}`, py(IN_PYTHON, { runtime })]),
])("a flow that is run from a file has a store, on %s", async (_name, step) => {
  expect(await run(manual({ ...step, key: "code" }))).toMatchObject({ error: null, output: GIVEN });
});

onEachDatabase((server) => {
  async function publish(...steps) {
    const { id } = await server.api.flows.create(webhook({}, ...steps));
    const { webhookPath } = await server.api.flows.publish(id);
    const call = async () => (await fetch(server.url + webhookPath, { method: "POST" })).json();
    return { id, call, values: async () => (await server.api.flows.store(id)).data };
  }

  test("the live store gives the same answers", async () => {
    const { call, values } = await publish(code(IN_JS));
    expect([await call(), await values()]).toEqual([GIVEN, [{ key: "7", value: false }]]);
  });

  test("runs at once lose no increment and no swap, and a test writes to a copy", async () => {
    const { id, call, values } = await publish(
      withStore(`for (let old; (old = await store.get("list")), !(await store.swap("list", old, [...(old ?? []), 1])); );
      result = await store.increment("n")`),
    );
    expect((await Promise.all(Array.from({ length: 8 }, call))).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    const test = async () => (await server.api.runs.start({ flowId: id })).output;
    expect([await test(), await test()]).toEqual([9, 9]);
    expect(await values()).toEqual([
      { key: "list", value: Array(8).fill(1) },
      { key: "n", value: 8 },
    ]);
  });

  test("what the store cannot hold is refused by name, and changes nothing", async () => {
    const { call, values } = await publish(
      withStore(`await store.set("a", "text")
      await store.set("big", 9007199254740991)
      await store.increment("big", 2)
      const calls = [["set", "a"], ["set", "a", NaN], ["increment", "a"], ["increment", "b", "1"], ["get", ""], ["get", "a\\0"], ["set", "a", "x".repeat(2 ** 20)]]
      result = await Promise.all(calls.map(([verb, ...args]) => store[verb](...args).catch(({ message }) => message)))`),
    );
    const causes = ["is undefined", "is NaN", "needs a number", "Expected a number", "empty", "NUL", "limit of 1 MB"];
    expect(await call()).toEqual(causes.map((cause) => expect.stringContaining(cause)));
    expect(await values()).toEqual([
      { key: "a", value: "text" },
      { key: "big", value: 9007199254740993n },
    ]);
  });

  test("a change leaves its journal rows, even if its process writes nothing more", async () => {
    const [gate, { db }] = [await ownGate(), server.services];
    const { id: flowId } = await publish();
    const { id: runId } = await server.api.runs.start({ flow: manual(get(gate.url)), wait: false });
    const receiptFor = (answer) => ({ runId, entries: [wholeNoteRow("count#call.0", "count", answer)] });
    await db.values.change(flowId, "n", () => ({ value: 1, answer: 1 }), receiptFor);
    const { notes } = await readJournal(await db.pending.steps(runId), db.runs.parts.readerOf("default", runId));
    expect(notes.get("count#call.0")).toEqual({ place: "count", value: 1 });
    gate.open();
  });

  test("a person's change is refused if a run has moved the value since they read it", async () => {
    const { id, call } = await publish(withStore(`result = await store.increment("n")`));
    const set = (value, expected) => server.api.flows.setStored(id, { key: "n", value, expected });
    await set(10, null);
    expect(await call()).toBe(11);
    await expect(set(0, 10)).rejects.toMatchObject({ code: "CONFLICT" });
    await set(null, 11);
    expect(await call()).toBe(1);
  });
});

test("a script that starts again after a crash makes no change a second time", async () => {
  const [gate, environment] = [await ownGate(), { RUNNEL_DATA_DIR: ownFolder() }];
  const first = await ownProcess(environment);
  await first.api.collections.create({ name: "tally" });
  const record = await first.api.records.create("tally", { n: 0 });
  const source = `await store.increment("a")
    await store.set("b", (await store.get("b")) + 1)
    const [{ id, n }] = await collections.list("tally", { n: 0 })
    await collections.update("tally", id, { n: n + 1 })
    await fetch("${gate.url}")
    await collections.update("tally", id, { n: n + 2 })`;
  const step = withStore(source, { networkAccess: "on", collections: ["tally"], timeoutMs: 30_000 });
  const { id } = await first.api.flows.create(webhook({ respond: "accepted" }, step));
  const { webhookPath } = await first.api.flows.publish(id);
  const { data } = await (await fetch(first.url + webhookPath, { method: "POST" })).json();
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(1);
  await first.stop("SIGKILL");
  gate.open();

  const { api } = await ownProcess(environment);
  await expect.poll(async () => (await api.runs.get(data.id)).finishedAt, PATIENTLY).not.toBe(null);
  expect((await api.runs.get(data.id)).error).toBe(null);
  expect((await api.flows.store(id)).data.map(({ value }) => value)).toEqual([1, 1]);
  expect((await api.records.get("tally", record.id)).n).toBe(2);
});
