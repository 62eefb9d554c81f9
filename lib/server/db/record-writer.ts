import { setImmediate as nextTurn } from "node:timers/promises";
import type { JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { ApiError } from "@/lib/sdk";
import { factsOf, keyOf } from "./record-facts";
import { namesInWords } from "./record-data";
import type { PlainReader, PlainSql, Writer } from "./connect";
import { Prisma } from "./generated/client";
import { parseStored } from "./stored-json";

export interface RecordRow {
  id: string;
  key: string;
  createdAt: string;
  updatedAt: string;
  createdBy: string | null;
  data: JsonObject;
}

const ROWS_A_STATEMENT = 500;

/** Other requests get a turn between batches. */
export async function* inBatches<Item>(items: Item[]): AsyncGenerator<Item[]> {
  for (let at = 0; at < items.length; at += ROWS_A_STATEMENT) {
    if (at > 0) await nextTurn();
    yield items.slice(at, at + ROWS_A_STATEMENT);
  }
}

export async function selectRecords(db: PlainReader, where: Prisma.Sql): Promise<RecordRow[]> {
  const rows = await db.$queryRaw<(Omit<RecordRow, "data"> & { text: string })[]>`
    SELECT "id", "key", "createdAt", "updatedAt", "createdBy", "text" FROM "StoredRecord" WHERE ${where}`;
  return rows.map(({ text, ...row }) => ({ ...row, data: parseStored(text) }));
}

/** In no particular order. */
export async function findRecords(db: PlainReader, collectionId: string, by: "id" | "key", values: string[]) {
  const found: RecordRow[] = [];
  for await (const batch of inBatches(values)) {
    const where = Prisma.sql`"collectionId" = ${collectionId} AND ${Prisma.raw(`"${by}"`)} IN (${Prisma.join(batch)})`;
    found.push(...(await selectRecords(db, where)));
  }
  return found;
}

/** Creates the records, or replaces those whose ids exist. */
export async function putRecords(db: PlainSql, collectionId: string, records: RecordRow[]): Promise<void> {
  for await (const batch of inBatches(records)) {
    const tuples = batch.map(({ id, key, createdAt, updatedAt, createdBy, data }) => {
      const text = stringifyJson(data);
      const values = [collectionId, id, key, createdAt, updatedAt, createdBy, text.length, factsOf(data), text];
      return Prisma.sql`(${Prisma.join(values)})`;
    });
    await db.$executeRaw`
      INSERT INTO "StoredRecord" ("collectionId", "id", "key", "createdAt", "updatedAt", "createdBy", "size", "facts", "text")
      VALUES ${Prisma.join(tuples)}
      ON CONFLICT ("collectionId", "id") DO UPDATE SET "key" = excluded."key", "updatedAt" = excluded."updatedAt",
        "size" = excluded."size", "facts" = excluded."facts", "text" = excluded."text"`;
  }
}

/** Gives every record the key that other unique fields make. Throws a 409 when two would have the same. */
export async function rekeyRecords(db: Writer, collectionId: string, unique: string[]): Promise<void> {
  // An id is no record's key, so no new key can clash with an old one.
  await db.$executeRaw`UPDATE "StoredRecord" SET "key" = "id" WHERE "collectionId" = ${collectionId}`;
  const all = await db.storedRecord.findMany({ where: { collectionId }, select: { id: true } });
  const holders = new Map<string, string>();
  for await (const ids of inBatches(all.map(({ id }) => id))) {
    const records = await findRecords(db, collectionId, "id", ids);
    for (const record of records) {
      record.key = keyOf(unique, record.data, record.id);
      const other = holders.get(record.key);
      if (other) {
        const message = `The records ${other} and ${record.id} have the same ${namesInWords(unique)}. Change or delete one first.`;
        throw new ApiError(409, "CONFLICT", message);
      }
      holders.set(record.key, record.id);
    }
    await putRecords(db, collectionId, records);
  }
}
