import { execFile } from "node:child_process";
import { constants, copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { messageOf } from "@/lib/flow/step-error";
import { KEY_FILE } from "../base/secret-key";
import type { Settings } from "../base/settings";
import { StartupError } from "../base/startup-error";
import { FILES_FOLDER } from "./file-bytes";
import { libpqEnvironment } from "./libpq";
import { DATABASE_FILE } from "./sqlite";
import { openSqlite } from "./sqlite-handle";

const DUMP_FILE = "runnel.dump";

/** One read transaction, which holds up no writer. The database is not migrated, so this is safe before an upgrade. */
async function copySqlite(dataDir: string, folder: string): Promise<void> {
  const file = join(dataDir, DATABASE_FILE);
  if (!existsSync(file))
    throw new StartupError(`There is no database in ${dataDir}: set RUNNEL_DATA_DIR as the server has it.`);
  const source = openSqlite(file);
  try {
    source.run("VACUUM INTO ?", [join(folder, DATABASE_FILE)]);
  } finally {
    source.close();
  }
}

/** After the database, so that each file which its runs have is whole. One that the server deletes meanwhile had no run. */
function copyStoredFiles(dataDir: string, folder: string): void {
  const [from, to] = [join(dataDir, FILES_FOLDER), join(folder, FILES_FOLDER)];
  if (!existsSync(from)) return;
  mkdirSync(to, { mode: 0o700 });
  for (const name of readdirSync(from)) {
    try {
      copyFileSync(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
    } catch (error) {
      if (existsSync(join(from, name))) throw error;
    }
  }
}

async function dumpPostgresql(databaseUrl: string, folder: string): Promise<void> {
  const env = { ...process.env, ...libpqEnvironment(databaseUrl) };
  // The queue is rebuilt from the runs that are pending.
  const args = ["--format=custom", "--no-owner", "--exclude-schema=bullmq", `--file=${join(folder, DUMP_FILE)}`];
  await promisify(execFile)("pg_dump", args, { env }).catch((error: NodeJS.ErrnoException & { stderr?: string }) => {
    if (error.code === "ENOENT")
      throw new StartupError("pg_dump is not on the PATH: install PostgreSQL's client programs.");
    throw new Error(error.stderr?.trim().split("\n")[0]);
  });
}

/** Fills `folder`, which appears whole or not at all. Throws `StartupError`. */
export async function backUp({ dataDir, databaseUrl, wheelsDir }: Settings, folder: string): Promise<void> {
  const draft = `${folder}.partial-${process.pid}`;
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0)
      throw new StartupError(`${folder} is not empty: name a new folder for the backup.`);
    mkdirSync(draft, { recursive: true, mode: 0o700 });
    await (databaseUrl ? dumpPostgresql(databaseUrl, draft) : copySqlite(dataDir, draft));
    if (!databaseUrl) copyStoredFiles(dataDir, draft);
    const files = { [KEY_FILE]: join(dataDir, KEY_FILE), wheels: wheelsDir };
    for (const [name, path] of Object.entries(files))
      if (existsSync(path)) cpSync(path, join(draft, name), { recursive: true });
    renameSync(draft, folder);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft, { recursive: true });
    throw error instanceof StartupError
      ? error
      : new StartupError(`No backup was made in ${folder}: ${messageOf(error)}`);
  }
}
