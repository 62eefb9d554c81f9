import { CONVERSIONS, shown, type ValueType } from "./fields";
import { fail, isBlank, isDateTime, isMissing, isObject } from "./values";

/** It may be written as `/…/gi`. */
function patternOf(given: unknown): RegExp {
  const [, source, flags] = /^\/(.*?)\/([gimusy]*)$/.exec(String(given)) ?? [];
  return source === undefined ? new RegExp(String(given)) : new RegExp(source, flags);
}

const HAS_TYPE: Record<ValueType, (given: unknown) => boolean> = {
  string: (given) => typeof given === "string" || isDateTime(given),
  number: (given) => typeof given === "number" || typeof given === "bigint",
  boolean: (given) => typeof given === "boolean",
  array: Array.isArray,
  object: isObject,
  dateTime: () => true,
};

interface Manner {
  /** Converts a value of another type, where otherwise that fails the step. */
  loose?: boolean;
  ignoreCase?: boolean;
  /** Of n8n's conditions. From 2, "false" is loosely false. From 3, empty text is no number. */
  version?: number;
}

/** Tests by type, as in `is.number(total).gt(5)`. */
export function conditions({ loose = false, ignoreCase = false, version = 2 }: Manner = {}) {
  function read<Value>(type: ValueType, given: unknown): Value {
    if (isMissing(given) || Number.isNaN(given)) return given as Value;
    if (loose && type === "boolean")
      return ((version > 1 ? CONVERSIONS.boolean(given) : undefined) ?? !!given) as Value;
    if (type === "number" && version > 2 && typeof given !== "number" && String(given).trim() === "")
      return null as Value;
    if (!loose && !HAS_TYPE[type](given))
      fail(
        `The condition needs the type ${type}, and gets ${shown(given)}. Convert it, or write n8n.conditions({ loose: true }) in place of n8n.is.`,
      );
    return (CONVERSIONS[type](given) ??
      fail(`The condition cannot read ${shown(given)} as the type ${type}.`)) as Value;
  }
  const folded = <Value>(given: Value) => (ignoreCase && typeof given === "string" ? given.toLowerCase() : given);
  function presence(given: unknown, isEmpty?: boolean) {
    const exists = !isMissing(given) && !Number.isNaN(given);
    const empty = isEmpty ?? !exists;
    return { exists: () => exists, notExists: () => !exists, empty: () => empty, notEmpty: () => !empty };
  }
  const ordered = (left: number, right: (given: unknown) => number) => ({
    equals: (given: unknown) => left === right(given),
    notEquals: (given: unknown) => left !== right(given),
    gt: (given: unknown) => left > right(given),
    lt: (given: unknown) => left < right(given),
    gte: (given: unknown) => left >= right(given),
    lte: (given: unknown) => left <= right(given),
  });
  const number = (given: unknown) => read<number>("number", given);
  const string = (given: unknown) => read<string | undefined>("string", given) ?? "";

  return {
    string(given: unknown) {
      const left = folded(string(given));
      const right = (other: unknown) => folded(string(other));
      return {
        ...presence(given, left === ""),
        equals: (other: unknown) => left === right(other),
        notEquals: (other: unknown) => left !== right(other),
        contains: (other: unknown) => left.includes(right(other)),
        notContains: (other: unknown) => !left.includes(right(other)),
        startsWith: (other: unknown) => left.startsWith(right(other)),
        notStartsWith: (other: unknown) => !left.startsWith(right(other)),
        endsWith: (other: unknown) => left.endsWith(right(other)),
        notEndsWith: (other: unknown) => !left.endsWith(right(other)),
        regex: (other: unknown) => patternOf(string(other)).test(left),
        notRegex: (other: unknown) => !patternOf(string(other)).test(left),
      };
    },
    number: (given: unknown) => ({ ...presence(number(given)), ...ordered(number(given), number) }),
    boolean(given: unknown) {
      const left = read<boolean>("boolean", given);
      return {
        ...presence(left),
        true: () => Boolean(left),
        false: () => !left,
        equals: (other: unknown) => left === read("boolean", other),
        notEquals: (other: unknown) => left !== read("boolean", other),
      };
    },
    dateTime(given: unknown) {
      const time = (one: unknown) => Number(read("dateTime", one) ?? NaN);
      const left = time(given);
      const { equals, gt, lt, gte, lte } = ordered(left, time);
      const notEquals = (other: unknown) => gt(other) || lt(other);
      return { ...presence(left), equals, notEquals, after: gt, before: lt, afterOrEquals: gte, beforeOrEquals: lte };
    },
    array(given: unknown) {
      const left = read<unknown[] | undefined>("array", given) ?? [];
      const contains = (other: unknown) => left.map(folded).includes(folded(other));
      const length = ordered(left.length, number);
      return {
        ...presence(given, left.length === 0),
        contains,
        notContains: (other: unknown) => !contains(other),
        ...{ lengthEquals: length.equals, lengthNotEquals: length.notEquals },
        ...{ lengthGt: length.gt, lengthLt: length.lt, lengthGte: length.gte, lengthLte: length.lte },
      };
    },
    object: (given: unknown) => presence(given, Object.keys(read("object", given) ?? {}).length === 0),
  };
}

function timeOf(given: unknown): number {
  const time = typeof given === "string" ? Date.parse(given) : Number(given ?? NaN);
  return Number.isNaN(time) ? fail(`${shown(given)} is not a date.`) : time;
}

const asText = (given: unknown) => String(given || "");
const asNumber = (given: unknown) => (given || 0) as number;
const isEmpty = (given: unknown) =>
  isBlank(given) ||
  Number.isNaN(given instanceof Date ? given.getTime() : given) ||
  (typeof given === "object" && !(given instanceof Date) && Object.keys(given as object).length === 0);

/** The comparisons of the first versions of If, Filter and Switch, which convert nothing. */
export const compare = {
  equal: (a: unknown, b: unknown) => a === b,
  notEqual: (a: unknown, b: unknown) => a !== b,
  larger: (a: unknown, b: unknown) => asNumber(a) > asNumber(b),
  largerEqual: (a: unknown, b: unknown) => asNumber(a) >= asNumber(b),
  smaller: (a: unknown, b: unknown) => asNumber(a) < asNumber(b),
  smallerEqual: (a: unknown, b: unknown) => asNumber(a) <= asNumber(b),
  after: (a: unknown, b: unknown) => timeOf(a) > timeOf(b),
  before: (a: unknown, b: unknown) => timeOf(a) < timeOf(b),
  contains: (a: unknown, b: unknown) => asText(a).includes(asText(b)),
  notContains: (a: unknown, b: unknown) => !asText(a).includes(asText(b)),
  startsWith: (a: string, b: string) => a.startsWith(b),
  notStartsWith: (a: string, b: string) => !a.startsWith(b),
  endsWith: (a: string, b: string) => a.endsWith(b),
  notEndsWith: (a: string, b: string) => !a.endsWith(b),
  regex: (a: unknown, b: unknown) => patternOf(asText(b)).test(asText(a)),
  notRegex: (a: unknown, b: unknown) => !patternOf(asText(b)).test(asText(a)),
  isEmpty,
  isNotEmpty: (a: unknown) => !isEmpty(a),
};
