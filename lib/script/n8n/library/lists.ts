import { copy, fail, fingerprint, getPath, isMissing, namesIn, pairedWith, setPath, unsetPath } from "./values";
import type { Fields, Item } from "./values";

interface Dots {
  /** Whether `a.b` names a field inside another. */
  dots?: boolean;
}

function partsOf(given: unknown): unknown[] {
  if (given === undefined) return [];
  return typeof given === "object" && given !== null ? Object.values(given) : [given];
}

export function splitOut(
  item: Item,
  fields: unknown,
  options: Dots & { into?: unknown; keep?: "all" | { only: unknown }; binary?: boolean } = {},
): Item[] {
  const { dots = true, keep, binary } = options;
  const names = namesIn(fields).map((name) => name.replace(/^\$json\./, ""));
  const into = namesIn(options.into);
  if (into.length > 0 && into.length !== names.length) fail("Give as many destinations as there are fields to split.");
  const made: Item[] = [];
  for (const [place, name] of names.entries()) {
    const isFiles = name === "$binary";
    const parts = isFiles ? Object.entries(item.binary ?? {}) : partsOf(getPath(item.json, name, dots));
    for (const [at, part] of parts.entries()) {
      const one = (made[at] ??= { json: {} });
      const isWhole = typeof part === "object" && part !== null && !keep && into.length === 0 && names.length === 1;
      if (isFiles) one.binary = Object.fromEntries([part as [string, unknown]]);
      else if (isWhole) one.json = { ...part };
      else one.json[into[place] ?? name] = part;
    }
  }
  const others = keep === "all" ? copy(item.json) : {};
  for (const name of names) unsetPath(others, name, dots);
  const chosen =
    typeof keep === "object" ? namesIn(keep.only).map((name) => [name, getPath(item.json, name, dots)]) : [];
  return made.map((one) => ({
    json: { ...others, ...one.json, ...Object.fromEntries(chosen) },
    binary: one.binary ?? (binary ? item.binary : undefined),
  }));
}

/** One item that comes from all. Files that share a name get a number after it. */
function gathered(items: Item[], json: Fields, withFiles = false): Item[] {
  const binary: Fields = {};
  for (const [name, file] of withFiles ? items.flatMap((item) => Object.entries(item.binary ?? {})) : []) {
    let free = name;
    for (let count = 1; free in binary; count++) free = `${name}_${count}`;
    binary[free] = file;
  }
  return [{ json, binary: Object.keys(binary).length > 0 ? binary : undefined, pairedItem: pairedWith(items) }];
}

export function aggregateFields(
  items: Item[],
  fields: { field: string; as?: string }[],
  options: Dots & { mergeLists?: boolean; keepMissing?: boolean; binary?: boolean } = {},
): Item[] {
  const { dots = true, mergeLists, keepMissing } = options;
  const json: Fields = {};
  const taken = new Set<string>();
  for (const { field, as } of fields) {
    if (taken.has(as || field)) fail(`The output field "${as || field}" is used more than once.`);
    taken.add(as || field);
    if (field === "") continue;
    const values = items.flatMap((item) => {
      const found = getPath(item.json, field, dots);
      if (!Array.isArray(found)) return isMissing(found) && !keepMissing ? [] : [found];
      const list = keepMissing ? found : found.filter((one) => one !== null);
      return mergeLists ? list : [list];
    });
    setPath(json, as || (dots ? (field.split(".").at(-1) as string) : field), values, dots);
  }
  return gathered(items, json, options.binary);
}

export function aggregateItems(
  items: Item[],
  into: string,
  options: { only?: unknown; except?: unknown; binary?: boolean } = {},
): Item[] {
  const [only, except] = [namesIn(options.only), namesIn(options.except)];
  const isKept = ([name]: [string, unknown]) => (only.length === 0 || only.includes(name)) && !except.includes(name);
  let list = items.map(({ json }) => json);
  if (only.length + except.length > 0)
    list = list
      .map((json) => Object.entries(json).filter(isKept))
      .filter(({ length }) => length > 0)
      .map((entries) => Object.fromEntries(entries));
  return gathered(items, { [into]: list }, options.binary);
}

/** Text is compared without its case. */
export function sortItems(items: Item[], by: { field: string; descending?: boolean }[], { dots = true }: Dots = {}) {
  for (const { field } of by)
    if (items.length > 0 && items.every(({ json }) => getPath(json, field, dots) === undefined))
      fail(`No item has the field "${field}" to sort by.`);
  const keyed = items.map((item) => ({
    item,
    keys: by
      .map(({ field }) => getPath(item.json, field, dots))
      .map((key) => (typeof key === "string" ? key.toLowerCase() : key) as string),
  }));
  keyed.sort((a, b) => {
    for (const [at, { descending }] of by.entries()) {
      const [left, right] = [a.keys[at] as string, b.keys[at] as string];
      if (left === right || (typeof left === "object" && fingerprint(left) === fingerprint(right))) continue;
      return (left < right ? -1 : 1) * (descending ? -1 : 1);
    }
    return 0;
  });
  return keyed.map(({ item }) => item);
}

/** The first of each group of equal items. */
export function distinctItems(
  items: Item[],
  options: Dots & { only?: unknown; except?: unknown; dropOthers?: boolean } = {},
): Item[] {
  const { dots = true, only, except, dropOthers } = options;
  if ("only" in options && namesIn(only).length === 0) fail("Name the fields to compare.");
  function compared({ json }: Item): Fields {
    const fields = only === undefined ? copy(json) : {};
    for (const name of namesIn(except)) unsetPath(fields, name, dots);
    for (const name of namesIn(only)) setPath(fields, name, getPath(json, name, dots), dots);
    return fields;
  }
  const seen = new Set<string>();
  return items.flatMap((item) => {
    const json = compared(item);
    const key = fingerprint(json);
    if (seen.has(key)) return [];
    seen.add(key);
    return dropOthers ? { json, pairedItem: item.pairedItem } : item;
  });
}
