import { mkdirSync } from "node:fs";
import { open, realpath } from "node:fs/promises";
import { join } from "node:path";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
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
import { insertByPreparedStatements, type SqliteHandle } from "./insert-rows";
import { migrate } from "./migrate";
import { plainSqlOn } from "./plain-sql";
import { allowShrinking, shrink } from "./sqlite-space";
import { bytesInFolder } from "./file-bytes";

export const DATABASE_FILE = "runnel.db";

/** A second server would take this one's runs for crashed ones. The system frees the lock when its holder dies. */
async function lockFolder(dataDir: string) {
  const lock = await new PrismaBetterSqlite3({ url: join(dataDir, "server.lock"), timeout: 1000 }).connect();
  try {
    await lock.executeScript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    await lock.dispose();
    if (!/locked|timeout/i.test(messageOf(error))) throw error;
    throw new StartupError(
      `Another Runnel server is using ${dataDir}: stop it, or set RUNNEL_DATA_DIR to another folder.`,
    );
  }
}

async function openFile(file: string, isAlone: boolean) {
  const adapter = new PrismaBetterSqlite3({ url: file });
  const setUp = await adapter.connect();
  try {
    // A migration that rebuilds a table drops the old one, which must not cascade. This has no effect in a transaction.
    await setUp.executeScript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    await migrate("sqlite", file, {
      run: (script) => setUp.executeScript(script),
      column: async (sql) => (await setUp.queryRaw({ sql, args: [], argTypes: [] })).rows.flat(),
    });
  } finally {
    await setUp.dispose();
  }
  const shared = await adapter.connect();
  const { client } = shared as unknown as { client: SqliteHandle };
  if (isAlone) allowShrinking(client);
  // Waiting for the disk here would hold the thread, so the log is synced from outside. Deleted rows are overwritten.
  client.exec("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; SELECT count(*) FROM sqlite_master");
  // Reading has made the log, which stays until the last connection closes. A commit that is on disk there is safe.
  const logFile = await open(`${await realpath(file)}-wal`, "r+");
  // A read on the connection of an open transaction would see rows that may yet be rolled back. Transactions have
  // their own `queryRaw`. The rest of the time one connection serves, whose cache no other's write makes stale.
  const reader = await new PrismaBetterSqlite3({ url: file, readonly: true }).connect();
  const [queryRaw, dispose] = [shared.queryRaw.bind(shared), shared.dispose.bind(shared)];
  shared.queryRaw = (query) => (client.inTransaction ? reader.queryRaw(query) : queryRaw(query));
  // The last to close folds the log into the file, which the reader cannot.
  shared.dispose = () => reader.dispose().then(dispose);
  const { provider, adapterName } = adapter;
  const prisma = new PrismaClient({ adapter: { provider, adapterName, connect: async () => shared } });
  await prisma.$connect();
  return { prisma, client, logFile };
}

export async function connectSqlite(dataDir: string, { besideServer }: ConnectOptions): Promise<Driver> {
  const file = join(dataDir, DATABASE_FILE);
  let lock: Awaited<ReturnType<typeof lockFolder>> | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    if (!besideServer) lock = await lockFolder(dataDir);
    const { prisma, client, logFile } = await openFile(file, !besideServer);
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
    }
    return {
      dialect: "sqlite",
      changes: createChanges().changes,
      prisma,
      write: (work, options) => commit(() => work(prisma), options),
      transaction: (work, options) =>
        commit(() => prisma.$transaction(work, { timeout: TRANSACTION_LIMIT_MS }), options),
      plain: {
        reader: { $queryRaw: (...query) => ((client.inTransaction ? prisma : plain) as PlainSql).$queryRaw(...query) },
        transaction: (work, options) => commit(() => transaction(work), options),
      },
      insert: insertByPreparedStatements(client),
      addParts: (...given) => commit(async () => addParts(...given), { mayLag: true }),
      shrink: (signal) => shrink(client, inTurn, signal),
      fileBytes: bytesInFolder(dataDir),
      exclusively: createLocks(),
      close: lazy(() => inTurn(close).finally(() => lock?.dispose())),
    };
  } catch (error) {
    await lock?.dispose();
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `The database ${file} cannot be opened (${messageOf(error)}): set RUNNEL_DATA_DIR to a writable folder, or restore the file from a backup.`,
    );
  }
}
