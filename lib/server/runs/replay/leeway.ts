// What may differ without being a change.
import { formatPath, type Json, type Path } from "@/lib/flow/json";
import type { JsonChange } from "@/lib/flow/json-changes";
import type { FlowTest } from "@/lib/flow/schema";
import type { Difference } from "./differences";
import { hasShape, reshape, shapeOf } from "./shapes";

export type Allowed = Pick<FlowTest, "ignore" | "varies">;
export type Varies = NonNullable<FlowTest["varies"]>;

/** The shape of a value whose very type varies. */
const ANY = "{any}";

const partsOf = (path: Path): string[] => path.map((key, at) => formatPath(at ? ["_", key] : [key]).slice(at ? 1 : 0));

/** A path is ignored with all that is under it, but must still be there. It gives either every index or none. */
function isIgnored({ path, before, after }: JsonChange, ignored: ReadonlySet<string>): boolean {
  if (ignored.size === 0) return false;
  const exact = partsOf(before === undefined || after === undefined ? path.slice(0, -1) : path);
  return [exact, exact.map((part, at) => (typeof path[at] === "number" ? "[*]" : part))].some((parts) => {
    let prefix = "";
    return parts.some((part) => ignored.has((prefix += part)));
  });
}

const typeOf = (value: Json) => (typeof value === "bigint" ? "number" : typeof value);
const areAlike = (before: Json, after: Json) => typeOf(before) === typeOf(after) && typeof before !== "object";

function keepsShape({ before, after }: JsonChange, shape: string | undefined): boolean {
  if (shape === undefined || before === undefined || after === undefined) return false;
  return shape === ANY || (areAlike(before, after) && hasShape(String(after), shape));
}

export function createLeeway({ ignore = [], varies = {} }: Allowed) {
  const [skipped, shapes] = [new Set(ignore), new Map(Object.entries(varies))];
  return {
    ignored: [...new Set([...ignore, ...[...shapes.keys()].map((path) => path.replace(/\[\d+\]/g, "[*]"))])],
    allows: (change: JsonChange) =>
      isIgnored(change, skipped) || (shapes.size > 0 && keepsShape(change, shapes.get(formatPath(change.path)))),
  };
}

/** Adds to `known` what differs between two runs of one flow on one input: times, random ids and the like. */
export function whatVaries(found: Difference[], known: Varies = {}): Varies {
  const varies = new Map(Object.entries(known));
  for (const { changes } of found) {
    for (const change of changes) {
      const { path, before, after } = change;
      // What comes or goes is a different course of the run, and hiding that could hide anything.
      if (before === undefined || after === undefined || formatPath(path) === "error.step") continue;
      if (keepsShape(change, varies.get(formatPath(path)))) continue;
      const shape = areAlike(before, after) ? shapeOf(String(before), String(after)) : ANY;
      if (shape !== undefined) varies.set(formatPath(path), shape);
    }
  }
  return Object.fromEntries(varies);
}

/** What is left of `known` once these differences are accepted. */
export function afterAccepting(found: Difference[], known: Varies = {}): Varies {
  const varies = new Map(Object.entries(known));
  for (const { changes } of found) {
    for (const change of changes) {
      const path = formatPath(change.path);
      const old = varies.get(path);
      if (old === undefined || keepsShape(change, old)) continue;
      const shape = typeof change.after === "string" ? reshape(change.after, old) : undefined;
      if (shape === undefined) varies.delete(path);
      else varies.set(path, shape);
    }
  }
  return Object.fromEntries(varies);
}

/** Takes out the ids that come out the same twice, since one that has become fixed still has its old shape. */
export async function withoutFixedIds(known: Varies, betweenTwo: () => Promise<Difference[]>): Promise<Varies> {
  const entries = Object.entries(known);
  if (!entries.some(([, shape]) => shape.includes("{uuid}"))) return known;
  const varying = whatVaries(await betweenTwo());
  return Object.fromEntries(
    entries.filter(([path, shape]) => !shape.includes("{uuid}") || Object.hasOwn(varying, path)),
  );
}
