// Each flow's `store`. An absent key and `null` are one thing.
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { ApiError, type Page, type StoredValue } from "@/lib/sdk";
import type { Driver, PlainReader, PlainSql } from "./connect";
import { pageOf } from "./page";
import { addReceipt, type Receipt } from "./receipts";
import { parseStored } from "./stored-json";

const MAX_VALUE_BYTES = MEGABYTE;
const MAX_STORE_BYTES = 64 * MEGABYTE;
/** What a row costs beside its key and value. */
const ROW_BYTES = 64;

/** What a change makes of a key's value, and what it tells its caller. With no `value` the key stays as it is. */
export type Decide = (old: Json) => { value?: Json; answer: Json };

export function checkedText(key: string, value: Json): string {
  const text = stringifyJson(value);
  if (Buffer.byteLength(text) <= MAX_VALUE_BYTES) return text;
  const message = `The value of "${key}" is larger than the store's limit of ${formatBytes(MAX_VALUE_BYTES)}.`;
  throw new ApiError(413, "TOO_LARGE", message);
}

/** Holds off the flow's other writers until the commit. Gives the store's size. */
export async function lockStore(db: PlainSql, flowId: string): Promise<number> {
  const [store] = await db.$queryRaw<{ bytes: number | bigint }[]>`
    INSERT INTO "Store" ("flowId", "bytes") VALUES (${flowId}, 0)
    ON CONFLICT ("flowId") DO UPDATE SET "bytes" = "Store"."bytes" RETURNING "bytes"`;
  return Number(store?.bytes);
}

async function read(db: PlainReader, flowId: string, key: string): Promise<{ value: Json; bytes: number }> {
  const [row] = await db.$queryRaw<{ text: string; bytes: number | bigint }[]>`
    SELECT "text", "bytes" FROM "StoredValue" WHERE "flowId" = ${flowId} AND "key" = ${key}`;
  return row ? { value: parseStored(row.text), bytes: Number(row.bytes) } : { value: null, bytes: 0 };
}

/** Gives the size of the new row. */
async function put(db: PlainSql, flowId: string, key: string, value: Json): Promise<number> {
  if (value === null) {
    await db.$executeRaw`DELETE FROM "StoredValue" WHERE "flowId" = ${flowId} AND "key" = ${key}`;
    return 0;
  }
  const text = checkedText(key, value);
  const bytes = ROW_BYTES + Buffer.byteLength(key) + Buffer.byteLength(text);
  await db.$executeRaw`INSERT INTO "StoredValue" ("flowId", "key", "bytes", "text")
    VALUES (${flowId}, ${key}, ${bytes}, ${text})
    ON CONFLICT ("flowId", "key") DO UPDATE SET "bytes" = excluded."bytes", "text" = excluded."text"`;
  return bytes;
}

export const createValueStore = ({ prisma, plain, write }: Driver) => ({
  get: async (flowId: string, key: string): Promise<Json> => (await read(plain.reader, flowId, key)).value,

  /** Writers of one store take turns, on every machine. The change may lag until `flush`. */
  change: (flowId: string, key: string, decide: Decide, receiptFor?: (answer: Json) => Receipt | undefined) =>
    plain.transaction(
      async (db) => {
        const bytes = await lockStore(db, flowId);
        const old = await read(db, flowId, key);
        const { value, answer } = decide(old.value);
        const growth = value === undefined ? 0 : (await put(db, flowId, key, value)) - old.bytes;
        const total = bytes + growth;
        if (total > MAX_STORE_BYTES) {
          const message = `This flow's store is full, at ${formatBytes(MAX_STORE_BYTES)}. Delete keys, or use a collection.`;
          throw new ApiError(413, "TOO_LARGE", message);
        }
        if (growth !== 0) await db.$executeRaw`UPDATE "Store" SET "bytes" = ${total} WHERE "flowId" = ${flowId}`;
        await addReceipt(db, receiptFor?.(answer));
        return answer;
      },
      { mayLag: true },
    ),

  /** Resolves when every change so far is on disk. */
  flush: () => write(async () => {}),

  /** In the order of keys. A page ends early where its values are large. */
  async list(flowId: string, query: { prefix?: string; limit: number; cursor?: string }): Promise<Page<StoredValue>> {
    const { prefix = "", limit, cursor } = query;
    const where = { flowId, key: { gt: cursor, gte: prefix, lt: `${prefix}\u{10FFFF}` } };
    const orderBy = { key: "asc" } as const;
    const sizes = await prisma.storedValue.findMany({ where, orderBy, select: { bytes: true }, take: limit });
    let total = 0;
    const count = sizes.filter(({ bytes }) => (total += bytes) <= 4 * MAX_VALUE_BYTES).length;
    const rows = await prisma.storedValue.findMany({ where, orderBy, take: count + 1 });
    const values = rows.map(({ key, text }) => ({ key, value: parseStored<Json>(text) }));
    return pageOf(values, count, ({ key }) => key);
  },
});
