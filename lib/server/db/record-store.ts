import { formatBytes } from "@/lib/flow/limits";
import { ApiError, type Page } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";
import { between, type Condition } from "./record-condition";
import { absenceOf, type Resource, type SettingsByKind } from "./resource";
import type { Driver } from "./connect";
import { Prisma } from "./generated/client";
import { pageOf } from "./page";
import { conditionSql, factColumn, looksLikeTime, oneOf, shortcutFor, timeForm } from "./record-query";
import { addReceipt, type Receipt } from "./receipts";
import { toHex } from "./record-facts";
import { findRecords, putRecords, selectRecords, type RecordRow } from "./record-writer";
import { parseStored } from "./stored-json";

const { sql, raw, join } = Prisma;

type Collection = Resource<"collection">;
type Place = { id: string; key: string; size: number | bigint };

type Order = { field: string; direction: "ASC" | "DESC" };

export interface RecordPage {
  limit: number;
  offset: number;
  cursor?: string;
  sort?: string;
  maxBytes: number;
}

/** A collection that nobody else is writing to. */
export interface HeldCollection {
  /** As they are now, which may be newer than the catalog's. */
  settings: SettingsByKind["collection"];
  find(by: "id" | "key", values: string[]): Promise<RecordRow[]>;
  put(records: RecordRow[]): Promise<void>;
  delete(id: string): Promise<unknown>;
  matches(id: string, conditions: Condition[]): Promise<boolean>;
  addReceipt(receipt: Receipt | undefined): Promise<void>;
}

/** Up to this many matches are found by their keys and then sorted. More are met soon enough in the page's own order. */
const FEW_MATCHES = 1000;

/** Opens the cursor of a page in the order of moments, so that the next page is in that order too. */
const BY_MOMENT = "t";

const OFFSET = /^\d{1,15}$/;

function checked(cursor: string, form: RegExp): string {
  if (form.test(cursor)) return cursor;
  throw new ApiError(400, "BAD_REQUEST", "The cursor is not one that a page in this order gave.");
}

function indexedOrderOf(field: string, [firstUnique]: string[]): "id" | "key" | undefined {
  if (field === "id" || field === "createdAt") return "id";
  return field === firstUnique ? "key" : undefined;
}

