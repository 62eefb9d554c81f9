import { copy, dates, fail, getPath, isDateTime, isMissing, isObject, namesIn, setPath, unsetPath } from "./values";
import type { Fields, Item } from "./values";

const TOKENS = /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|([\p{L}_$][\p{L}\d_$]*)(?=\s*:)|,(?=\s*[}\]])/gu;

/** JSON, also with single quotes, bare names and trailing commas. */
function parseLoosely(text: string): unknown {
  const strictly = (token: string, quoted?: string, name?: string) =>
    token === "," ? "" : (quoted ?? name) === undefined ? token : `"${name ?? quoted?.replace(/\\.|"/g, requote)}"`;
  const requote = (mark: string) => (mark === '"' ? '\\"' : mark === "\\'" ? "'" : mark);
  for (const read of [() => text, () => text.replace(TOKENS, strictly)]) {
    try {
      return JSON.parse(read());
    } catch {
      continue;
    }
  }
  return undefined;
}

const parsed = (given: unknown) => (typeof given === "string" ? parseLoosely(given) : given);
const ifSo = (given: unknown, test: (given: unknown) => boolean) => (test(given) ? given : undefined);

export function readDate(given: unknown, zone?: string) {
  if (isDateTime(given)) return given.isValid ? given : undefined;
  const DateTime = dates();
  if (given instanceof Date) return DateTime.fromJSDate(given);
  const text = String(given).trim();
  for (const read of ["fromISO", "fromHTTP", "fromRFC2822", "fromSQL"] as const) {
    const date = DateTime[read](text, { setZone: true, zone });
    if (date.isValid) return date;
  }
  return Number.isNaN(Date.parse(text)) ? undefined : DateTime.fromMillis(Date.parse(text));
}

/** Each gives `undefined` for a value that it cannot convert. */
export const CONVERSIONS = {
  string: (given: unknown) => (typeof given === "object" && !isDateTime(given) ? JSON.stringify(given) : String(given)),
  number: (given: unknown) => (typeof given === "bigint" ? given : ifSo(Number(given), (one) => !Number.isNaN(one))),
  boolean(given: unknown) {
    if (typeof given === "string" && /^(true|false)$/i.test(given)) return given.length === 4;
    return String(given).trim() === "" ? undefined : [false, true][Number(given)];
  },
  array: (given: unknown) => ifSo(parsed(given), Array.isArray),
  object: (given: unknown) => ifSo(parsed(given), isObject),
  dateTime: (given: unknown) => readDate(given),
};
export type ValueType = keyof typeof CONVERSIONS;

export const shown = (given: unknown): string =>
  (typeof given === "bigint" ? String(given) : (JSON.stringify(given) ?? "nothing")).slice(0, 100);

/** A missing value becomes `null`. With `orKeep`, one that cannot be converted stays as it is. */
const converter =
  (type: ValueType) =>
  (given: unknown, { orKeep = false } = {}) =>
    isMissing(given)
      ? null
      : (CONVERSIONS[type](given) ??
        (orKeep ? given : fail(`${shown(given)} cannot be converted to the type ${type}.`)));

export const convert = {
  string: converter("string"),
  number: converter("number"),
  boolean: converter("boolean"),
  array: converter("array"),
  object: converter("object"),
};

export const parseObject = (given: unknown) =>
  (CONVERSIONS.object(given) ?? fail(`${shown(given)} is not a JSON object.`)) as Fields;

interface Keeping {
  /** Which of the item's own fields stay. None, unless given. */
  keep?: "all" | { only: unknown } | { except: unknown };
  binary?: boolean;
  dots?: boolean;
}

/** A list of names and values sets a name twice, or in an order that an object would not keep. */
export function setFields(item: Item, fields: Fields | [string, unknown][], options: Keeping = {}): Item {
  const { keep, binary = false, dots = true } = options;
  const json: Fields = keep === "all" || (keep && "except" in keep) ? copy(item.json) : {};
  if (typeof keep === "object" && "except" in keep)
    for (const name of namesIn(keep.except)) unsetPath(json, name, dots);
  if (typeof keep === "object" && "only" in keep)
    for (const name of namesIn(keep.only))
      setPath(json, dots ? (name.split(".").at(-1) as string) : name, copy(getPath(item.json, name, dots)), dots);
  for (const [name, given] of Array.isArray(fields) ? fields : Object.entries(fields))
    setPath(json, String(name), copy(given), dots);
  return binary && item.binary ? { json, binary: item.binary } : { json };
}

export function renameFields(item: Item, names: [from: string, to: string][]): Item {
  const json = copy(item.json);
  for (const [from, to] of names) {
    const given = getPath(item.json, from);
    if (!from || !to || from === to || given === undefined) continue;
    setPath(json, to, given);
    unsetPath(json, from);
  }
  return { ...item, json };
}
