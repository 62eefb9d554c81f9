// A file's rows as a collection's records. Every row is checked before any is stored.
import { readNumber, readValue, typeName } from "@/components/step-settings/text/values";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import type { Collection, CollectionField } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";
import { markOf, readMarked, type Mark, type Marks } from "./decimal-mark";

type FieldType = CollectionField["type"];

const TYPES: Record<string, FieldType> = { text: "string", number: "number", boolean: "boolean" };

/** A field that is not declared keeps the type that it has in the records that are there. */
function typeOf(name: string, { fields }: Collection, existing: readonly JsonObject[]): FieldType | undefined {
  const values = existing.map((record) => valueAt(record, [name]) ?? null).filter((value) => value !== null);
  const [seen, ...others] = new Set(values.map((value) => TYPES[typeName(value)] ?? "json"));
  return fields.find((field) => field.name === name)?.type ?? (others.length === 0 ? seen : undefined);
}

function convert(value: Json, type: FieldType | undefined, mark: Mark): Json {
  if (value === null || type === undefined) return value;
  if (type === "string") return jsonToText(value);
  if (value === "") return null;
  if (type === "json") return typeof value === "string" ? readValue(value) : value;
  const text = jsonToText(value).trim();
  if (type === "number") return typeof value === "string" ? readMarked(text, mark) : (readNumber(text) ?? null);
  if (!/^(true|false|yes|no|1|0)$/i.test(text)) throw new Error("Write true or false.");
  return /^[ty1]/i.test(text);
}

/** Throws for the first row that does not fit. `notes` say what happens to columns that cannot keep their names. */
export function toRecords(rows: Json, collection: Collection, existing: readonly JsonObject[], marks: Marks = {}) {
  if (!Array.isArray(rows) || !rows.every(isJsonObject))
    throw new Error("The file is not a table or a list of objects.");
  const names = [...new Set(rows.flatMap(Object.keys))];
  const reserved = names.filter((name) => SYSTEM_FIELDS.some((own) => own === name));
  const isExport =
    reserved.length === SYSTEM_FIELDS.length && rows.every(({ id }) => /^([\da-f-]{36})?$/.test(`${id ?? ""}`));
  const free = (name: string): string => (names.includes(name) ? free(`source_${name}`) : name);
  const declared = [...collection.fields.map(({ name }) => name), ...collection.unique];
  const columns = names.flatMap((from) => {
    if (isExport && reserved.includes(from)) return [];
    const alike = declared.find((name) => !names.includes(name) && name.toLowerCase() === from.toLowerCase());
    const to = reserved.includes(from) ? free(from) : (alike ?? from);
    const type = typeOf(to, collection, existing);
    const texts =
      type === "number" ? rows.map((row) => valueAt(row, [from])).filter((one) => typeof one === "string") : [];
    return { from, to, type, mark: markOf(from, texts, isExport ? { chosen: "." } : marks) };
  });
  const needed = [
    ...collection.unique,
    ...collection.fields.filter(({ required }) => required).map(({ name }) => name),
  ];
  const keys = new Map<string, number>();

  const records = rows.map((row: JsonObject, at) => {
    const where = `Row ${at + 1} below the header`;
    const record: JsonObject = Object.fromEntries(
      columns.flatMap(({ from, to, type, mark }) => {
        const value = valueAt(row, [from]);
        if (value === undefined) return [];
        // An exported CSV has an apostrophe before text that a spreadsheet would run.
        const plain = isExport && typeof value === "string" ? value.replace(/^'(?=\s*[=+\-@])/, "") : value;
        try {
          return [[to, convert(plain, type, mark)]];
        } catch (error) {
          throw new Error(`${where} has ${stringifyJson(value).slice(0, 60)} in ${from}. ${messageOf(error)}`, {
            cause: error,
          });
        }
      }),
    );
    const lacking = needed.find((name) => (valueAt(record, [name]) ?? "") === "");
    if (lacking) throw new Error(`${where} has no ${lacking}, which every record needs.`);
    const key = stringifyJson(collection.unique.map((name) => valueAt(record, [name])));
    if (collection.unique.length > 0 && keys.has(key))
      throw new Error(`${where} has the same ${collection.unique.join(" and ")} as row ${keys.get(key)}.`);
    keys.set(key, at + 1);
    return record;
  });
  const renamed = columns.filter(({ from, to }) => from !== to).map(({ from, to }) => `${from} becomes ${to}.`);
  return {
    records,
    notes: [...(isExport ? [`${reserved.join(", ")} are left out, since Runnel sets them.`] : []), ...renamed],
  };
}
