import { formatPath, type Path } from "./json";

/** What JSON has no form for, in words. */
export function lossOf(value: unknown): string | undefined {
  if (value === undefined || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag === "Date") return Number.isNaN(Number(value)) ? "an invalid Date" : undefined;
  if (tag === "Promise") return "a Promise that was not awaited";
  return tag === "RegExp" ? "a regular expression" : undefined;
}

/** Deeper than this, the value is left to the code that writes it as JSON, which knows a cycle. */
const MAX_DEPTH = 32;

/** Throws for a value in a collection's filter that JSON would drop or turn into `null`, and so match other records. */
export function checkFilter(filter: unknown, path: Path = []): void {
  if (path.length === 0 && filter === undefined) return;
  const loss = lossOf(filter);
  if (loss) {
    const advice = filter === undefined ? "To match a missing field, use null." : "A filter holds only JSON values.";
    throw new TypeError(`${formatPath(["filter", ...path])} is ${loss}. ${advice}`);
  }
  if (typeof filter !== "object" || filter === null || path.length > MAX_DEPTH || "toJSON" in filter) return;
  const entries = Array.isArray(filter) || filter instanceof Set ? [...filter].entries() : Object.entries(filter);
  for (const [name, value] of filter instanceof Map ? filter : entries) checkFilter(value, [...path, name]);
}
