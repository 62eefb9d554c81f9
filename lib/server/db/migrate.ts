import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { PACKAGE_ROOT } from "../installation";
import { StartupError } from "../startup-error";

type Connection = Awaited<ReturnType<PrismaBetterSqlite3["connect"]>>;

const MIGRATIONS = join(PACKAGE_ROOT, "prisma/migrations");

/** Applies the folders of prisma/migrations that the database has not had, each wholly or not at all. */
export async function migrate(connection: Connection, file: string): Promise<void> {
  const known = readdirSync(MIGRATIONS)
    .filter((name) => /^\d\w+$/.test(name))
    .sort();
  await connection.executeScript(`CREATE TABLE IF NOT EXISTS "_Migration" ("name" TEXT NOT NULL PRIMARY KEY)`);
  const { rows } = await connection.queryRaw({ sql: `SELECT "name" FROM "_Migration"`, args: [], argTypes: [] });
  const applied = rows.map(([name]) => String(name));
  if (applied.some((name) => !known.includes(name)))
    throw new StartupError(
      `The database ${file} was written by a newer version of Runnel: upgrade Runnel, or set RUNNEL_DATA_DIR to another folder.`,
    );

  // A migration that rebuilds a table drops the old one, which must not cascade. This has no effect in a transaction.
  await connection.executeScript("PRAGMA foreign_keys = OFF");
  for (const name of known.filter((name) => !applied.includes(name))) {
    const script = readFileSync(join(MIGRATIONS, name, "migration.sql"), "utf8");
    await connection.executeScript(`BEGIN; ${script}; INSERT INTO "_Migration" VALUES ('${name}'); COMMIT`);
  }
}
