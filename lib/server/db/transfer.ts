// Copies an SQLite installation into PostgreSQL. It needs no change when a model is added.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { messageOf } from "@/lib/flow/step-error";
import { PIECE_BYTES } from "@/lib/host/files";
import { StartupError } from "../base/startup-error";
import type { DatabaseSettings, Driver } from "./connect";
import { bytesInPostgresql } from "./file-bytes";
import { Prisma, type PrismaClient } from "./generated/client";
import { nameOf, openPool } from "./postgresql";
import { withLock } from "./postgresql-pool";
import { connectSqlite, DATABASE_FILE } from "./sqlite";

const ROWS_A_BATCH = 1000;
const BYTES_A_BATCH = 16_000_000;

const quote = (name: string) => `"${name}"`;

/** Each table after those that it refers to. */
async function tablesInOrder(source: PrismaClient): Promise<string[]> {
  const [seen, ordered] = [new Set<string>(), [] as string[]];
  async function visit(name: string): Promise<void> {
    if (seen.has(name)) return;
    seen.add(name);
    for (const { table } of await source.$queryRaw<
      { table: string }[]
    >`SELECT "table" FROM pragma_foreign_key_list(${name})`)
      await visit(table);
    ordered.push(name);
  }
  for (const name of Object.values(Prisma.ModelName)) await visit(name);
  return ordered;
}

/** In batches that fit in memory, however large the rows are. */
async function* batchesOf(source: PrismaClient, table: string, columns: string[]) {
  const size = columns.map((column) => `coalesce(octet_length(${column}), 0)`).join(" + ");
  for (let after = 0n; ;) {
    const sizes = await source.$queryRawUnsafe<{ at: bigint; bytes: bigint }[]>(
      `SELECT rowid + 0 AS at, ${size} AS bytes FROM ${table} WHERE rowid > ${after} ORDER BY rowid LIMIT ${ROWS_A_BATCH}`,
    );
    let total = 0;
    const last = sizes.filter(({ bytes }, index) => (total += Number(bytes)) <= BYTES_A_BATCH || index === 0).at(-1);
    if (!last) return;
    yield await source.$queryRawUnsafe<Record<string, unknown>[]>(
      `SELECT ${columns} FROM ${table} WHERE rowid > ${after} AND rowid <= ${last.at} ORDER BY rowid`,
    );
    after = last.at;
  }
}

async function copyTable(source: PrismaClient, target: pg.PoolClient, name: string): Promise<number> {
  const described = await source.$queryRaw<{ name: string }[]>`SELECT "name" FROM pragma_table_info(${name})`;
  const columns = described.map((column) => quote(column.name));
  let count = 0;
  for await (const rows of batchesOf(source, quote(name), columns)) {
    const tuples = rows.map((_, row) => `(${columns.map((_, column) => `$${row * columns.length + column + 1}`)})`);
    // The driver would write a date in this machine's time zone, and the columns are in UTC.
    const values = rows.flatMap(Object.values).map((value) => (value instanceof Date ? value.toISOString() : value));
    await target.query(`INSERT INTO ${quote(name)} (${columns}) VALUES ${tuples}`, values);
    count += rows.length;
  }
  return count;
}

async function copyStoredFiles({ prisma, fileBytes }: Driver, target: pg.PoolClient): Promise<void> {
  const copies = bytesInPostgresql(target);
  for (const { key, size } of await prisma.storedFile.findMany({ where: { fileId: { not: null } } }))
    for (let index = 0; index * PIECE_BYTES < size; index++) {
      const chunk = await fileBytes.read(key, index, PIECE_BYTES);
      if (chunk) await copies.write(key, index, chunk, false);
    }
}

/** All or nothing, and the SQLite file stays. Gives the number of rows of each table. Throws `StartupError`. */
export async function moveToPostgresql(url: string, settings: DatabaseSettings): Promise<Map<string, number>> {
  const { dataDir } = settings;
  if (!existsSync(join(dataDir, DATABASE_FILE)))
    throw new StartupError(`There is no database in ${dataDir}: set RUNNEL_DATA_DIR as the server has it.`);
  const source = await connectSqlite(dataDir, {});
  let pool: pg.Pool | undefined;
  try {
    pool = await openPool(url, settings);
    return await withLock(pool, "migrate", async (target) => {
      const tables = await tablesInOrder(source.prisma);
      for (const table of tables)
        if ((await target.query(`SELECT 1 FROM ${quote(table)} LIMIT 1`)).rowCount)
          throw new StartupError(
            `The database ${nameOf(url)} is already in use by Runnel: set DATABASE_URL to an empty one.`,
          );
      const counts = new Map<string, number>();
      await target.query("BEGIN");
      for (const table of tables) counts.set(table, await copyTable(source.prisma, target, table));
      await copyStoredFiles(source, target);
      await target.query("COMMIT; ANALYZE");
      return counts;
    });
  } catch (error) {
    throw error instanceof StartupError ? error : new StartupError(`Nothing was moved: ${messageOf(error)}`);
  } finally {
    await Promise.all([source.close(), pool?.end()]);
  }
}
