// Prisma's own adapters for SQLite need an add-on that is compiled, or a driver that loses commits after SQLITE_BUSY.
import {
  ColumnTypeEnum,
  DriverAdapterError,
  type ArgType,
  type ColumnType,
  type MappedError,
  type SqlDriverAdapterFactory,
  type SqlQueryable,
  type Transaction,
} from "@prisma/driver-adapter-utils";
import pLimit from "p-limit";
import { messageOf } from "@/lib/flow/step-error";
import type { SqliteHandle } from "./sqlite-handle";

const ABOUT = { provider: "sqlite", adapterName: "runnel" } as const;

/** The types that the migrations use. */
const DECLARED: Record<string, ColumnType> = {
  TEXT: ColumnTypeEnum.Text,
  INTEGER: ColumnTypeEnum.Int32,
  BIGINT: ColumnTypeEnum.Int64,
  REAL: ColumnTypeEnum.Double,
  BOOLEAN: ColumnTypeEnum.Boolean,
  DATETIME: ColumnTypeEnum.DateTime,
  BLOB: ColumnTypeEnum.Bytes,
};

const COMPUTED: Record<string, ColumnType> = {
  undefined: ColumnTypeEnum.Int32,
  string: ColumnTypeEnum.Text,
  bigint: ColumnTypeEnum.Int64,
  number: ColumnTypeEnum.UnknownNumber,
  object: ColumnTypeEnum.Bytes,
};

/** Prisma hands some values over as text. */
const FROM_TEXT: Partial<Record<ArgType["scalarType"], (text: string) => unknown>> = {
  int: Number,
  float: Number,
  decimal: Number,
  bigint: BigInt,
  datetime: (text) => new Date(text),
  bytes: (text) => Buffer.from(text, "base64"),
};

function toSqlite(given: unknown, type: ArgType | undefined): unknown {
  const value = typeof given === "string" && type ? (FROM_TEXT[type.scalarType]?.(given) ?? given) : given;
  // Times are compared as text, so they keep the form that stored ones have.
  return value instanceof Date ? value.toISOString().replace("Z", "+00:00") : value;
}

const fromSqlite = (value: unknown) =>
  typeof value !== "bigint" ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

/** The driver gives no code for a statement that returns rows, so SQLite's own words tell the cause. */
function causeOf(message: string): MappedError {
  const columns = /^UNIQUE constraint failed: (.*)/.exec(message)?.[1];
  if (columns)
    return { kind: "UniqueConstraintViolation", constraint: { fields: columns.replace(/\w+\./g, "").split(", ") } };
  if (message.startsWith("FOREIGN KEY"))
    return { kind: "ForeignKeyConstraintViolation", constraint: { foreignKey: {} } };
  return { kind: "sqlite", extendedCode: 1, message };
}

function translating<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const originalMessage = messageOf(error);
    throw new DriverAdapterError({ ...causeOf(originalMessage), originalMessage });
  }
}

const queriesOn = (handle: () => SqliteHandle): SqlQueryable => ({
  ...ABOUT,
  async queryRaw({ sql, args, argTypes }) {
    const values = args.map((arg, at) => toSqlite(arg, argTypes[at]));
    const { columns, rows } = translating(() => handle().table(sql, values));
    const computed = (at: number) => COMPUTED[typeof rows.find((row) => row[at] !== null)?.[at]] as ColumnType;
    return {
      columnNames: columns.map(({ name }) => name),
      columnTypes: columns.map(({ type }, at) => DECLARED[type ?? ""] ?? computed(at)),
      rows: rows.map((row) => row.map(fromSqlite)),
    };
  },
  async executeRaw({ sql, args, argTypes }) {
    const values = args.map((arg, at) => toSqlite(arg, argTypes[at]));
    return translating(() => handle().run(sql, values));
  },
});

/**
 * A read on the connection of an open transaction would see rows that may yet be rolled back, so it goes to `reader`.
 * The rest of the time one connection serves, whose cache no other's write makes stale.
 */
export function sqliteAdapter(writer: SqliteHandle, reader: SqliteHandle): SqlDriverAdapterFactory {
  const writing = queriesOn(() => writer);
  const { queryRaw } = queriesOn(() => (writer.isInTransaction() ? reader : writer));
  const inTurn = pLimit(1);

  /** Prisma sends COMMIT or ROLLBACK as a statement, and then says which it was. */
  const startTransaction = () =>
    new Promise<Transaction>((begun, failed) => {
      const untilEnded = () =>
        new Promise<void>((ended) => {
          translating(() => writer.run("BEGIN IMMEDIATE"));
          async function end(): Promise<void> {
            ended();
            if (writer.isInTransaction()) writer.run("ROLLBACK");
          }
          begun({ ...writing, options: { usePhantomQuery: false }, commit: end, rollback: end });
        });
      inTurn(untilEnded).catch(failed);
    });

  const executeScript = async (script: string) => translating(() => writer.exec(script));
  return {
    ...ABOUT,
    connect: async () => ({ ...writing, queryRaw, executeScript, startTransaction, dispose: async () => {} }),
  };
}
