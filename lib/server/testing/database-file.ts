import { join } from "node:path";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";

/** Runs a statement on a data folder's database through a connection of its own, and gives the rows as arrays. */
export async function sql(dataDir: string, statement: string) {
  const connection = await new PrismaBetterSqlite3({ url: join(dataDir, "runnel.db") }).connect();
  try {
    const { rows } = await connection.queryRaw({ sql: statement, args: [], argTypes: [] });
    return rows;
  } finally {
    await connection.dispose();
  }
}
