import { DatabaseSync, type StatementSyncInstance } from "@photostructure/sqlite";
import { LRUCache } from "lru-cache";
import { withoutNul } from "./without-nul";

const CACHED_CHARS = 200_000;
const BUSY_TIMEOUT_MS = 5000;
/** A statement holds a copy of its values until its next use. Larger ones are let go at once. */
const HELD_SIZE = 16_384;

/** Integers are `bigint`s. A column that is computed has no type. */
export interface Table {
  columns: { name: string; type: string | null }[];
  rows: unknown[][];
}

export type SqliteHandle = ReturnType<typeof openSqlite>;

const isLarge = (value: unknown) =>
  (typeof value === "string" || value instanceof Uint8Array) && value.length > HELD_SIZE;

/** One connection, which compiles each statement once. */
export function openSqlite(file: string, options: { readOnly?: boolean; timeout?: number } = {}) {
  const db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS, readBigInts: true, returnArrays: true, ...options });
  const statements = new LRUCache<string, { statement: StatementSyncInstance; columns: Table["columns"] }>({
    maxSize: CACHED_CHARS,
    sizeCalculation: (_prepared, sql) => sql.length,
    memoMethod(sql) {
      const statement = db.prepare(sql);
      return { statement, columns: statement.columns().map(({ name, type }) => ({ name, type: type ?? null })) };
    },
  });

  function perform<Way extends "run" | "all">(statement: StatementSyncInstance, way: Way, values: unknown[]) {
    try {
      return statement[way](...values.map(withoutNul)) as ReturnType<StatementSyncInstance[Way]>;
    } finally {
      // This clears the values, and runs nothing until it is read.
      if (values.some(isLarge)) statement.iterate();
    }
  }

  /** Gives the number of rows that it changed. */
  const run = (sql: string, values: unknown[] = []) =>
    Number(perform(statements.memo(sql).statement, "run", values).changes);

  function table(sql: string, values: unknown[] = []): Table {
    const { statement, columns } = statements.memo(sql);
    return { columns, rows: perform(statement, "all", values) };
  }

  return {
    run,
    table,
    number: (sql: string) => Number(table(sql).rows[0]?.[0]),
    exec: (script: string) => db.exec(script),
    isInTransaction: () => db.isTransaction,
    /** All or none. It joins a transaction that is open. */
    runEach(sql: string, rows: unknown[][]): void {
      const isOwn = rows.length > 1 && !db.isTransaction;
      if (isOwn) run("BEGIN IMMEDIATE");
      try {
        for (const values of rows) run(sql, values);
        if (isOwn) run("COMMIT");
      } finally {
        if (isOwn && db.isTransaction) run("ROLLBACK");
      }
    },
    /** The file itself is closed once the statements have been collected. */
    close(): void {
      statements.clear();
      db.close();
    },
  };
}
