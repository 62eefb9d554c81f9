import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { compare } from "../table.mjs";
import { median, percentile, sample } from "../timing.mjs";
import { callerOf, ORDER } from "../workloads.mjs";

const DAY_MS = 86_400_000;

/** Stores copies of the latest run, spread evenly from `fromDaysAgo` to `toDaysAgo`. One in a hundred has failed. */
export function copyRuns({ dataDir }, count, fromDaysAgo, toDaysAgo, sqlByColumn = { isIndexed: 1 }) {
  const db = new DatabaseSync(join(dataDir, "runnel.db"));
  const timeMs = `CAST(${Date.now() - fromDaysAgo * DAY_MS} + n * ${((fromDaysAgo - toDaysAgo) * DAY_MS) / count} AS INTEGER)`;
  const changed = {
    id: `printf('%08x-%04x-7000-8000-%012x', ${timeMs} >> 16, ${timeMs} & 65535, abs(random()) >> 16)`,
    createdAtMs: timeMs,
    status: "iif(n % 100 = 0, 'failed', status)",
    ...sqlByColumn,
  };
  const columns = db
    .prepare("PRAGMA table_info(Run)")
    .all()
    .map(({ name }) => changed[name] ?? `"${name}"`);
  db.exec(`
    WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ${count})
    INSERT INTO Run SELECT ${columns} FROM (SELECT * FROM Run ORDER BY id DESC LIMIT 1), copies`);
  db.close();
}

export const history = {
  about: "median times with a million stored runs against a thousand, and W1 while expired runs are pruned",
  async measure(server) {
    const { id, path } = await server.deploy(ORDER.scripts.map((code) => ({ code })));
    const w1 = callerOf(server, path, ORDER);
    const list = (query) => async () => assert.equal((await server.api("GET", `/runs?limit=10${query}`)).length, 10);
    const works = {
      "The run list": list(""),
      "One flow's failed runs": list(`&flowId=${id}&status=failed`),
      "W1, which stores a run": w1,
    };
    async function measureWith(count) {
      await server.restart(() => copyRuns(server, count, 20, 1));
      const figures = [];
      for (const work of Object.values(works)) figures.push(median((await sample(work, 600)).slice(300)));
      return figures;
    }

    await w1();
    const [few, many] = [await measureWith(1000), await measureWith(999_000)];
    const p95 = async () => percentile(await sample(w1, 600), 0.95);
    await server.restart();
    const calmMs = await p95();
    await server.restart(() => copyRuns(server, 300_000, 60, 40));
    const pruningMs = await p95();
    return [
      ...Object.keys(works).map((name, at) => compare(name, many[at], few[at], { against: "1000", atMost: 2 })),
      compare("W1 while pruning, p95", pruningMs, calmMs, { against: "W1", atMost: 5 }),
    ];
  },
};
