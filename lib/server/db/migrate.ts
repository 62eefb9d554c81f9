import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../base/installation";
import { StartupError } from "../base/startup-error";
import type { Driver } from "./connect";

const MIGRATIONS = join(PACKAGE_ROOT, "prisma/migrations");

/** One connection, which nothing else is migrating through. */
interface Session {
  run(script: string): Promise<unknown>;
  column(query: string): Promise<unknown[]>;
}

/** Applies the folders of prisma/migrations that the database has not had, each wholly or not at all. */
export async function migrate(dialect: Driver["dialect"], database: string, session: Session): Promise<void> {
  const fileOf = (name: string) => join(MIGRATIONS, name, `${dialect}.sql`);
  const known = readdirSync(MIGRATIONS)
    .filter((name) => /^\d\w+$/.test(name))
    .sort();
  await session.run(`CREATE TABLE IF NOT EXISTS "_Migration" ("name" TEXT NOT NULL PRIMARY KEY)`);
  const applied = (await session.column(`SELECT "name" FROM "_Migration"`)).map(String);
  if (applied.some((name) => !known.includes(name)))
    throw new StartupError(
      `The database ${database} was written by a newer version of Runnel: upgrade Runnel, or restore a backup from before that version.`,
    );
  for (const name of known.filter((name) => !applied.includes(name)))
    await session.run(
      `BEGIN; ${readFileSync(fileOf(name), "utf8")}; INSERT INTO "_Migration" VALUES ('${name}'); COMMIT`,
    );
}
