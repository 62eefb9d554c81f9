import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import pLimit from "p-limit";
import { messageOf } from "@/lib/flow/step-error";
import { StartupError } from "../startup-error";
import { createChanges, type Changes } from "./changes";
import { PrismaClient, type Prisma } from "./generated/client";
import { migrate } from "./migrate";

export type Writer = Prisma.TransactionClient;

export interface Connection {
  /** For the raw SQL that must differ. */
  dialect: "sqlite" | "postgresql";
  changes: Changes;
  /** For reading. */
  prisma: PrismaClient;
  /** One statement that changes data. */
  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result>;
  /** Several statements, all or none. */
  transaction<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

// Storing a run with a very long loop is one transaction. This only catches a hang.
const TRANSACTION_LIMIT_MS = 300_000;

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

async function openFile(file: string): Promise<PrismaClient> {
  const adapter = new PrismaBetterSqlite3({ url: file });
  const setUp = await adapter.connect();
  try {
    await setUp.executeScript("PRAGMA journal_mode = WAL");
    await migrate(setUp, file);
  } finally {
    await setUp.dispose();
  }
  const prisma = new PrismaClient({ adapter });
  // With WAL this survives any crash of the process, and spares each commit a wait for the disk.
  await prisma.$queryRaw`PRAGMA synchronous = NORMAL`;
  return prisma;
}

/** Opens the data folder's database, creating and migrating it as needed. Throws `StartupError`. */
export async function connect(dataDir: string): Promise<Connection> {
  const file = join(dataDir, "runnel.db");
  let lock: Awaited<ReturnType<typeof lockFolder>> | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    lock = await lockFolder(dataDir);
    const prisma = await openFile(file);
    // All queries share one connection, so a write made during another's transaction would be rolled back with it.
    const inTurn = pLimit(1);
    return {
      dialect: "sqlite",
      changes: createChanges().changes,
      prisma,
      write: (work) => inTurn(() => work(prisma)),
      transaction: (work) => inTurn(() => prisma.$transaction(work, { timeout: TRANSACTION_LIMIT_MS })),
      close: () => inTurn(() => prisma.$disconnect()).finally(() => lock?.dispose()),
    };
  } catch (error) {
    await lock?.dispose();
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `The database ${file} cannot be opened (${messageOf(error)}): set RUNNEL_DATA_DIR to a writable folder, or restore the file from a backup.`,
    );
  }
}
