import { v7 as newRecordId } from "uuid";
import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { ApiError, type CollectionRecord, type Page, type RuleAction, type UpsertResult } from "@/lib/sdk";
import type { Database, HeldCollection, RecordPage, RecordRow } from "../../db";
import { requireResource } from "../resources/find-resource";
import type { Receipt } from "../../db/receipts";
import { keyOf } from "../../db/record-facts";
import { equalTo } from "../../db/record-condition";
import { assertValid, namesInWords, ownFieldsOf } from "../../db/record-data";
import { momentOf, type FindFacts } from "./filter-times";
import { assertNoPath, conditionsOf } from "./filters";
import { covers, permitOf, type Who } from "./rules";

const present = ({ id, data, createdAt, updatedAt, createdBy }: RecordRow) =>
  ({ id, ...data, createdAt, updatedAt, createdBy }) as CollectionRecord;

/** A record has no key until it is stored. */
const storedData = ({ key, data }: RecordRow) => (key === "" ? undefined : data);

function refuse(message: string): never {
  throw new ApiError(400, "BAD_REQUEST", message);
}

/** Takes part in one write, while no other writer has the collection. */
export interface Witness {
  /** These fields are about to be written to a stored record, at the time `now`. It may throw. */
  overwriting(old: RecordRow, fields: JsonObject, now: string): void;
  receiptFor(answer: Json): Receipt | undefined;
}

/** A collection as someone may use it. The API and scripts both come through here, and every refusal is an `ApiError`. */
export async function openCollection(db: Database, who: Who, name: string, witness?: Witness) {
  const collection = await requireResource(db, who.projectId, "collection", name);
  const permit = (action: RuleAction) => permitOf(collection.settings.rules, who, action);

  const forbidden = (action: RuleAction) => {
    const which = permit(action) === "none" ? "records" : "others' records";
    return new ApiError(403, "FORBIDDEN", `The role ${who.role} may not ${action} ${which} in "${collection.name}".`);
  };

  function assertMay(action: RuleAction, record: Pick<RecordRow, "createdBy">): void {
    if (!covers(permit(action), record)) throw forbidden(action);
  }

  /** A record that may not be read looks absent. */
  function visible(id: string, record: RecordRow | undefined): RecordRow {
    if (record && covers(permit("read"), record)) return record;
    throw new ApiError(404, "NOT_FOUND", `The collection "${collection.name}" has no record "${id.slice(0, 100)}".`);
  }

  async function search(filter: Json | undefined, sort = "") {
    const readable = permit("read");
    if (readable === "none") throw forbidden("read");
    const allowed = readable === "all" ? [] : [equalTo("createdBy", readable.createdBy)];
    const findFacts: FindFacts = (field, conditions, limit) =>
      db.records.facts(collection, field, [...conditions, ...allowed], limit);
    await assertNoPath(collection.settings, sort.replace(/^-/, ""), findFacts);
    return [...(await conditionsOf(filter, collection.settings, findFacts)), ...allowed];
  }

  function blankRecord(now: string): RecordRow {
    assertMay("create", { createdBy: who.userId });
    return { id: newRecordId(), key: "", data: {}, createdAt: now, updatedAt: now, createdBy: who.userId };
  }

  async function store(held: HeldCollection, old: RecordRow, data: JsonObject, updatedAt: string) {
    const { fields, unique } = held.settings;
    assertValid(fields, data, "The record", storedData(old));
    const record = { ...old, data, key: keyOf(unique, data, old.id), updatedAt };
    if (unique.length > 0 && record.key !== old.key && (await held.find("key", [record.key])).length > 0)
      throw new ApiError(
        409,
        "CONFLICT",
        `Another record in "${collection.name}" has the same ${namesInWords(unique)}.`,
      );
    await held.put([record]);
    return present(record);
  }

  const write = <Answer extends Json>(work: (held: HeldCollection) => Promise<Answer>) =>
    db.records.change(collection, async (held) => {
      const answer = await work(held);
      await held.addReceipt(witness?.receiptFor(answer));
      return answer;
    });

  async function findFor(action: RuleAction, held: HeldCollection, id: string): Promise<RecordRow> {
    const old = visible(id, (await held.find("id", [id]))[0]);
    assertMay(action, old);
    return old;
  }

  async function update(held: HeldCollection, id: string, given: JsonObject, replace = false) {
    const old = await findFor("update", held, id);
    const [fields, now] = [ownFieldsOf(given, old, "The record"), new Date().toISOString()];
    witness?.overwriting(old, fields, now);
    return store(held, old, { ...(!replace && old.data), ...fields }, now);
  }

  async function upsert(held: HeldCollection, given: JsonObject[]): Promise<UpsertResult> {
    const { fields, unique } = held.settings;
    if (unique.length === 0) refuse(`The collection "${collection.name}" has no unique fields to find records by.`);
    const items = given.map((item, at) => {
      const lacking = unique.find((field) => (valueAt(item, [field]) ?? null) === null);
      if (lacking !== undefined) refuse(`The record at index ${at} lacks the unique field "${lacking}".`);
      return { key: keyOf(unique, item, ""), item };
    });
    const existing = await held.find("key", [...new Set(items.map(({ key }) => key))]);
    for (const record of existing) for (const action of ["read", "update"] as const) assertMay(action, record);

    const updatedAt = new Date().toISOString();
    const records = new Map(existing.map((record) => [record.key, record]));
    items.forEach(({ key, item }, at) => {
      const old = records.get(key) ?? blankRecord(updatedAt);
      const what = `The record at index ${at}`;
      const own = ownFieldsOf(item, old, what);
      witness?.overwriting(old, own, updatedAt);
      const data = { ...old.data, ...own };
      assertValid(fields, data, what, storedData(old));
      records.set(key, { ...old, key, data, updatedAt });
    });
    await held.put([...records.values()]);
    return { created: records.size - existing.length, updated: existing.length };
  }

  return {
    get: async (id: string) => present(visible(id, await db.records.find(collection, id))),

    async list(filter: Json | undefined, page: RecordPage): Promise<Page<CollectionRecord>> {
      const { data, nextCursor } = await db.records.list(collection, await search(filter, page.sort), page, momentOf);
      return { data: data.map(present), nextCursor };
    },

    count: async (filter: Json | undefined) => db.records.count(collection, await search(filter)),

    create: (given: JsonObject) =>
      write(async (held) => {
        const blank = blankRecord(new Date().toISOString());
        return store(held, blank, ownFieldsOf(given, blank, "The record"), blank.updatedAt);
      }),

    /** The fields that are not given stay, unless `replace` is set. */
    update: (id: string, given: JsonObject, { replace = false } = {}) =>
      write((held) => update(held, id, given, replace)),

    /** Gives `null`, and writes nothing, unless the record exists and matches. */
    async updateIf(id: string, given: JsonObject, filter: JsonObject) {
      const conditions = await search(filter);
      return write(async (held) => ((await held.matches(id, conditions)) ? update(held, id, given) : null));
    },

    delete: (id: string) =>
      write(async (held) => {
        await findFor("delete", held, id);
        await held.delete(id);
        return null;
      }),

    upsert: (given: JsonObject[]) => write((held) => upsert(held, given)),
  };
}

export type OpenCollection = Awaited<ReturnType<typeof openCollection>>;
