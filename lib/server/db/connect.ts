import type { Bus } from "./bus";
import type { Settings } from "../base/settings";
import type { Changes } from "./changes";
import type { Prisma, PrismaClient } from "./generated/client";
import type { BusyTable } from "./insert-rows";
import type { Part } from "./value-table";
import type { FileBytes } from "./file-bytes";

export type Writer = Prisma.TransactionClient;

/** Raw SQL whose values and columns are text and safe numbers. A `Writer` is one too. */
export interface PlainSql {
  $queryRaw<Rows>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Rows>;
  $executeRaw(strings: TemplateStringsArray, ...values: unknown[]): Promise<number>;
}

export type PlainReader = Pick<PlainSql, "$queryRaw">;

export interface WriteOptions {
  /** Nobody is promised this write, so SQLite does not wait for the disk. It is there within a second. */
  mayLag?: boolean;
}

export interface Driver {
  /** For the raw SQL that must differ. */
  dialect: "sqlite" | "postgresql";
  changes: Changes;
  /** Reaches the other processes, when the database can have any. */
  bus?: Bus;
  /** For reading. */
  prisma: PrismaClient;
  /** One statement that changes data. Like a transaction, it is on disk when it resolves. */
  write<Result>(work: (writer: Writer) => Promise<Result>, options?: WriteOptions): Promise<Result>;
  /** Several statements, all or none. */
  transaction<Result>(work: (writer: Writer) => Promise<Result>, options?: WriteOptions): Promise<Result>;
  /** A quick `prisma` and `transaction`, for the calls of scripts. */
  plain: {
    reader: PlainReader;
    transaction<Result>(work: (db: PlainSql) => Promise<Result>, options?: WriteOptions): Promise<Result>;
  };
  /** A quick `createMany`, for the tables that every run adds to. Each row gives all its columns. */
  insert(writer: Writer, table: BusyTable, rows: Record<string, unknown>[]): Promise<void>;
  /** Adds or replaces parts of a run, if `holder` has it. It may lag. */
  addParts(runId: string, holder: string, parts: Part[]): Promise<void>;
  fileBytes: FileBytes;
  /** No other work of this name goes on meanwhile, in any process. */
  exclusively<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  /** Gives the space of deleted rows back to the disk, and leaves no copy of them. PostgreSQL has its autovacuum. */
  shrink?(signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export type DatabaseSettings = Pick<Settings, "dataDir" | "databaseUrl" | "secretKey" | "isKeyLost" | "takeoverMs">;

export interface ConnectOptions {
  /** For a command that may run while a server does. It takes no lock on the data folder. */
  besideServer?: boolean;
}

// This only catches a hang.
export const TRANSACTION_LIMIT_MS = 300_000;

/** Opens the database, creating and migrating it as needed. Only its own driver is loaded. Throws `StartupError`. */
export async function connect(settings: DatabaseSettings, options: ConnectOptions = {}): Promise<Driver> {
  const { databaseUrl, dataDir } = settings;
  return databaseUrl
    ? (await import("./postgresql")).connectPostgresql(databaseUrl, settings)
    : (await import("./sqlite")).connectSqlite(dataDir, options);
}
