import { readNumber, readValue } from "@/components/step-settings/text/values";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { Collection, CollectionField, CollectionRecord, RecordFilter } from "@/lib/sdk";

export const TYPE_LABELS = { string: "Text", number: "Number", boolean: "True or false", json: "JSON" };

const MAX_COLUMNS = 40;

/** A record without the fields that Runnel sets. */
export const dataOf = ({ id, createdAt, updatedAt, createdBy, ...data }: CollectionRecord): JsonObject => data;

/** The declared fields, and then any others that these records have. */
export function columnsOf({ fields, unique }: Collection, records: readonly CollectionRecord[]): string[] {
  const found = records.flatMap((record) => Object.keys(dataOf(record)).slice(0, MAX_COLUMNS));
  return [...new Set([...fields.map(({ name }) => name), ...unique, ...found])].slice(0, MAX_COLUMNS);
}

export const OPERATORS = { $eq: "is", $ne: "is not", $gt: ">", $gte: "≥", $lt: "<", $lte: "≤", $in: "is one of" };
export type Operator = keyof typeof OPERATORS;

export interface Condition {
  field: string;
  operator: Operator;
  value: Json;
}

/** What was typed, as a value of the field's type. Throws when it cannot be one. */
function readAs(type: CollectionField["type"] | undefined, text: string): Json {
  if (type === "string") return text;
  if (text === "" || text === "null") return null;
  if (type === "number") return readNumber(text) ?? null;
  if (type !== "boolean") return readValue(text);
  if (!/^(true|false)$/i.test(text)) throw new Error("Write true or false.");
  return text.toLowerCase() === "true";
}

export function readOperand(type: CollectionField["type"] | undefined, operator: Operator, text: string): Json {
  const read = (part: string) => readAs(type, part.trim());
  return operator === "$in" ? text.split(",").map(read) : read(text);
}

export function filterOf(conditions: readonly Condition[]): RecordFilter {
  const fields = new Map<string, JsonObject>();
  for (const { field, operator, value } of conditions)
    fields.set(field, { ...fields.get(field), ...(operator === "$eq" ? { $in: [value] } : { [operator]: value }) });
  return Object.fromEntries(fields);
}

const isChoice = ({ operator }: Condition) => operator === "$eq" || operator === "$in";

/** A new condition takes the place of one of the same sort on its field. */
export const withCondition = (conditions: readonly Condition[], added: Condition): Condition[] => [
  ...conditions.filter(
    (old) => old.field !== added.field || !(old.operator === added.operator || (isChoice(old) && isChoice(added))),
  ),
  added,
];
