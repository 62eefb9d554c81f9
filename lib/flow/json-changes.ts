import { isJsonObject, jsonEqual, valueAt, type Json, type Path } from "./json";

/** An addition has no `before`, and a removal no `after`. */
export interface JsonChange {
  path: Path;
  before?: Json;
  after?: Json;
}

/** The smallest parts that differ, found only as far as they are read. */
export function* jsonChanges(
  before: Json | undefined,
  after: Json | undefined,
  path: Path = [],
): Generator<JsonChange> {
  if (before === after) return;
  if (Array.isArray(before) && Array.isArray(after)) {
    // Leaving out the shared end makes one inserted item one change, and not a change to each item after it.
    let [endBefore, endAfter] = [before.length, after.length];
    if (endBefore !== endAfter)
      while (endBefore > 0 && endAfter > 0 && jsonEqual(before[endBefore - 1], after[endAfter - 1])) {
        endBefore--;
        endAfter--;
      }
    for (let at = 0; at < Math.max(endBefore, endAfter); at++)
      yield* jsonChanges(at < endBefore ? before[at] : undefined, at < endAfter ? after[at] : undefined, [...path, at]);
  } else if (isJsonObject(before) && isJsonObject(after)) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)]))
      yield* jsonChanges(valueAt(before, [key]), valueAt(after, [key]), [...path, key]);
  } else yield { path, before, after };
}
