import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_PROJECT_ID } from "../base/actor";
import { PACKAGE_ROOT } from "../base/installation";
import { sql } from "../testing/database-file";
import { collect, get, keep, loop, manual } from "../testing/flows";
import { hasPostgres, ownPostgres } from "../testing/postgres";
import { ownFolder, ownGate, ownServer, PATIENTLY } from "../testing/use-server";
import { startPruning } from "./retention";

const DAY_MS = 86_400_000;
const prune = ({ services }, ms) =>
  services.db.runs.prune(DEFAULT_PROJECT_ID, { runs: new Date(ms), seenCalls: new Date(ms) });

test.each([
  ["SQLite", async () => ({})],
  ...(hasPostgres ? [["PostgreSQL", async () => (await ownPostgres()).environment]] : []),
])("on %s, a run is kept with its flow for the whole retention after its end", async (_name, database) => {
  const [server, gate] = [await ownServer(await database()), await ownGate()];
  await server.api.runs.start({ flow: manual(), ctx: { input: "x".repeat(10_000) } });
  const { id } = await server.api.runs.start({ flow: manual(get(gate.url)), wait: false });
  const listed = async () => (await server.api.runs.list()).data.map((run) => run.id);
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
  await prune(server, Date.now() + DAY_MS);
  expect(await listed()).toEqual([id]);

  const beforeEndMs = Date.now();
  gate.open();
  await collect(server.api.runs.events(id));
  await prune(server, beforeEndMs);
  expect(await server.api.runs.get(id)).toMatchObject({ output: "through", flow: { name: "Test" } });
  await prune(server, Date.now() + 1);
  expect(await listed()).toEqual([]);
});

test("pruning shrinks the files and erases what it pruned, in a database that the release made", async () => {
  const dataDir = ownFolder();
  copyFileSync(join(PACKAGE_ROOT, "e2e/compatibility/0.1.0/runnel.db"), join(dataDir, "runnel.db"));
  await sql(
    dataDir,
    "INSERT INTO RunPart SELECT min(id), 'gone', '', 'erased.long.ago@example.test' FROM Run RETURNING 1",
  );
  await sql(dataDir, "DELETE FROM RunPart WHERE name = 'gone' RETURNING 1");
  const files = () =>
    readdirSync(dataDir)
      .filter((name) => /^runnel\.db(-wal)?$/.test(name))
      .map((name) => join(dataDir, name));
  const bytes = () => files().reduce((sum, file) => sum + statSync(file).size, 0);
  const count = (pattern) => files().flatMap((file) => readFileSync(file, "latin1").match(pattern) ?? []).length;
  expect(count(/erased\.long\.ago/g)).toBe(1);

  const server = await ownServer({ RUNNEL_DATA_DIR: dataDir, RUNNEL_KEY_LOST: "true" });
  expect(count(/erased\.long\.ago/g)).toBe(0);
  await server.api.projects.change(DEFAULT_PROJECT_ID, { retentionDays: 30 });
  const other = await server.otherProject();
  await other.api.projects.change(other.projectId, { retentionDays: 100 });
  const flow = manual(loop("each", ["{{input}}"], keep({ to: "{{item.email}}" })));
  for (let n = 0; n < 60; n++) {
    const input = { email: `pruned${n}@example.test`, code: "ZQ7WORD", notes: `${n}`.repeat(n % 3 ? n : 100_000) };
    const { id } = await server.api.runs.start({ flow, ctx: { input }, wait: n % 2 === 0 });
    await collect(server.api.runs.events(id));
    if (n % 4 === 0) await other.api.runs.start({ flow: manual(), ctx: { input: `kept${n}@example.test` } });
  }
  expect(count(/pruned\d+@/g)).toBeGreaterThanOrEqual(60);
  expect((await server.api.runs.list({ search: "zq7word" })).data).toHaveLength(60);
  expect(bytes()).toBeGreaterThan(3_000_000);

  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 31 * DAY_MS);
  onTestFinished(() => now.mockRestore());
  onTestFinished(startPruning(server.services.db, server.services.access));
  await expect.poll(bytes, PATIENTLY).toBeLessThan(1_000_000);
  expect(count(/pruned\d+|q7word/g)).toBe(0);
  expect((await other.api.runs.list()).data).toHaveLength(15);
});
