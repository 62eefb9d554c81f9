import { readNumber, readValue } from "@/components/step-settings/text/values";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { Collection, CollectionField, CollectionRecord, RecordFilter } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";

export const TYPE_LABELS = { string: "Text", number: "Number", boolean: "True or false", json: "JSON" };

/** A record without the fields that Runnel sets. */
export const dataOf = ({ id, createdAt, updatedAt, createdBy, ...data }: CollectionRecord): JsonObject => data;

/** The declared fields, and then any others that these records have. */
export function columnsOf({ fields, unique }: Collection, records: readonly CollectionRecord[]): string[] {
  const found = records.flatMap((record) => Object.keys(dataOf(record)));
  return [...new Set([...fields.map(({ name }) => name), ...unique, ...found])];
}

export const OPERATORS = {
  $eq: "is",
  $ne: "is not",
  $gt: ">",
  $gte: "≥",
  $lt: "<",
  $lte: "≤",
  $in: "is one of",
  empty: "is empty",
  filled: "is not empty",
};
export type Operator = keyof typeof OPERATORS;

export const takesValue = (operator: Operator): boolean => operator !== "empty" && operator !== "filled";

export interface Condition {
  field: string;
  operator: Operator;
  value: Json;
}

/** What was typed, as a value of the field's type. Throws when it cannot be one. */
function readAs(type: CollectionField["type"] | undefined, text: string): Json {
  if (type === "string") return text;
  if (text === "null") return null;
  if (type === "number") return readNumber(text) ?? null;
  if (type !== "boolean") return readValue(text);
  if (!/^(true|false)$/i.test(text)) throw new Error("Write true or false.");
  return text.toLowerCase() === "true";
}

/** The ways in which a field of this type can be empty. `null` stands for a missing field too. */
function emptyValues(field: string, type: CollectionField["type"] | undefined): Json[] {
  if (SYSTEM_FIELDS.some((own) => own === field)) return [null];
  if (type === "string") return [null, ""];
  return type === "number" || type === "boolean" ? [null] : [null, "", [], {}];
}

/** "Is" and "is not" with nothing typed ask whether the field is empty. Throws when the text cannot be used. */
export function readCondition(
  field: string,
  type: CollectionField["type"] | undefined,
  operator: Operator,
  text: string,
): Condition {
  const read = (part: string) => readAs(type, part.trim());
  if (takesValue(operator) && text.trim()) {
    const value =
      operator === "$in"
        ? text
            .split(",")
            .filter((part) => part.trim())
            .map(read)
        : read(text);
    return { field, operator, value };
  }
  if (operator === "$eq" || operator === "empty") return { field, operator: "empty", value: emptyValues(field, type) };
  if (operator === "$ne" || operator === "filled")
    return { field, operator: "filled", value: emptyValues(field, type) };
  throw new Error("Write a value.");
}

function testOf({ operator, value }: Condition): JsonObject {
  if (operator === "$eq") return { $in: [value] };
  return { [operator === "empty" ? "$in" : operator === "filled" ? "$nin" : operator]: value };
}

export function filterOf(conditions: readonly Condition[]): RecordFilter {
  const fields = new Map<string, JsonObject>();
  for (const condition of conditions)
    fields.set(condition.field, { ...fields.get(condition.field), ...testOf(condition) });
  return Object.fromEntries(fields);
}

const isChoice = ({ operator }: Condition) => operator === "$eq" || operator === "$in" || operator === "empty";

/** A new condition takes the place of one of the same sort on its field. */
export const withCondition = (conditions: readonly Condition[], added: Condition): Condition[] => [
  ...conditions.filter(
    (old) => old.field !== added.field || !(old.operator === added.operator || (isChoice(old) && isChoice(added))),
  ),
  added,
];
