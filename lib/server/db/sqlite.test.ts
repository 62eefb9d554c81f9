import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../base/installation";
import { outageOf } from "../base/outage";
import { readSettings } from "../base/settings";
import { sql } from "../testing/database-file";
import { ownFolder } from "../testing/use-server";
import { connect } from "./connect";
import { openSqlite } from "./sqlite-handle";

const open = (RUNNEL_DATA_DIR) => connect(readSettings({ RUNNEL_DATA_DIR }));

test("a write that met a busy database is an outage, and the same statement then commits", () => {
  const file = join(ownFolder(), "busy.db");
  const [first, second] = [openSqlite(file), openSqlite(file, { timeout: 0 })];
  first.exec("PRAGMA journal_mode = WAL; CREATE TABLE t (a); BEGIN IMMEDIATE");
  const add = () => second.runEach("INSERT INTO t VALUES (?)", [["x".repeat(100_000)], ["y"]]);
  expect(add).toThrow(expect.toSatisfy((error) => outageOf(error) === "The database is too busy."));
  first.exec("COMMIT");
  add();
  expect(first.table("SELECT length(a) FROM t").rows).toEqual([[100_000n], [1n]]);
});

test("rows are written all or none", () => {
  const handle = openSqlite(":memory:");
  handle.exec("CREATE TABLE t (a UNIQUE)");
  expect(() => handle.runEach("INSERT INTO t VALUES (?)", [[1], [2], [1]])).toThrow("UNIQUE");
  expect(handle.number("SELECT count(*) FROM t")).toBe(0);
});

test("a text with NUL keeps its end, also one that a release stored", async () => {
  const folder = ownFolder();
  copyFileSync(join(PACKAGE_ROOT, "e2e/compatibility/0.1.0/runnel.db"), join(folder, "runnel.db"));
  await sql(folder, `UPDATE "Flow" SET "name" = 'é' || char(0) || '\\u0000 "end"'`);
  const { prisma, close } = await open(folder);
  const { id, name } = await prisma.flow.findFirstOrThrow();
  expect(name).toBe('é\uFFFD\\u0000 "end"');
  expect((await prisma.flow.update({ where: { id }, data: { name: "a\0b" } })).name).toBe("a\uFFFDb");
  await close();
});

test("after closing, the file alone holds what was written", async () => {
  const [folder, copy] = [ownFolder(), ownFolder()];
  const { write, close } = await open(folder);
  await write((db) => db.$executeRaw`CREATE TABLE "Kept" AS SELECT 7 AS "a"`);
  await close();
  copyFileSync(join(folder, "runnel.db"), join(copy, "runnel.db"));
  expect(await sql(copy, `SELECT * FROM "Kept"`)).toEqual([[7]]);
});
