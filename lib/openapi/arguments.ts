import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { mustBeGiven, type Operation, type OperationSummary } from "./operation";
import { searchOperations } from "./search";

export interface Arguments {
  params: JsonObject;
  body?: Json;
}

const listed = (names: string[]) => `${names.slice(0, 20).join(", ")}${names.length > 20 ? " and more" : ""}`;

export function unknownOperationMessage(connection: string, id: string, operations: OperationSummary[]): string {
  if (operations.length === 0)
    return `The connection "${connection}" has no operations. Give it an OpenAPI document, in Settings.`;
  const near = operations.length <= 10 ? operations : searchOperations(operations, id.slice(0, 200)).slice(0, 3);
  const advice = near.length > 0 ? ` It has ${listed(near.map((one) => one.id))}.` : "";
  return `The connection "${connection}" has no operation "${id.slice(0, 200)}".${advice}`;
}

/** An adapter reads only the fields that it knows. */
function adapterFault({ id, adapter, body }: Operation, given: Json | undefined = {}): string | undefined {
  if (!adapter || !body || !isJsonObject(given)) return undefined;
  const { properties = {}, required = [] } = body.schema;
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(properties, name));
  if (unknown !== undefined) return `${id} has no field "${unknown}". It has ${listed(Object.keys(properties))}.`;
  const missing = required.filter((name) => (given[name] ?? null) === null);
  return missing.length > 0 ? `${id} needs a value for ${listed(missing)}.` : undefined;
}

/** What would make the request other than the one that was meant. The values themselves are for the API to judge. */
export function argumentFaults(operation: Operation, given: Arguments) {
  const { id, parameters, body } = operation;
  const keys = parameters.map(({ key }) => key);
  const known = new Set(keys);
  const unknown = Object.keys(given.params).find((key) => !known.has(key));
  const isAbsent = (key: string) => (valueAt(given.params, [key]) ?? null) === null;
  const missing = parameters.filter((one) => mustBeGiven(one) && isAbsent(one.key)).map(({ key }) => key);
  const has = keys.length > 0 ? `It has ${listed(keys)}.` : "It has none.";
  const isOfBody = unknown !== undefined && Object.hasOwn(body?.schema.properties ?? {}, unknown);
  const isEmpty = given.body === undefined || (isJsonObject(given.body) && Object.keys(given.body).length === 0);
  const faults = [
    [
      "params",
      unknown !== undefined &&
        `${id} has no parameter "${unknown}". ${isOfBody ? "That is a field of its body." : has}`,
    ],
    ["params", missing.length > 0 && `${id} needs a value for ${listed(missing)}.`],
    ["body", !body && !isEmpty && given.body !== null && `${id} takes no body.`],
    ["body", adapterFault(operation, given.body ?? undefined)],
  ] as const;
  return faults.flatMap(([field, message]) => (message ? { field, message } : []));
}
