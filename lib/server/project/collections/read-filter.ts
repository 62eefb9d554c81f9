import { isJsonObject, type Json } from "@/lib/flow/json";
import { ApiError } from "@/lib/sdk";
import type { Comparison } from "../../db/record-condition";
import { ORDERED_LENGTH } from "../../db/record-facts";

const MAX_FIELDS = 100;
const MAX_VALUES = 10_000;

const TESTS = { $gt: ">", $gte: ">=", $lt: "<", $lte: "<=", $ne: "not in", $in: "in", $nin: "not in" } as const;

/** One test of a filter, as it was written. A comparison has one value. */
export interface Demand {
  field: string;
  test: Comparison | "in" | "not in";
  values: readonly Json[];
}

export const isComparison = (test: Demand["test"]): test is Comparison => test !== "in" && test !== "not in";

export function refuseFilter(message: string): never {
  throw new ApiError(400, "BAD_REQUEST", `The filter is not valid: ${message}.`);
}

const isOperator = (key: string): key is keyof typeof TESTS => Object.hasOwn(TESTS, key);

const holdsOperator = (value: Json): boolean =>
  typeof value === "object" &&
  value !== null &&
  Object.entries(value).some(([key, item]) => isOperator(key) || holdsOperator(item));

function demandFor(field: string, operator: string, value: Json): Demand {
  if (!isOperator(operator)) refuseFilter(`"${operator}" on "${field}" is none of ${Object.keys(TESTS).join(", ")}`);
  const test = TESTS[operator];
  if (operator === "$in" || operator === "$nin")
    return Array.isArray(value)
      ? { field, test, values: value }
      : refuseFilter(`${operator} on "${field}" needs an array`);
  if (isComparison(test) && (typeof value === "object" || typeof value === "boolean"))
    refuseFilter(`${operator} on "${field}" needs a number or text`);
  if (isComparison(test) && typeof value === "string" && value.length >= ORDERED_LENGTH - 1)
    refuseFilter(`${operator} on "${field}" takes text of up to ${ORDERED_LENGTH - 2} characters`);
  return { field, test, values: [value] };
}

/** Throws a 400 that names the fault. */
export function readFilter(filter: Json | undefined): Demand[] {
  if (filter === undefined || filter === null) return [];
  if (!isJsonObject(filter)) refuseFilter('it must be an object, such as {"status": "open"}');
  if (Object.keys(filter).length > MAX_FIELDS) refuseFilter(`it has more than ${MAX_FIELDS} fields`);
  const demands = Object.entries(filter).flatMap(([field, wanted]): Demand[] => {
    if (/^\$(and|or|not|nor|where|expr|text)$/.test(field) || isOperator(field))
      refuseFilter(`${field} is no field. A filter names fields, and all of them must match`);
    if (!isJsonObject(wanted) || !Object.keys(wanted).some((key) => key.startsWith("$")))
      return [{ field, test: "in", values: [wanted] }];
    return Object.entries(wanted).map(([operator, value]) => demandFor(field, operator, value));
  });
  if (demands.reduce((sum, { test, values }) => sum + (isComparison(test) ? 0 : values.length), 0) > MAX_VALUES)
    refuseFilter(`it lists more than ${MAX_VALUES} values`);
  const nested = demands.find(({ values }) => values.some(holdsOperator));
  if (nested) refuseFilter(`an operator cannot reach inside "${nested.field}", whose value is compared whole`);
  return demands;
}
