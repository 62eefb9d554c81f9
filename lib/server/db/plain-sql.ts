// A script may make a thousand small calls in a row. Prisma takes longer over each statement than SQLite does, and
// has it compiled anew every time.
import { LRUCache } from "lru-cache";
import type { PlainSql } from "./connect";
import { Prisma } from "./generated/client";
import type { SqliteHandle } from "./insert-rows";

const CACHED_CHARS = 50_000;

export function plainSqlOn(handle: SqliteHandle) {
  const statements = new LRUCache<string, ReturnType<SqliteHandle["prepare"]>>({
    maxSize: CACHED_CHARS,
    sizeCalculation: (_statement, text) => text.length,
    memoMethod: (text) => handle.prepare(text),
  });
  const plain: PlainSql = {
    async $queryRaw(strings, ...given) {
      const { sql, values } = Prisma.sql(strings, ...given);
      return statements.memo(sql).all(values) as never;
    },
    async $executeRaw(strings, ...given) {
      const { sql, values } = Prisma.sql(strings, ...given);
      return statements.memo(sql).run(values).changes;
    },
  };
  async function transaction<Result>(work: (db: PlainSql) => Promise<Result>): Promise<Result> {
    await plain.$executeRaw`BEGIN IMMEDIATE`;
    try {
      const result = await work(plain);
      await plain.$executeRaw`COMMIT`;
      return result;
    } finally {
      if (handle.inTransaction) handle.exec("ROLLBACK");
    }
  }
  return { plain, transaction };
}
