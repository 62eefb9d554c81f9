// Storing a run is on every webhook's path. `createMany` compiles its query anew on every call, which costs more than
// the insert does.
import type { Driver } from "./connect";
import { Prisma } from "./generated/client";
import type { SqliteHandle } from "./sqlite-handle";

const COLUMNS = {
  Run: Object.values(Prisma.RunScalarFieldEnum),
  RunPart: Object.values(Prisma.RunPartScalarFieldEnum),
};

export type BusyTable = keyof typeof COLUMNS;

/** One statement takes this many rows. */
export const ROWS_A_STATEMENT = 500;

const CHARS_A_STATEMENT = 2 ** 21;

/** Groups rows into statements that are short enough not to hold up other work. */
export function* batchesOf<Row extends { text: string }>(rows: Iterable<Row>): Generator<Row[]> {
  const batch: Row[] = [];
  let chars = 0;
  for (const row of rows) {
    chars += row.text.length;
    if (batch.push(row) < ROWS_A_STATEMENT && chars < CHARS_A_STATEMENT) continue;
    yield batch.splice(0);
    chars = 0;
  }
  if (batch.length > 0) yield batch;
}

const insertInto = (table: BusyTable) => `INSERT INTO "${table}" (${COLUMNS[table].map((name) => `"${name}"`).join()})`;

export const insertByTuples: Driver["insert"] = async (writer, table, rows) => {
  const tuples = rows.map((row) => Prisma.sql`(${Prisma.join(COLUMNS[table].map((name) => row[name]))})`);
  for (let at = 0; at < tuples.length; at += ROWS_A_STATEMENT)
    await writer.$executeRaw`${Prisma.raw(insertInto(table))} VALUES ${Prisma.join(tuples.slice(at, at + ROWS_A_STATEMENT))}`;
};

/** `handle` is the one that Prisma uses, so the rows belong to the writer's transaction, if it is in one. */
export function insertByPreparedStatements(handle: SqliteHandle): Driver["insert"] {
  function inserter(table: BusyTable) {
    const sql = `${insertInto(table)} VALUES (${COLUMNS[table].map(() => "?").join()})`;
    return (rows: Record<string, unknown>[]) =>
      handle.runEach(
        sql,
        rows.map((row) => COLUMNS[table].map((name) => row[name])),
      );
  }
  const inserters = { Run: inserter("Run"), RunPart: inserter("RunPart") };
  return async (_writer, table, rows) => inserters[table](rows);
}