export function createRecordStore({ prisma, transaction, plain, dialect }: Driver) {
  /** The column as an expression, which the database does not look up in an index. */
  const unindexed = (column: string) => raw(dialect === "sqlite" ? `+"${column}"` : `("${column}" || '')`);

  async function countUpTo(limit: number, where: Prisma.Sql): Promise<number> {
    const [row] = await prisma.$queryRaw<{ count: bigint }[]>`
      SELECT COUNT(*) AS "count" FROM (SELECT 1 FROM "StoredRecord" WHERE ${where} LIMIT ${raw(`${limit}`)}) AS "some"`;
    return Number(row?.count);
  }

  const demandsOf = ({ id }: Collection, conditions: Condition[], first: Prisma.Sql[]) =>
    join([sql`"collectionId" = ${id}`, ...first, ...conditions.map((one) => conditionSql(dialect, one))], " AND ");

  /** PostgreSQL expects few records to meet a filter, and would read them all and sort them, unless told not to. */
  function placesBy(query: Prisma.Sql, walksOrder: boolean): Promise<Place[]> {
    if (dialect === "sqlite" || !walksOrder) return prisma.$queryRaw(query);
    return transaction(async (db) => {
      await db.$executeRaw`SET LOCAL enable_sort = off`;
      return db.$queryRaw(query);
    });
  }

  /** Chooses the index, because neither database can tell how many records a range of keys holds. */
  async function planFor(collection: Collection, conditions: Condition[], order?: "id" | "key", direction = "ASC") {
    const shortcut = shortcutFor(collection.settings.unique, conditions);
    if (!shortcut) return { narrowing: [], walksOrder: true };
    const indexed = shortcut.test(raw(`"${shortcut.column}"`));
    if (shortcut.column === order) return { narrowing: [indexed], walksOrder: true };
    if (!shortcut.isRange || !order) return { narrowing: [indexed], walksOrder: false };
    if ((await countUpTo(FEW_MATCHES, demandsOf(collection, [], [indexed]))) < FEW_MATCHES)
      return { narrowing: [indexed], walksOrder: false };
    // The walk starts at the first record in the range, which an index alone can find.
    const inRange = shortcut.test(unindexed("key"));
    const start = sql`SELECT "id" FROM "StoredRecord" WHERE ${demandsOf(collection, [], [inRange])}
      ORDER BY "id" ${raw(direction)} LIMIT 1`;
    return { narrowing: [sql`"id" ${raw(direction === "ASC" ? ">=" : "<=")} (${start})`, inRange], walksOrder: true };
  }

  /** The different facts that a field has in the records that meet the conditions. */
  async function facts(
    collection: Collection,
    field: string,
    conditions: Condition[],
    limit = Number.MAX_SAFE_INTEGER,
  ) {
    const { narrowing } = await planFor(collection, conditions);
    const rows = await prisma.$queryRaw<{ fact: string }[]>`
      SELECT DISTINCT "fact" FROM (
        SELECT ${factColumn(dialect, field)} AS "fact" FROM "StoredRecord"
        WHERE ${demandsOf(collection, conditions, narrowing)} LIMIT ${raw(`${limit}`)}
      ) AS "some"`;
    return rows.map(({ fact }) => fact);
  }

  async function holdsMixedTimes(collection: Collection, conditions: Condition[], field: string): Promise<boolean> {
    if (SYSTEM_FIELDS.some((name) => name === field)) return false;
    // One look spares a field of codes, such as 00417, a reading of every record.
    if (field === collection.settings.unique[0]) {
      const [sample = ""] = await facts(collection, field, between(field, "s0", "s:"), 1);
      if (!/^s\d{4}-\d\d-/.test(sample)) return false;
    }
    const { narrowing } = await planFor(collection, conditions);
    const fact = factColumn(dialect, field);
    const forms = await prisma.$queryRaw<unknown[]>`
      SELECT DISTINCT ${timeForm(fact)} AS "form" FROM "StoredRecord"
      WHERE ${demandsOf(collection, conditions, [...narrowing, looksLikeTime(fact)])} LIMIT 2`;
    return forms.length > 1;
  }

  /** Neither database reads every form of a time, so the matches are sorted here. */
  async function placesByMoment(
    collection: Collection,
    conditions: Condition[],
    { limit, cursor, ...page }: RecordPage,
    { field, direction }: Order,
    momentOf: (fact: string) => string,
  ) {
    const offset = cursor === undefined ? page.offset : Number(checked(cursor.slice(BY_MOMENT.length), OFFSET));
    const { narrowing } = await planFor(collection, conditions);
    const rows = await prisma.$queryRaw<(Omit<Place, "key"> & { fact: string })[]>`
      SELECT "id", "size", ${factColumn(dialect, field)} AS "fact" FROM "StoredRecord"
      WHERE ${demandsOf(collection, conditions, narrowing)}`;
    const places = rows.map(({ id, size, fact }) => ({ id, size, key: `${toHex(momentOf(fact))} ${id}` }));
    places.sort((a, b) => (a.key < b.key === (direction === "ASC") ? -1 : 1));
    return pageOf(places.slice(offset, offset + limit + 1), limit, () => `${BY_MOMENT}${offset + limit}`);
  }

  /** In an order that has an index, a cursor is the last record's place in it. In any other it is an offset. */
  async function placesByFact(
    collection: Collection,
    conditions: Condition[],
    { limit, cursor, ...page }: RecordPage,
    { field, direction }: Order,
  ) {
    const order = indexedOrderOf(field, collection.settings.unique);
    if (cursor !== undefined) checked(cursor, order ? /^[\da-f-]+$/ : OFFSET);
    const offset = cursor === undefined ? page.offset : order ? 0 : Number(cursor);
    const { narrowing, walksOrder } = await planFor(collection, conditions, order, direction);
    const place = order && walksOrder ? raw(`"${order}"`) : unindexed(order ?? "id");
    const beyond = raw(direction === "ASC" ? ">" : "<");
    const after = order && cursor !== undefined ? [sql`${place} ${beyond} ${cursor}`] : [];
    const sorted = [...(order ? [] : [factColumn(dialect, field)]), place].map((by) => sql`${by} ${raw(direction)}`);
    const query = sql`
      SELECT "id", "key", "size" FROM "StoredRecord" WHERE ${demandsOf(collection, conditions, [...narrowing, ...after])}
      ORDER BY ${join(sorted)} ${raw(`LIMIT ${limit + 1} OFFSET ${offset}`)}`;
    const places = await placesBy(query, order !== undefined && walksOrder && conditions.length > 0);
    return pageOf(places, limit, (last) => (order ? last[order] : `${offset + limit}`));
  }

  return {
    find: async ({ id: collectionId }: Collection, id: string): Promise<RecordRow | undefined> =>
      (await findRecords(plain.reader, collectionId, "id", [id]))[0],

    async count(collection: Collection, conditions: Condition[]): Promise<number> {
      const { narrowing } = await planFor(collection, conditions);
      return countUpTo(Number.MAX_SAFE_INTEGER, demandsOf(collection, conditions, narrowing));
    },

    facts,

    /** `momentOf` gives what a fact sorts as, where the field holds times whose text does not sort as time does. */
    async list(
      collection: Collection,
      conditions: Condition[],
      page: RecordPage,
      momentOf: (fact: string) => string,
    ): Promise<Page<RecordRow>> {
      const { cursor, sort = "id", maxBytes } = page;
      const field = sort.replace(/^-/, "");
      const order: Order = { field, direction: field === sort ? "ASC" : "DESC" };
      const isByMoment = cursor?.startsWith(BY_MOMENT) ?? (await holdsMixedTimes(collection, conditions, field));
      const { data, nextCursor } = isByMoment
        ? await placesByMoment(collection, conditions, page, order, momentOf)
        : await placesByFact(collection, conditions, page, order);
      if (data.reduce((sum, { size }) => sum + Number(size), 0) > maxBytes) {
        const message = `These records are larger than the limit of ${formatBytes(maxBytes)}. Ask for fewer at a time.`;
        throw new ApiError(413, "TOO_LARGE", message);
      }
      // One statement, so that the page shows all of another's write or none, and no record that has ceased to match.
      const chosen = oneOf(
        raw('"id"'),
        data.map(({ id }) => id),
      );
      const rows = await selectRecords(prisma, demandsOf(collection, conditions, [chosen]));
      const byId = new Map(rows.map((row) => [row.id, row]));
      return { data: data.flatMap(({ id }) => byId.get(id) ?? []), nextCursor };
    },

    /** All of `work` or none of it is stored. Writers of one collection take turns, on every machine. */
    change: <Result>(collection: Collection, work: (held: HeldCollection) => Promise<Result>): Promise<Result> =>
      plain.transaction(async (db) => {
        const { id, name } = collection;
        const [locked] = await db.$queryRaw<{ text: string }[]>`
          UPDATE "Resource" SET "revision" = "revision" WHERE "id" = ${id} RETURNING "text"`;
        if (!locked) throw new ApiError(404, "NOT_FOUND", absenceOf("collection", name));
        return work({
          settings: parseStored(locked.text),
          find: (by, values) => findRecords(db, id, by, values),
          put: (records) => putRecords(db, id, records),
          delete: (recordId) =>
            db.$executeRaw`DELETE FROM "StoredRecord" WHERE "collectionId" = ${id} AND "id" = ${recordId}`,
          matches: async (recordId, conditions) =>
            (await selectRecords(db, demandsOf(collection, conditions, [sql`"id" = ${recordId}`]))).length > 0,
          addReceipt: (receipt) => addReceipt(db, receipt),
        });
      }),
  };
}
