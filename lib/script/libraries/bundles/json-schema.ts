import { Validator, type Schema } from "@cfworker/json-schema";

const MAX_FAULTS = 10;

/** The validator knows no BigInt, and would find a field such as `constructor` on any object. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(plain);
  return Object.setPrototypeOf(
    Object.fromEntries(Object.entries(value).map(([name, one]) => [name, plain(one)])),
    null,
  );
}

function faultOf(schema: unknown, value: unknown): string | null {
  const { errors } = new Validator(plain(schema) as Schema, "2019-09", false).validate(plain(value));
  // The others only say that something inside them is wrong.
  const causes = errors.filter(({ keyword }) => !["properties", "items", "$ref", "allOf", "false"].includes(keyword));
  const lines = (causes.length > 0 ? causes : errors).map(({ instanceLocation, error }) =>
    instanceLocation === "#" ? error : `${decodeURI(instanceLocation.slice(2))}: ${error}`,
  );
  return lines.slice(0, MAX_FAULTS).join(" ") || null;
}

export const open = () => ({ faultOf });
