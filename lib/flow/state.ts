// In a state, a list that has been appended to is a getter over the pieces that were added. It is put together only when
// it is read, so states are combined with `mergeState`, and never spread while a run goes on.
import { valueAt, type Json, type JsonObject } from "./json";
import { approximateBytes } from "./json-size";
import { lazy } from "./lazy";

interface Growing {
  before?: Growing;
  items: readonly Json[];
  length: number;
  bytes: number;
  /** Shared by the lists that grew from one another, of which each begins with the one before. */
  line: object;
}

const growing = new WeakMap<object, Growing>();

function growingIn(state: JsonObject, name: string): Growing | undefined {
  const get = Object.getOwnPropertyDescriptor(state, name)?.get;
  return get && growing.get(get);
}

function whole(list: Growing): readonly Json[] {
  if (!list.before) return list.items;
  const all = new Array<Json>(list.length);
  let at = list.length;
  for (let piece: Growing | undefined = list; piece; piece = piece.before)
    for (let index = piece.items.length; index > 0;) all[--at] = piece.items[--index] as Json;
  list.before = undefined;
  return (list.items = all);
}

const withGetters = new WeakSet<JsonObject>();

function withGetter(name: string, get: () => Json): JsonObject {
  const state = Object.defineProperty({}, name, { get, enumerable: true });
  withGetters.add(state);
  return state;
}

/** Later ones win. */
export function mergeState(first: JsonObject, second: JsonObject): JsonObject {
  if (!withGetters.has(first) && !withGetters.has(second)) return { ...first, ...second };
  const merged = {};
  withGetters.add(merged);
  for (const state of [first, second])
    for (const name of Object.keys(state)) {
      const field = Object.getOwnPropertyDescriptor(state, name);
      Object.defineProperty(merged, name, { ...field, configurable: true });
    }
  return merged;
}

/** The list that `name` holds, which is empty if it has no value. `undefined` if it holds something else. */
export function listIn(state: JsonObject, name: string): Pick<Growing, "bytes"> | undefined {
  const list = growingIn(state, name);
  if (list) return list;
  const value = valueAt(state, [name]) ?? [];
  return Array.isArray(value) ? { bytes: approximateBytes(value) } : undefined;
}

/** A state with only that list, made longer. */
export function appendTo(state: JsonObject, name: string, items: readonly Json[]): JsonObject {
  function begin(): Growing {
    const value = valueAt(state, [name]);
    const first = Array.isArray(value) ? value : [];
    return { items: first, length: first.length, bytes: approximateBytes(first), line: {} };
  }
  const before = growingIn(state, name) ?? begin();
  const { length, bytes, line } = before;
  const list = { before, items, line, length: length + items.length, bytes: bytes + approximateBytes(items) - 1 };
  const get = () => whole(list);
  growing.set(get, list);
  return withGetter(name, get);
}

/** What a Set state step's record leaves of `state`, where it is the only step. */
export const stateAfter = (
  state: JsonObject,
  { wrote = {}, appended = {} }: { wrote?: JsonObject; appended?: JsonObject },
) =>
  Object.entries(appended).reduce(
    (now, [name, items]) => mergeState(now, appendTo(now, name, items as Json[])),
    mergeState(state, wrote),
  );

/**
 * Follows the lists that grow from pass to pass of a loop. Each pass then records only their lengths, and the loop the
 * lists. One that is set anew on the way is recorded whole from then on.
 */
export function followLists() {
  const latest = new Map<string, Growing>();
  return {
    lengthsIn(state: JsonObject): Record<string, number> | undefined {
      const lengths = Object.keys(state).flatMap((name) => {
        const list = growingIn(state, name);
        if (!list || list.line !== (latest.get(name) ?? list).line) return [];
        latest.set(name, list);
        return [[name, list.length] as const];
      });
      return lengths.length > 0 ? Object.fromEntries(lengths) : undefined;
    },
    lists: (): JsonObject | undefined =>
      latest.size > 0 ? Object.fromEntries([...latest].map(([name, list]) => [name, whole(list)])) : undefined,
  };
}

export const withoutLists = (state: JsonObject, lengths: Record<string, number> = {}): JsonObject =>
  Object.fromEntries(
    Object.keys(state).flatMap((name) => (Object.hasOwn(lengths, name) ? [] : [[name, state[name] as Json]])),
  );

/** Undoes `withoutLists`, given the lists of the loop's record. */
export function withLists(state: JsonObject, lengths: Record<string, number> = {}, lists: JsonObject = {}): JsonObject {
  const starts = Object.entries(lengths).map(([name, length]) => {
    const list = valueAt(lists, [name]);
    return withGetter(
      name,
      lazy(() => (Array.isArray(list) ? list.slice(0, length) : null)),
    );
  });
  return starts.reduce(mergeState, state);
}
