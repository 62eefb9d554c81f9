import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { compare, formatMs, underTarget } from "../table.mjs";
import { median, sample, timeMs } from "../timing.mjs";
import { copyRuns } from "./history.mjs";

const CALLS = 1000;
const RUNS = Number(process.env.BENCH_RUNS ?? 1_000_000);
const SEARCH_TARGET_MS = 200;

const CALLERS = {
  "store.get from JavaScript": {
    code: `import { store } from "runnel"
for (result = 0; result < input.calls; result++) await store.get("n")`,
  },
  "store.increment from JavaScript": {
    code: `import { store } from "runnel"
await store.delete("n")
do result = await store.increment("n"); while (result < input.calls)`,
  },
  "store.increment from Python": {
    language: "python",
    code: `from runnel import store
store.delete("n")
result = max(store.increment("n") for _ in range(input["calls"]))`,
  },
};

/** A flow that appends 100 rows in each of `input.passes` passes. */
const GATHER = [
  { kind: "set-state", config: { values: { rows: [] } } },
  {
    kind: "loop",
    config: {
      while: "index + 1 < input.passes",
      maxIterations: 100_000,
      body: { steps: [{ key: "add", kind: "set-state", config: { append: { rows: "{{input.page}}" } } }] },
    },
  },
  { code: "result = state.rows.length" },
];

export const store = {
  about: "a script's calls to the store, and a list that is appended to in ten times the passes",
  async measure({ publish }) {
    const table = [];
    for (const [work, config] of Object.entries(CALLERS)) {
      const call = await publish([config]);
      table.push(underTarget(work, median(await sample(() => call({ calls: CALLS }, CALLS), 7)) / CALLS, 1));
    }
    const gather = await publish(GATHER);
    const page = Array.from({ length: 100 }, (_, id) => ({ id }));
    const timeFor = async (passes) => median(await sample(() => gather({ passes, page }, passes * page.length), 3));
    const [few, many] = [await timeFor(300), await timeFor(3000)];
    return [...table, compare("Appending in 3,000 passes", many, few, { against: "300", atMost: 12 })];
  },
};

export const search = {
  about: `median times of a search in ${RUNS.toLocaleString("en")} runs, which BENCH_RUNS changes`,
  async measure(server) {
    const { id, path } = await server.deploy([]);
    const order = {
      order: "A-NUMBER",
      customer: "Harbour Books",
      email: "desk@harbour.example",
      lines: ["pen", "ink"],
    };
    await server.send("POST", path, JSON.stringify(order));
    await server.restart(() => copyRuns(server, RUNS, 20, 1, { detail: "replace(detail, 'NUMBER', n)", isIndexed: 0 }));
    const find = (query) => server.api("GET", `/runs?${new URLSearchParams({ limit: 50, ...query })}`);

    const db = new DatabaseSync(join(server.dataDir, "runnel.db"), { readOnly: true, timeout: 5000 });
    const isBehind = () => db.prepare("SELECT 1 FROM Run WHERE isIndexed = 0 LIMIT 1").get();
    const indexingMs = await timeMs(async () => {
      while (isBehind()) await find({ search: "absent" });
    });
    db.close();

    const table = [
      { ...compare("Indexing 1,000 runs", 0, undefined, {}), Runnel: formatMs((1000 * indexingMs) / RUNS) },
    ];
    for (const [work, query, count] of [
      ["One order by its number", { search: "A-417" }, 1],
      ["A word that every run has", { search: "harbour" }, 50],
      ["The same, in one flow's failed runs", { search: "harbour", flowId: id, status: "failed" }, 50],
      ["A word that none has", { search: "absent" }, 0],
    ]) {
      const times = await sample(async () => assert.equal((await find(query)).length, count), 15);
      table.push(underTarget(work, median(times), SEARCH_TARGET_MS));
    }
    return table;
  },
};
