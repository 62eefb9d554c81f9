import { isJsonObject, type Json } from "@/lib/flow/json";
import { ApiError } from "@/lib/sdk";
import { factOf } from "./record-facts";

const MAX_FIELDS = 100;
const MAX_VALUES = 10_000;

const COMPARISONS = { $gt: ">", $gte: ">=", $lt: "<", $lte: "<=" } as const;

/** A demand on one field's fact. */
export type Condition =
  | { field: string; test: "in"; facts: string[] }
  | { field: string; test: "<>" | (typeof COMPARISONS)[keyof typeof COMPARISONS]; fact: string };

function refuse(message: string): never {
  throw new ApiError(400, "BAD_REQUEST", `The filter is not valid: ${message}.`);
}

export const equalTo = (field: string, ...values: Json[]): Condition => ({
  field,
  test: "in",
  facts: values.map(factOf),
});

function conditionsFor(field: string, operator: string, value: Json): Condition[] {
  if (operator === "$ne") return [{ field, test: "<>", fact: factOf(value) }];
  if (operator === "$in")
    return Array.isArray(value)
      ? [{ field, test: "in", facts: value.map(factOf) }]
      : refuse(`$in on "${field}" needs an array`);
  if (!Object.hasOwn(COMPARISONS, operator))
    refuse(`"${operator}" on "${field}" is none of $gt, $gte, $lt, $lte, $ne and $in`);
  if (typeof value === "object" || typeof value === "boolean")
    refuse(`${operator} on "${field}" needs a number or text`);
  const fact = factOf(value);
  // Only values of the same type are compared.
  return [
    { field, test: COMPARISONS[operator as keyof typeof COMPARISONS], fact },
    { field, test: ">=", fact: fact.charAt(0) },
    { field, test: "<", fact: String.fromCharCode(fact.charCodeAt(0) + 1) },
  ];
}

/** Throws a 400 that names the fault. */
export function readFilter(filter: Json | undefined): Condition[] {
  if (filter === undefined || filter === null) return [];
  if (!isJsonObject(filter)) refuse('it must be an object, such as {"status": "open"}');
  if (Object.keys(filter).length > MAX_FIELDS) refuse(`it has more than ${MAX_FIELDS} fields`);
  const conditions = Object.entries(filter).flatMap(([field, wanted]) => {
    if (/^\$(and|or|not|nor)$/.test(field)) refuse(`there is no ${field}. All the fields of a filter must match`);
    if (!isJsonObject(wanted) || !Object.keys(wanted).some((key) => key.startsWith("$"))) return equalTo(field, wanted);
    return Object.entries(wanted).flatMap(([operator, value]) => conditionsFor(field, operator, value));
  });
  const values = conditions.reduce((sum, one) => sum + (one.test === "in" ? one.facts.length : 0), 0);
  if (values > MAX_VALUES) refuse(`it lists more than ${MAX_VALUES} values`);
  return conditions;
}
