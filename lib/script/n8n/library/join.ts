// The ways in which a Merge node joins its inputs.
import { copy, fail, fingerprint, getPath, isBlank, isMissing, isObject, pairedWith } from "./values";
import type { Fields, Item } from "./values";

interface Clash {
  /** The input whose value wins, from 1. The last, unless given. */
  prefer?: number;
  /** Keeps every value, with its input's number after its name. */
  suffix?: boolean;
  shallow?: boolean;
  /** An empty value loses. */
  skipEmpty?: boolean;
}

function mergeInto(target: Fields, source: Fields, clash: Clash): Fields {
  for (const [name, given] of Object.entries(source)) {
    const held = Object.hasOwn(target, name) ? target[name] : undefined;
    if (name === "__proto__" || (clash.skipEmpty && isBlank(given) && held !== undefined)) continue;
    const areAlike = (isObject(held) && isObject(given)) || (Array.isArray(held) && Array.isArray(given));
    target[name] = areAlike && !clash.shallow ? mergeInto(held as Fields, given as Fields, clash) : copy(given);
  }
  return target;
}

const suffixed = (item: Item, input: number): Item => ({
  ...item,
  json: Object.fromEntries(Object.entries(item.json).map(([name, given]) => [`${name}_${input}`, given])),
});

/** One item of each input, where it has one. */
function joined(row: (Item | undefined)[], clash: Clash): Item {
  const named = row.map((item, at) => (item && clash.suffix ? suffixed(item, at + 1) : item));
  const winner = (clash.prefer ?? row.length) - 1;
  const items = [...named.filter((_, at) => at !== winner), named[winner]].filter((item) => item !== undefined);
  const binary = Object.assign({}, ...items.map((item) => item.binary)) as Fields;
  return {
    json: items.reduce((json, item) => mergeInto(json, item.json, clash), {}),
    binary: Object.keys(binary).length > 0 ? binary : undefined,
    pairedItem: pairedWith(items),
  };
}

/** `count` says which input decides how many there are: the shortest, unless given. */
export function joinByPosition(inputs: Item[][], options: Clash & { count?: "longest" | "first" } = {}): Item[] {
  const lengths = inputs.map(({ length }) => length);
  const length = options.count === "first" ? lengths[0] : Math[options.count ? "max" : "min"](...lengths);
  return Array.from({ length: length ?? 0 }, (_, at) =>
    joined(
      inputs.map((input) => input[at]),
      options,
    ),
  );
}

export const joinAll = (first: Item[], second: Item[], clash: Clash = {}): Item[] =>
  first.flatMap((a) => second.map((b) => joined([a, b], clash)));

const isNothing = (given: unknown) => isBlank(given) || (Array.isArray(given) && given.length === 0);

function isRoughly(a: unknown, b: unknown): boolean {
  if (typeof a === typeof b && a !== null && b !== null) return fingerprint(a) === fingerprint(b);
  const either = (test: (one: unknown, other: unknown) => boolean) => test(a, b) || test(b, a);
  return (
    (isNothing(a) && isNothing(b)) ||
    either((one, other) => one === null && String(other) === "0") ||
    either((one, other) => typeof one === "number" && String(one) === other) ||
    either((one, other) => typeof one === "object" && JSON.stringify(one) === other) ||
    either(
      (one, other) => typeof one === "boolean" && [`${one}`, `${Number(one)}`].includes(String(other).toLowerCase()),
    )
  );
}

interface Matching extends Clash {
  keep?: "matches" | "nonMatches" | "everything" | "first" | "second";
  /** Whose items are given, from 1. Both, unless given. */
  from?: number;
  firstMatchOnly?: boolean;
  /** Lets "3" match 3. */
  fuzzy?: boolean;
  dots?: boolean;
}

export function joinByFields(
  first: Item[],
  second: Item[],
  fields: [string, string][],
  options: Matching = {},
): Item[] {
  const { keep = "matches", from, firstMatchOnly, fuzzy, dots = true, suffix } = options;
  const keysOf = ({ json }: Item, side: 0 | 1) => fields.map((pair) => getPath(json, pair[side], dots));
  const index = new Map<string, Item[]>();
  for (const item of second) {
    const key = keysOf(item, 1).map(fingerprint).join();
    if (!index.get(key)?.push(item)) index.set(key, [item]);
  }
  function matchesOf(item: Item): Item[] {
    const keys = keysOf(item, 0);
    if (keys.includes(undefined)) return [];
    const found = fuzzy
      ? second.filter((other) => keysOf(other, 1).every((key, at) => isRoughly(keys[at], key)))
      : (index.get(keys.map(fingerprint).join()) ?? []);
    return firstMatchOnly ? found.slice(0, 1) : found;
  }
  const rows = first.map((item) => ({ item, matches: matchesOf(item) }));
  const used = new Set(rows.flatMap(({ matches }) => matches));
  const left = [
    rows.filter(({ matches }) => matches.length === 0).map(({ item }) => item),
    second.filter((item) => !used.has(item)),
  ];
  const isOneSided = first.length === 0 || second.length === 0;

  if (keep === "nonMatches") {
    if (from) return left[from - 1] ?? [];
    const marked = (item: Item, at: number) => ({ ...item, json: { ...item.json, _source: `input${at + 1}` } });
    return left.flatMap((items, at) => (isOneSided ? items : items.map((item) => marked(item, at))));
  }
  if (keep === "matches" && from === 1) return rows.filter(({ matches }) => matches.length > 0).map(({ item }) => item);
  if (keep === "matches" && from === 2) return second.filter((item) => used.has(item));
  const clash = { ...options, prefer: options.prefer ?? (keep === "second" ? 1 : 2) };
  const matched = rows.flatMap(({ item, matches }) => matches.map((match) => joined([item, match], clash)));
  const unmatched = left.flatMap((items, at) => {
    if (keep !== "everything" && keep !== ["first", "second"][at]) return [];
    return suffix && !isOneSided ? items.map((item) => suffixed(item, at + 1)) : items;
  });
  return [...matched, ...unmatched];
}

/** The first version of Merge, which compares keys as text and gives only the first input's items. */
export function matchByKey(
  first: Item[],
  second: Item[],
  [firstField, secondField]: [string, string],
  way: "keep" | "remove" | "always" | "blank" | "undefined",
): Item[] {
  const keyOf = ({ json }: Item, field: string) => {
    const key = getPath(json, field);
    return ["string", "number"].includes(typeof key) ? String(key) : undefined;
  };
  const index = new Map(second.map((item) => [keyOf(item, secondField), item]));
  index.delete(undefined);
  return first.flatMap((item) => {
    const match = index.get(keyOf(item, firstField));
    if (way === "keep" || way === "remove") return Boolean(match) === (way === "keep") ? item : [];
    if (!match) return item;
    const isFree = (held: unknown) =>
      way === "always" || (way === "blank" ? isBlank(held) : isMissing(held) && held !== null);
    const taken = Object.entries(match.json).filter(([name]) => isFree(item.json[name]));
    const binary = (item.binary ?? match.binary) && { ...item.binary, ...match.binary };
    return { json: { ...item.json, ...Object.fromEntries(taken) }, binary, pairedItem: pairedWith([item, match]) };
  });
}

/** Several edges lead to one input of a Merge. */
export function onlyOne(...lists: Item[][]): Item[] {
  const [only = [], other] = lists.filter(({ length }) => length > 0);
  return other ? fail("Items reached one input of this Merge by two edges at once. Join those first.") : only;
}
