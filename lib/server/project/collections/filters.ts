// Facts match only within one type. So a value that is not of its field's type is converted or refused here, and never
// left to match nothing, or with $ne everything.
import type { Json } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { ApiError } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";
import { ofType, type Condition } from "../../db/record-condition";
import { factOf, TYPE_LETTERS } from "../../db/record-facts";
import type { SettingsByKind } from "../../db/resource";
import { isStamp, timeConditions, type FindFacts } from "./filter-times";
import { isComparison, readFilter, refuseFilter, type Demand } from "./read-filter";

type Settings = SettingsByKind["collection"];

const HOLDS: Record<string, string> = { s: "text", n: "numbers", b: "true or false", j: "lists or objects" };
const NUMBER = /^-?(0|[1-9]\d{0,99})(\.\d+)?(e[+-]?\d{1,2})?$/i;

const letterOf = (value: Json) => factOf(value).charAt(0);

/** The value as the type with this letter writes it, if it has just one way to. */
function convert(value: Json, letter: string, test: Demand["test"]): Json | undefined {
  if (typeof value === "object") return undefined;
  const text = String(value).trim();
  // As text, 10 comes before 9.
  if (letter === "s") return isComparison(test) ? undefined : text;
  if (letter === "n") return NUMBER.test(text) ? parseJson(text) : undefined;
  return letter === "b" && !isComparison(test) && /^(true|false)$/.test(text) ? text === "true" : undefined;
}

function mismatch({ field, test }: Demand, letter: string, value: Json): never {
  const advice = Array.isArray(value) && !isComparison(test) ? ". To match any of several values, use $in" : "";
  refuseFilter(
    `"${field}" holds ${HOLDS[letter]}, which cannot be compared with ${stringifyJson(value).slice(0, 50)}${advice}`,
  );
}

function fitToDeclared(demand: Demand, letter: string): readonly Json[] {
  return demand.values.map((value) =>
    value === null || letterOf(value) === letter
      ? value
      : (convert(value, letter, demand.test) ?? mismatch(demand, letter, value)),
  );
}

/** With no type declared, a value is taken as it is, unless no record has one of its type in that field. */
async function fitToStored(demand: Demand, earlier: Condition[], findFacts: FindFacts): Promise<readonly Json[]> {
  const { field, test, values } = demand;
  const given = new Set(values.filter((value) => value !== null).map(letterOf));
  if (given.size === 0) return values;
  const [sample] = await findFacts(field, [...earlier, { field, test: ">", fact: "" }], 1);
  if (sample === undefined) return values;
  const letter = sample.charAt(0);
  const absent = new Set<string>();
  for (const other of given)
    if (other !== letter && (await findFacts(field, ofType(field, other), 1)).length === 0) absent.add(other);
  return values.map((value) => {
    if (!absent.has(letterOf(value))) return value;
    const converted = convert(value, letter, test);
    if (converted !== undefined) return converted;
    // The field may take codes such as 12 and "A7" alike, and be empty in any way.
    const isPlain = letter !== "j" && typeof value !== "object";
    const isEmpty = ['""', "[]", "{}"].includes(stringifyJson(value));
    return !isComparison(test) && (isPlain || isEmpty) ? value : mismatch(demand, letter, value);
  });
}

const isNamed = ({ fields, unique }: Settings, field: string) =>
  unique.includes(field) || fields.some(({ name }) => name === field);

/** A name may have a dot in it. But where it reads as a path into what records hold, that is surely what was meant. */
export async function assertNoPath(settings: Settings, field: string, findFacts: FindFacts): Promise<void> {
  const head = /^(.[^.[]*)[.[]/s.exec(field)?.[1];
  if (head === undefined || isNamed(settings, field)) return;
  if ((await findFacts(head, ofType(head, TYPE_LETTERS.json), 1)).length === 0) return;
  const message = `"${field.slice(0, 200)}" reaches inside "${head}", and records are found and sorted only by whole fields. Store that value in a field of its own.`;
  throw new ApiError(400, "BAD_REQUEST", message);
}

function fit(demand: Demand, { fields }: Settings, earlier: Condition[], findFacts: FindFacts) {
  if (isStamp(demand.field)) return demand.values;
  const isOwn = SYSTEM_FIELDS.some((name) => name === demand.field);
  const type = isOwn ? "string" : (fields.find(({ name }) => name === demand.field)?.type ?? "json");
  return type === "json" ? fitToStored(demand, earlier, findFacts) : fitToDeclared(demand, TYPE_LETTERS[type]);
}

function plainConditions({ field, test, values }: Demand): Condition[] {
  if (!isComparison(test)) return [{ field, test, facts: values.map(factOf) }];
  const fact = factOf(values[0]);
  return [{ field, test, fact }, ...ofType(field, fact.charAt(0))];
}

/** What a filter asks of this collection's records. Throws a 400 that names the fault. */
export async function conditionsOf(filter: Json | undefined, settings: Settings, findFacts: FindFacts) {
  const conditions: Condition[] = [];
  // Those that an index serves come first, and narrow the look at what the others hold.
  const rank = ({ field }: Demand) => Number(field !== "id" && field !== settings.unique[0]);
  for (const demand of readFilter(filter).sort((a, b) => rank(a) - rank(b))) {
    await assertNoPath(settings, demand.field, findFacts);
    const fitted = { ...demand, values: await fit(demand, settings, conditions, findFacts) };
    const narrowed: FindFacts = (field, more) => findFacts(field, [...conditions, ...more]);
    conditions.push(...((await timeConditions(fitted, narrowed)) ?? plainConditions(fitted)));
  }
  return conditions;
}
