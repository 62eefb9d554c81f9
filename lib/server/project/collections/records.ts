import { v7 as newRecordId } from "uuid";
import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { ApiError, type CollectionRecord, type Page, type RuleAction, type UpsertResult } from "@/lib/sdk";
import type { Database, HeldCollection, RecordPage, RecordRow } from "../../db";
import { requireResource } from "../resources/find-resource";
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

/** A collection as someone may use it. The API and scripts both come through here, and every refusal is an `ApiError`. */
export async function openCollection(db: Database, who: Who, name: string) {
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

  const change = <Result>(
    action: RuleAction,
    id: string,
    work: (held: HeldCollection, old: RecordRow) => Promise<Result>,
  ) =>
    db.records.change(collection, async (held) => {
      const old = visible(id, (await held.find("id", [id]))[0]);
      assertMay(action, old);
      return work(held, old);
    });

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
      const data = { ...old.data, ...ownFieldsOf(item, old, what) };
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
      db.records.change(collection, async (held) => {
        const blank = blankRecord(new Date().toISOString());
        return store(held, blank, ownFieldsOf(given, blank, "The record"), blank.updatedAt);
      }),

    /** The fields that are not given stay, unless `replace` is set. */
    update: (id: string, given: JsonObject, { replace = false } = {}) =>
      change("update", id, (held, old) => {
        const data = { ...(!replace && old.data), ...ownFieldsOf(given, old, "The record") };
        return store(held, old, data, new Date().toISOString());
      }),

    delete: (id: string) => change("delete", id, (held) => held.delete(id).then(() => null)),

    upsert: (given: JsonObject[]) => db.records.change(collection, (held) => upsert(held, given)),
  };
}

export type OpenCollection = Awaited<ReturnType<typeof openCollection>>;
