// How a run becomes rows. Its detail and each stretch of a loop's passes are documents whose values sit in a table,
// once each. A large value is a part of its own, which every document of the run can name.
import type { Json, JsonObject } from "@/lib/flow/json";
import { originOf, stringifyJson } from "@/lib/flow/json-text";
import { placeId, type Call, type PassRecord, type StepRecords } from "@/lib/flow/record";
import type { InputCtx } from "@/lib/flow/schema";
import type { RunPass, RunSteps } from "@/lib/sdk";
import { passSummary } from "./pass-summary";
import { hashOf, parseStored } from "./stored-json";

const LARGE_VALUE_CHARS = 8192;
const PASSES_A_PART = 100;

export interface RunContent {
  ctx: InputCtx;
  output: Json;
  state: JsonObject;
  steps: RunSteps;
}

export interface Part {
  name: string;
  text: string;
}

/** In a document, a value's place holds its index in the table, or the name of its part. */
type Swap = (value: Json) => Json;

const swapFields = (object: JsonObject, swap: Swap): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, swap(value)]));

const swapSteps = (steps: RunSteps, swap: Swap): RunSteps =>
  Object.fromEntries(
    Object.entries(steps).map(([key, record]) => [
      key,
      { ...record, output: swap(record.output), ...(record.wrote && { wrote: swapFields(record.wrote, swap) }) },
    ]),
  );

function swapContent({ ctx, output, state, steps }: RunContent, swap: Swap): RunContent {
  // A webhook's body is also the trigger's output, so the fields of `event` are values of their own.
  const { event, ...rest } = ctx;
  return {
    ctx: { ...swapFields(rest as JsonObject, swap), ...(event && { event: swapFields(event, swap) }) },
    output: swap(output),
    state: swapFields(state, swap),
    steps: swapSteps(steps, swap),
  };
}

const swapPasses = (passes: RunPass[], swap: Swap): RunPass[] =>
  passes.map(({ index, steps, carried }) => ({
    index,
    steps: swapSteps(steps, swap),
    ...(carried && { carried: { lastOutput: swap(carried.lastOutput), state: swapFields(carried.state, swap) } }),
  }));

/** The part that holds the calls of the run's scripts, by `placeId`. Only replay reads it. */
export const CALLS_PART = "calls";

/** `outer` is the pass of each loop around this one. */
export const passesPrefix = (loopKey: string, outer: readonly number[]) => `passes/${loopKey}/${outer.join(".")}/`;

export const passesPartName = (loopKey: string, outer: readonly number[], index: number) =>
  `${passesPrefix(loopKey, outer)}${Math.floor(index / PASSES_A_PART)}`;

/** Gives a value's text, or for a large one the name of its part, which it adds to `parts` the first time. */
function createValueWriter(parts: Part[]) {
  type Written = { text: string } | { name: string };
  const recent = new Map<Json, { value: Json; written: Written }>();
  const firstOfLength = new Map<number, string>();
  const names = new Map<string, string>();

  function write(value: Json): Written {
    const text = originOf(value)?.text ?? stringifyJson(value ?? null);
    if (text.length < LARGE_VALUE_CHARS) return { text };
    // Only texts of one length need a hash to tell them apart.
    if (!firstOfLength.has(text.length)) firstOfLength.set(text.length, text);
    const hash = firstOfLength.get(text.length) === text ? `${text.length}` : hashOf(text);
    const name = names.get(hash) ?? `value/${names.size}`;
    if (!names.has(hash)) parts.push({ name, text });
    names.set(hash, name);
    return { name };
  }

  // Steps mostly hand on the very same value, which then need not be written out again to be recognised.
  return (value: Json): Written => {
    // A Map tells long strings apart by length alone, and would compare each with all the others of its length.
    const key = typeof value === "string" ? value.length : value;
    const known = recent.get(key);
    if (known && known.value === value) return known.written;
    const written = write(value);
    recent.set(key, { value, written });
    return written;
  };
}

export function packRun(content: RunContent): { detail: string; parts: Part[] } {
  const parts: Part[] = [];
  const writeValue = createValueWriter(parts);
  const allCalls: [string, Call[]][] = [];

  function document<Body>(build: (swap: Swap) => Body): string {
    const table = new Map<string, number>();
    const body = build((value) => {
      const written = writeValue(value);
      if ("name" in written) return written.name;
      return table.get(written.text) ?? table.set(written.text, table.size).size - 1;
    });
    return `{"values":[${[...table.keys()].join()}],"body":${stringifyJson(body)}}`;
  }

  function storePasses(loopKey: string, outer: number[], passes: PassRecord[]): void {
    const stretches = new Map<string, RunPass[]>();
    for (const { index, steps, carried } of passes) {
      const name = passesPartName(loopKey, outer, index);
      if (!stretches.has(name)) stretches.set(name, []);
      stretches.get(name)?.push({ index, carried, steps: withoutPasses(steps, [...outer, index]) });
    }
    for (const [name, stretch] of stretches) parts.push({ name, text: document((swap) => swapPasses(stretch, swap)) });
  }

  const withoutPasses = (steps: StepRecords, outer: number[]): RunSteps =>
    Object.fromEntries(
      Object.entries(steps).map(([key, { passes, calls, ...record }]) => {
        if (calls) allCalls.push([placeId(key, outer), calls]);
        if (passes) storePasses(key, outer, passes);
        return [key, passes ? { ...record, ...passSummary(passes) } : record];
      }),
    );

  const steps = withoutPasses(content.steps, []);
  if (allCalls.length > 0) parts.push({ name: CALLS_PART, text: stringifyJson(allCalls) });
  return { detail: document((swap) => swapContent({ ...content, steps }, swap)), parts };
}

/** Reads one run's documents. A large value is fetched and parsed once, and only if what is read holds it. */
export function createUnpacker(readPart: (name: string) => Promise<string>) {
  const large = new Map<string, Json>();

  async function unpack<Body>(body: Body, values: Json[], swapAll: (body: Body, swap: Swap) => Body): Promise<Body> {
    const names = new Set<string>();
    swapAll(body, (place) => (typeof place === "string" && names.add(place), place));
    for (const name of names) if (!large.has(name)) large.set(name, parseStored(await readPart(name)));
    return swapAll(body, (place) => (typeof place === "string" ? large.get(place) : values[place as number]) ?? null);
  }

  return {
    content(text: string): Promise<RunContent> {
      const { values, body } = parseStored<{ values: Json[]; body: RunContent }>(text);
      return unpack(body, values, swapContent);
    },
    passes(text: string, onlyIndex?: number): Promise<RunPass[]> {
      const { values, body } = parseStored<{ values: Json[]; body: RunPass[] }>(text);
      const wanted = onlyIndex === undefined ? body : body.filter(({ index }) => index === onlyIndex);
      return unpack(wanted, values, swapPasses);
    },
  };
}
