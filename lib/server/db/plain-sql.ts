// A script may make a thousand small calls in a row, and Prisma takes longer over each statement than SQLite does.
import type { PlainSql } from "./connect";
import { Prisma } from "./generated/client";
import type { SqliteHandle } from "./sqlite-handle";

export function plainSqlOn(handle: SqliteHandle) {
  const plain: PlainSql = {
    async $queryRaw(strings, ...given) {
      const { sql, values } = Prisma.sql(strings, ...given);
      const { columns, rows } = handle.table(sql, values);
      return rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at]]))) as never;
    },
    async $executeRaw(strings, ...given) {
      const { sql, values } = Prisma.sql(strings, ...given);
      return handle.run(sql, values);
    },
  };
  async function transaction<Result>(work: (db: PlainSql) => Promise<Result>): Promise<Result> {
    handle.run("BEGIN IMMEDIATE");
    try {
      const result = await work(plain);
      handle.run("COMMIT");
      return result;
    } finally {
      if (handle.isInTransaction()) handle.run("ROLLBACK");
    }
  }
  return { plain, transaction };
}
