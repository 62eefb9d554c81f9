import { resolve } from "node:path";
import { KEY_FILE } from "@/lib/server/base/secret-key";
import { readSettings } from "@/lib/server/base/settings";
import { UsageError } from "./exit";

export async function backup(folder: string): Promise<void> {
  const settings = readSettings(process.env);
  const { backUp } = await import("@/lib/server/db/backup");
  await backUp(settings, resolve(folder));
  console.log(`The backup is in ${resolve(folder)}.`);
  if (settings.secretKey) console.log("RUNNEL_SECRET_KEY is not in it, and restoring needs it: keep it too.");
}

export async function moveToPostgres(): Promise<void> {
  const settings = readSettings(process.env);
  if (!settings.databaseUrl) throw new UsageError("Set DATABASE_URL to the empty PostgreSQL database to move to.");
  const { moveToPostgresql } = await import("@/lib/server/db/transfer");
  for (const [table, count] of await moveToPostgresql(settings.databaseUrl, settings))
    if (count > 0) console.log(`${table}: ${count}`);
  console.log("Moved. From now on, start Runnel with this DATABASE_URL. The SQLite file stays, and is no longer used.");
  if (!settings.secretKey)
    console.log(`On other machines, set RUNNEL_SECRET_KEY to the text of ${resolve(settings.dataDir, KEY_FILE)}.`);
}
