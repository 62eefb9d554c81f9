// The methods that n8n's expressions add to values. Here each is a function, as in `n8n.sum(list)`.
import type { DateTime, DateTimeUnit, DurationLike, DurationUnit } from "luxon";
import { readDate } from "./fields";
import { dates, fail, fingerprint, global, isBlank, isDateTime, isMissing, isObject, type Fields } from "./values";

type Methods<Value> = Record<string, (value: Value, ...args: never[]) => unknown>;
type Bytes = { from(text: string, encoding?: string): { toString(encoding?: string): string } };
type Hashes = { createHash(name: string): { update(text: string): { digest(encoding: string): string } } };

const EMAIL = /[\w.!#$%&'*+/=?^`{|}~-]+@(?:[a-z\d-]+\.)+[a-z]{2,}/i;
const SMALL_WORDS = /^(an?d?|a[st]|but|by|en|for|i[fn]|nor|o[fnr]|per|the|to|vs?|via)$/i;
const partsOfUrl = (text: string) =>
  /^(?:[a-z]+:\/\/)?(?:[^@/\s]*@)?([^:/?#\s]+\.[^:/?#\s]+)(?::\d+)?([^?#\s]*)/i.exec(text);
const capital = (word: string) => word.replace(/\p{L}/u, (letter) => letter.toUpperCase());
const toNumber = (text: string) => (Number.isNaN(Number(text)) ? fail(`"${text}" is not a number.`) : Number(text));

function fromNumber(time: number, unit = "ms"): DateTime {
  if (unit === "excel") return dates().fromMillis((time - 25569) * 86_400_000);
  return dates().fromMillis(time * ({ ms: 1, s: 1000, us: 0.001 }[unit] ?? fail(`"${unit}" is not a unit of time.`)));
}

const TEXT: Methods<string> = {
  isEmpty: (text) => text === "",
  base64Encode: (text) => global<Bytes>("Buffer").from(text).toString("base64"),
  base64Decode: (text) => global<Bytes>("Buffer").from(text, "base64").toString(),
  hash: (text, name: string = "md5") =>
    global<(name: string) => Hashes>("require")("crypto").createHash(name).update(text).digest("hex"),
  extractEmail: (text) => EMAIL.exec(text)?.[0],
  extractUrl: (text) => /https?:\/\/[\w@:%.+~#=-]+\.[a-z\d]+\b[\w()[\]@:%+.~#?&/=-]*/i.exec(text)?.[0],
  extractDomain: (text) => partsOfUrl(text)?.[1],
  extractUrlPath: (text) => (text.includes("://") ? partsOfUrl(text)?.[2] || "/" : undefined),
  isEmail: (text) => EMAIL.exec(text)?.[0] === text,
  isUrl: (text) => /^(https?|ftp):\/\/[^\s/?#]+\S*$/i.test(text),
  isDomain: (text) => /^([a-z\d-]+\.)+[a-z]{2,}$/i.test(text),
  isNumeric: (text) => !text.includes(" ") && text !== "" && Number.isFinite(Number(text)),
  parseJson(text) {
    try {
      return JSON.parse(text);
    } catch {
      return fail(`parseJson cannot read ${text.slice(0, 100)}`);
    }
  },
  quote: (text, mark: string = '"') => mark + text.replaceAll("\\", "\\\\").replaceAll(mark, `\\${mark}`) + mark,
  removeTags: (text) => text.replace(/<[^>]*>?/g, ""),
  replaceSpecialChars: (text) => text.normalize("NFD").replace(/\p{M}/gu, ""),
  toBoolean: (text) => !/^(false|no|0)$/i.test(text) && text !== "",
  toInt: (text, radix?: number) => toNumber(String(parseInt(text.replace(/[$€£¥]/g, ""), radix))),
  toFloat: (text) => toNumber(String(parseFloat(text.replace(/[$€£¥]/g, "")))),
  toNumber,
  toDateTime(text, format?: string) {
    if (format && ["ms", "s", "us", "excel"].includes(format)) return fromNumber(Number(text), format);
    if (format) return dates().fromFormat(text, format);
    const plain = dates().fromISO(text);
    return plain.isValid ? plain : (readDate(text) ?? fail(`"${text.slice(0, 100)}" is not a date.`));
  },
  toSnakeCase: (text) =>
    text
      .toLowerCase()
      .replace(/[ -]/g, "_")
      .replace(/[!-/:-@[-^`{-~]/g, ""),
  toSentenceCase: (text) => text.toLowerCase().replace(/[^.!?]+/g, capital),
  toTitleCase: (text) =>
    text.replace(/[^\s-]+/g, (word, at: number) =>
      (at > 0 && at + word.length < text.length && SMALL_WORDS.test(word)) || /.[A-Z]|\../.test(word)
        ? word
        : capital(word),
    ),
  urlEncode: (text, isWhole?: boolean) => (isWhole ? encodeURI : encodeURIComponent)(text),
  urlDecode: (text, isWhole?: boolean) => (isWhole ? decodeURI : decodeURIComponent)(text),
};

const numbersIn = (list: unknown[]) =>
  list.map((one) => (typeof one === "number" ? one : fail("Every entry of the list must be a number.")));
const sum = (list: unknown[]) => numbersIn(list).reduce((total, one) => total + one, 0);

function unique(list: unknown[], ...fields: string[]): unknown[] {
  const keyOf = (one: unknown) =>
    fingerprint(fields.length > 0 && isObject(one) ? fields.map((name) => one[name]) : one);
  const seen = new Set<string>();
  return list.filter((one) => !seen.has(keyOf(one)) && seen.add(keyOf(one)));
}

function among(list: unknown[], other: unknown[], isWanted: boolean): unknown[] {
  const keys = new Set(other.map(fingerprint));
  return unique(list.filter((one) => keys.has(fingerprint(one)) === isWanted));
}

const isFilled = (one: unknown) => !isBlank(one) && one !== "nil" && !(isObject(one) && Object.keys(one).length === 0);
function compact(given: unknown): unknown {
  if (Array.isArray(given)) return given.filter((one) => isFilled(one) && one.length !== 0).map(compact);
  if (!isObject(given)) return given;
  return Object.fromEntries(
    Object.entries(given).flatMap(([name, one]) => (isFilled(one) ? [[name, compact(one)]] : [])),
  );
}

const LIST: Methods<unknown[]> = {
  isEmpty: (list) => list.length === 0,
  first: (list) => list[0],
  last: (list) => list.at(-1),
  randomItem: (list) => list[Math.floor(Math.random() * list.length)],
  sum,
  average: (list) => (list.length === 0 ? 0 : sum(list) / list.length),
  min: (list) => numbersIn(list).reduce((a, b) => Math.min(a, b), Infinity),
  max: (list) => numbersIn(list).reduce((a, b) => Math.max(a, b), -Infinity),
  unique,
  removeDuplicates: unique,
  compact,
  append: (list, ...more: unknown[]) => [...list, ...more],
  union: (list, other: unknown[]) => unique([...list, ...other]),
  difference: (list, other: unknown[]) => among(list, other, false),
  intersection: (list, other: unknown[]) => among(list, other, true),
  chunk: (list, size: number) =>
    Array.from({ length: Math.ceil(list.length / size) }, (_, at) => list.slice(at * size, (at + 1) * size)),
  pluck: (list, ...fields: string[]) =>
    fields.length === 0
      ? list
      : list.flatMap((one) => {
          const found = Object.entries(isObject(one) ? one : {}).filter(([name]) => fields.includes(name));
          return found.length === 0 ? [] : [found.length === 1 ? found[0]?.[1] : found.map(([, field]) => field)];
        }),
  smartJoin: (list, key: string, name: string) =>
    Object.fromEntries((list as Fields[]).map((one) => [one[key], one[name]])),
};

const NUMBER: Methods<number> = {
  isEmpty: (number) => !number,
  round: (number, places: number = 0) => Number(number.toFixed(places)),
  floor: Math.floor,
  ceil: Math.ceil,
  abs: Math.abs,
  isEven: (number) => number % 2 === 0,
  isOdd: (number) => Math.abs(number) % 2 === 1,
  isInteger: Number.isInteger,
  toBoolean: (number) => number !== 0,
  toInt: Math.round,
  toFloat: (number) => number,
  toNumber: (number) => number,
  toDateTime: fromNumber,
  format: (number, locale: string = "en-US", options?: Intl.NumberFormatOptions) =>
    new Intl.NumberFormat(locale, options).format(number),
};

const BOOLEAN: Methods<boolean> = { toNumber: Number, toInt: Number, toBoolean: Boolean, isEmpty: (flag) => !flag };

const keeping = (fields: Fields, test: (field: unknown, name: string) => boolean) =>
  Object.fromEntries(Object.entries(fields).filter(([name, field]) => test(field, name)));

const OBJECT: Methods<Fields> = {
  isEmpty: (fields) => Object.keys(fields).length === 0,
  keys: Object.keys,
  values: Object.values,
  compact,
  hasField: (fields, name: string) => name in fields,
  removeField: (fields, unwanted: string) => keeping(fields, (_, name) => name !== unwanted),
  keepFieldsContaining: (fields, part: string) =>
    keeping(fields, (one) => typeof one === "string" && one.includes(part)),
  removeFieldsContaining: (fields, part: string) =>
    keeping(fields, (one) => typeof one !== "string" || !one.includes(part)),
  urlEncode: (fields) => String(new URLSearchParams(fields as Record<string, string>)),
};

const spanOf = (amount: number | DurationLike, unit = "milliseconds") =>
  typeof amount === "number" ? { [unit]: amount } : amount;
const dateOf = (given: unknown) => readDate(given) ?? fail(`${String(given)} is not a date.`);
function diffTo(date: DateTime, other: unknown, unit: DurationUnit | DurationUnit[] = "days") {
  const span = date.diff(dateOf(other), unit);
  return Array.isArray(unit) && unit.length > 1 ? span.toObject() : span.as([unit].flat()[0] as DurationUnit);
}

const DATE: Methods<DateTime> = {
  isEmpty: () => false,
  toDateTime: (date) => date,
  format: (date, format: string = "yyyy-MM-dd") => date.toFormat(format),
  plus: (date, amount: number, unit?: string) => date.plus(spanOf(amount, unit)),
  minus: (date, amount: number, unit?: string) => date.minus(spanOf(amount, unit)),
  beginningOf: (date, unit: DateTimeUnit = "week") => date.startOf(unit),
  endOfMonth: (date) => date.endOf("month"),
  extract: (date, part: string = "week") => date.get((part === "week" ? "weekNumber" : part) as keyof DateTime),
  isWeekend: (date) => date.weekday > 5,
  isBetween: (date, a: unknown, b: unknown) => (+date - +dateOf(a)) * (+date - +dateOf(b)) < 0,
  diffTo,
  diffToNow: (date, unit?: DurationUnit) => diffTo(date, dates().now(), unit),
};

function apply(name: string, given: unknown, args: unknown[]): unknown {
  if (name === "isNotEmpty") return !apply("isEmpty", given, args);
  if (isMissing(given)) return name === "isEmpty" ? true : undefined;
  const own = (given as Fields)[name];
  const isPlain = isObject(given) && Object.getPrototypeOf(given) === Object.prototype;
  const isDate = isDateTime(given) || given instanceof Date;
  if (typeof own === "function" && isObject(given) && (isPlain || !isDate)) return own.apply(given, args);
  if (name === "toJsonString") return JSON.stringify(given);
  const byType: Record<string, Methods<never>> = { string: TEXT, number: NUMBER, boolean: BOOLEAN, object: OBJECT };
  const method = (isDate ? DATE : Array.isArray(given) ? LIST : byType[typeof given])?.[name];
  if (method) return method((isDate ? dateOf(given) : given) as never, ...(args as never[]));
  if (typeof own === "function") return own.apply(given, args);
  // A date in JSON is text.
  if (typeof given === "string" && DATE[name]) return apply(name, apply("toDateTime", given, []), args);
  return fail(`${name}() cannot be used on ${Array.isArray(given) ? "a list" : `this ${typeof given}`}.`);
}

export const EXTENSION_NAMES = [
  ...new Set(["isNotEmpty", "toJsonString", ...[TEXT, LIST, NUMBER, OBJECT, DATE].flatMap(Object.keys)]),
];

export const EXTENSIONS = Object.fromEntries(
  EXTENSION_NAMES.map((name) => [name, (given: unknown, ...args: unknown[]) => apply(name, given, args)]),
);
