import { mkdirSync } from "node:fs";
import { open, realpath } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { lazy } from "@/lib/flow/lazy";
import { messageOf } from "@/lib/flow/step-error";
import { StartupError } from "../base/startup-error";
import { addPartsToSqlite } from "./add-parts";
import { createChanges } from "./changes";
import { createLocks } from "../base/locks";
import { TRANSACTION_LIMIT_MS, type Driver, type ConnectOptions, type PlainSql, type WriteOptions } from "./connect";
import { PrismaClient } from "./generated/client";
import { createGroupCommit } from "./group-commit";
import { insertByPreparedStatements } from "./insert-rows";
import { migrate } from "./migrate";
import { plainSqlOn } from "./plain-sql";
import { sqliteAdapter } from "./sqlite-adapter";
import { openSqlite, type SqliteHandle } from "./sqlite-handle";
import { allowShrinking, emptyLog, shrink } from "./sqlite-space";
import { bytesInFolder } from "./file-bytes";

export const DATABASE_FILE = "runnel.db";
const CACHE_KIB = 16_000;

/** A second server would take this one's runs for crashed ones. The system frees the lock when its holder dies. */
function lockFolder(dataDir: string): SqliteHandle {
  const lock = openSqlite(join(dataDir, "server.lock"), { timeout: 1000 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (!/locked/.test(messageOf(error))) throw error;
    throw new StartupError(
      `Another Runnel server is using ${dataDir}: stop it, or set RUNNEL_DATA_DIR to another folder.`,
    );
  }
}

async function openFile(file: string, isAlone: boolean) {
  const client = openSqlite(file);
  try {
    // A migration that rebuilds a table drops the old one, which must not cascade. This has no effect in a transaction.
    client.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    await migrate("sqlite", file, {
      run: async (script) => client.exec(script),
      column: async (sql) => client.table(sql).rows.flat(),
    });
  } catch (error) {
    if (client.isInTransaction()) client.exec("ROLLBACK");
    client.close();
    throw error;
  }
  if (isAlone) allowShrinking(client);
  // Waiting for the disk here would hold the thread, so the log is synced from outside. Deleted rows are overwritten.
  client.exec(
    `PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA cache_size = -${CACHE_KIB}`,
  );
  // Reading has made the log, which stays until the last connection closes. A commit that is on disk there is safe.
  const logFile = await open(`${await realpath(file)}-wal`, "r+");
  const reader = openSqlite(file, { readOnly: true });
  const prisma = new PrismaClient({ adapter: sqliteAdapter(client, reader) });
  await prisma.$connect();
  return { prisma, client, reader, logFile };
}

export async function connectSqlite(dataDir: string, { besideServer }: ConnectOptions): Promise<Driver> {
  const file = join(dataDir, DATABASE_FILE);
  let lock: SqliteHandle | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    if (!besideServer) lock = lockFolder(dataDir);
    const { prisma, client, reader, logFile } = await openFile(file, !besideServer);
    // All writes share one connection, so a write made during another's transaction would be rolled back with it.
    const inTurn = pLimit(1);
    const sync = createGroupCommit(() => logFile.datasync());
    async function commit<Result>(work: () => Promise<Result>, { mayLag }: WriteOptions = {}): Promise<Result> {
      const result = await inTurn(work);
      if (mayLag) sync.soon();
      else await sync.now();
      return result;
    }
    const addParts = addPartsToSqlite(client);
    const { plain, transaction } = plainSqlOn(client);
    async function close(): Promise<void> {
      await sync.now().finally(() => logFile.close());
      await prisma.$disconnect();
      reader.close();
      // So that the file alone is the whole database.
      emptyLog(client);
      client.close();
    }
    return {
      dialect: "sqlite",
      changes: createChanges().changes,
      prisma,
      write: (work, options) => commit(() => work(prisma), options),
      transaction: (work, options) =>
        commit(() => prisma.$transaction(work, { timeout: TRANSACTION_LIMIT_MS }), options),
      plain: {
        reader: {
          $queryRaw: (...query) => ((client.isInTransaction() ? prisma : plain) as PlainSql).$queryRaw(...query),
        },
        transaction: (work, options) => commit(() => transaction(work), options),
      },
      insert: insertByPreparedStatements(client),
      addParts: (...given) => commit(async () => addParts(...given), { mayLag: true }),
      shrink: (signal) => shrink(client, inTurn, signal),
      fileBytes: bytesInFolder(dataDir),
      exclusively: createLocks(),
      close: lazy(() => inTurn(close).finally(() => lock?.close())),
    };
  } catch (error) {
    lock?.close();
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `The database ${file} cannot be opened (${messageOf(error)}): set RUNNEL_DATA_DIR to a writable folder, or restore the file from a backup.`,
    );
  }
}
