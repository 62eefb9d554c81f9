import { jsonEqual, type Json } from "@/lib/flow/json";
import { ApiError, type Collection, type CollectionChanges } from "@/lib/sdk";
import { api } from "@/components/account/api";

/**
 * What both people made of `first`, by name: my changes, and theirs to everything else. Throws where both changed one
 * thing, each in their own way.
 */
export function merge<Value extends Json>(
  first: Map<string, Value>,
  mine: Map<string, Value>,
  theirs: Map<string, Value>,
) {
  const merged = new Map<string, Value>();
  for (const name of new Set([...theirs.keys(), ...mine.keys()])) {
    const [old, my, their] = [first.get(name), mine.get(name), theirs.get(name)];
    if (!jsonEqual(my, old) && !jsonEqual(their, old) && !jsonEqual(my, their))
      throw new Error(
        `Someone else has changed "${name}" since you opened this. Take back your change to it, or cancel and open this again.`,
      );
    const value = jsonEqual(my, old) ? their : my;
    if (value !== undefined) merged.set(name, value);
  }
  return merged;
}

/** Saves changes that are made from the collection as it is now, and makes them anew if someone gets in between. */
export async function changeCollection(
  id: string,
  changesTo: (now: Collection) => CollectionChanges,
): Promise<Collection> {
  const now = await api.collections.get(id);
  try {
    return await api.collections.update(id, { ...changesTo(now), revision: now.revision });
  } catch (error) {
    if (error instanceof ApiError && error.code === "STALE_REVISION") return changeCollection(id, changesTo);
    throw error;
  }
}
