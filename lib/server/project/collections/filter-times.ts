// Records hold times as text, in whatever form their writer had. In a filter they are compared as times.
import { between, type Comparison, type Condition } from "../../db/record-condition";
import { factOf } from "../../db/record-facts";
import { isComparison, refuseFilter, type Demand } from "./read-filter";

/** The different facts that a field has, among the records that meet the conditions. */
export type FindFacts = (field: string, conditions: Condition[], limit?: number) => Promise<string[]>;

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))? ?(?:Z|UTC|([+-]\d\d)(?::?(\d\d))?)?)?$/i;
const DAY_MS = 86_400_000;
const [FIRST_MS, LAST_MS] = [Date.parse("0000-01-01T00:00Z"), Date.parse("9999-12-31T23:59:59.999Z")];
/** Sorts after anything that follows a day or a time in its text. */
const END = "~";

const utc = (ms: number) => new Date(Math.min(Math.max(ms, FIRST_MS), LAST_MS)).toISOString();

interface Time {
  ms: number;
  isDay: boolean;
  /** Sorts as the time does, also among times as `toISOString` writes them. Digits past milliseconds follow the Z. */
  fact: string;
}

/** ISO 8601. A time with no offset is in UTC. */
function readTime(text: unknown): Time | undefined {
  const [, day, clock, fraction = "", hours, minutes = "00"] = (typeof text === "string" && TIME.exec(text)) || [];
  if (day === undefined) return undefined;
  const whole = Date.parse(`${day}T${clock ?? "00:00"}${hours ? `${hours}:${minutes}` : "Z"}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(whole) || !utc(Date.parse(day)).startsWith(day)) return undefined;
  const ms = whole + Number(fraction.slice(0, 3).padEnd(3, "0"));
  return { ms, isDay: clock === undefined, fact: factOf(utc(ms) + fraction.slice(3, 9).replace(/0+$/, "")) };
}

/** What a fact sorts as, among times in several forms. */
export const momentOf = (fact: string): string => (fact.startsWith("s") && readTime(fact.slice(1))?.fact) || fact;

export const isStamp = (field: string) => field === "createdAt" || field === "updatedAt";

/** The stored times near these, in forms whose text does not sort as time does. No offset is as long as a day. */
async function otherForms(field: string, times: Time[], findFacts: FindFacts): Promise<Map<string, Time>> {
  if (isStamp(field) || times.length === 0) return new Map();
  const dayOf = (ms: number) => factOf(utc(ms).slice(0, 10));
  const all = times.map(({ ms }) => ms);
  const near = between(field, dayOf(Math.min(...all) - DAY_MS), dayOf(Math.max(...all) + DAY_MS) + END);
  const found = new Map<string, Time>();
  for (const fact of await findFacts(field, [...near, { field, test: "not UTC" }])) {
    const time = readTime(fact.slice(1));
    if (time) found.set(fact, time);
  }
  return found;
}

const holds = (fact: string, test: Comparison, bound: string) =>
  fact === bound ? test.endsWith("=") : fact > bound === test.startsWith(">");

async function comparison(field: string, test: Comparison, text: string, findFacts: FindFacts) {
  const time = readTime(text);
  // Text that is no date, such as "" or "never", is neither before nor after one.
  const dated = between(field, factOf("0"), factOf(":"));
  if (!time || time.isDay)
    return [{ field, test, fact: factOf(text + (test === ">" || test === "<=" ? END : "")) }, ...dated];
  const exceptions = [...(await otherForms(field, [time], findFacts))]
    .filter(([fact, stored]) => holds(fact, test, time.fact) !== holds(stored.fact, test, time.fact))
    .map(([fact]) => fact);
  return [{ field, test, fact: time.fact, exceptions }, ...dated];
}

/** The conditions for a demand that names a day or a time, and `undefined` for any other. */
export async function timeConditions({ field, test, values }: Demand, findFacts: FindFacts) {
  const times = values.map(readTime);
  const isPeriod = (value: unknown) => isComparison(test) && /^\d{4}(-(0[1-9]|1[0-2]))?$/.test(String(value));
  const unread = values.find((value, at) => value !== null && !times[at] && !isPeriod(value));
  if (isStamp(field) && unread !== undefined) {
    const given = typeof unread === "object" ? "a list or an object" : JSON.stringify(String(unread).slice(0, 50));
    refuseFilter(`"${field}" takes a day or a time, such as 2026-01-31 or 2026-01-31T09:30:00+01:00, and not ${given}`);
  }
  if (!isStamp(field) && !times.some(Boolean)) return undefined;
  if (isComparison(test)) return comparison(field, test, String(values[0]), findFacts);

  const moments = times.filter((time): time is Time => time?.isDay === false);
  const wanted = new Set(moments.map(({ fact }) => fact));
  const same = [...(await otherForms(field, moments, findFacts))].filter(([, { fact }]) => wanted.has(fact));
  const facts = [...values.filter((_, at) => times[at]?.isDay !== false).map(factOf), ...wanted];
  const days = values.filter((_, at) => times[at]?.isDay).map(factOf);
  return [{ field, test, facts: [...facts, ...same.map(([fact]) => fact)], days }];
}
