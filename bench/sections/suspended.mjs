import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { compare } from "../table.mjs";
import { median, sample } from "../timing.mjs";
import { callerOf, ORDER } from "../workloads.mjs";

const COUNT = Number(process.env.RUNNEL_BENCH_SUSPENDED ?? 100_000);
const DAY_MS = 86_400_000;
const SHORTEST_MS = 10_000;

/** Stores copies of a suspended run, with its journal and its wait. */
function copyRun({ dataDir }, id) {
  const db = new DatabaseSync(join(dataDir, "runnel.db"));
  for (const [table, key] of Object.entries({ Run: "id", PendingRun: "runId", FinishedStep: "runId", Wait: "runId" })) {
    const columns = db
      .prepare(`PRAGMA table_info(${table})`)
      .all()
      .map(({ name }) => (name === key ? `printf('%s%012x', '${id.slice(0, -12)}', n)` : `"${name}"`));
    db.exec(`
      WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ${COUNT - 1})
      INSERT INTO "${table}" SELECT ${columns} FROM (SELECT * FROM "${table}" WHERE "${key}" = '${id}'), copies`);
  }
  db.close();
}

export const suspended = {
  about: `a server with ${COUNT.toLocaleString("en")} suspended runs against one with none`,
  async measure(server) {
    const w1 = callerOf(server, (await server.deploy(ORDER.scripts.map((code) => ({ code })))).path, ORDER);
    const { path } = await server.deploy([{ kind: "wait", config: { delayMs: "{{input.ms}}" } }]);
    const suspend = async (ms) => JSON.parse(await server.send("POST", path, JSON.stringify({ ms }))).data.id;
    async function figures(whileStopped) {
      await server.restart(whileStopped);
      return { ms: median((await sample(w1, 1000)).slice(500)), mib: await server.memoryMib() };
    }

    const none = await figures();
    const id = await suspend(DAY_MS);
    const many = await figures(() => copyRun(server, id));

    const due = await suspend(SHORTEST_MS);
    const { wakeAt } = await server.api("GET", `/runs/${due}`);
    await sleep(SHORTEST_MS + 2000);
    const { status, finishedAt } = await server.api("GET", `/runs/${due}`);
    assert.equal(status, "succeeded");
    const format = (mib) => `${Math.round(mib)} MiB`;
    const lateMs = Date.parse(finishedAt) - Date.parse(wakeAt);
    return [
      compare("W1", many.ms, none.ms, { against: "None", atMost: 1.2 }),
      compare("Memory", many.mib, none.mib, { against: "None", format, atMost: 1.2 }),
      compare("From its due time to a run's end", lateMs, 1000, { against: "The target", atMost: 1 }),
    ];
  },
};
