import { join } from "node:path";
import { openSqlite } from "../db/sqlite-handle";

/** Runs a statement on a data folder's database through a connection of its own, and gives the rows as arrays. */
export async function sql(dataDir: string, statement: string) {
  const handle = openSqlite(join(dataDir, "runnel.db"));
  try {
    return handle
      .table(statement)
      .rows.map((row) => row.map((value) => (typeof value === "bigint" ? Number(value) : value)));
  } finally {
    handle.close();
  }
}
