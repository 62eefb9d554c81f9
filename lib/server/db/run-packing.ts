// How a run becomes rows. Its detail and each stretch of a loop's passes are documents, as value-table.ts writes them.
import type { Json, JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { placeId, type Call, type PassRecord, type StepRecords } from "@/lib/flow/record";
import type { InputCtx } from "@/lib/flow/schema";
import type { RunPass, RunSteps } from "@/lib/sdk";
import { passSummary } from "./pass-summary";
import { hashOf, parseStored } from "./stored-json";
import { createValueTable, swapCarried, swapFields, swapRecord, type Part, type Swap } from "./value-table";

const PASSES_A_PART = 100;

export interface RunContent {
  ctx: InputCtx;
  output: Json;
  state: JsonObject;
  steps: RunSteps;
  /** Of a failed run: what its journal holds that its records do not. */
  leftOver?: Json;
}

const swapSteps = (steps: RunSteps, swap: Swap): RunSteps =>
  Object.fromEntries(Object.entries(steps).map(([key, record]) => [key, swapRecord(record, swap)]));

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
    ...swapCarried(carried, swap),
  }));

/** The part that holds the calls of the run's steps, by `placeId`. */
export const CALLS_PART = "calls";
export const LEFT_OVER_PART = "left-over";

/** `outer` is the pass of each loop around this one. */
export const passesPrefix = (loopKey: string, outer: readonly number[]) => `passes/${loopKey}/${outer.join(".")}/`;

export const passesPartName = (loopKey: string, outer: readonly number[], index: number) =>
  `${passesPrefix(loopKey, outer)}${Math.floor(index / PASSES_A_PART)}`;

/** Numbers a run's large texts. Only those of one length need a hash to tell them apart. */
function createNumbering(): (text: string) => string {
  const firstOfLength = new Map<number, string>();
  const numbers = new Map<string, string>();
  return (text) => {
    if (!firstOfLength.has(text.length)) firstOfLength.set(text.length, text);
    const hash = firstOfLength.get(text.length) === text ? `${text.length}` : hashOf(text);
    if (!numbers.has(hash)) numbers.set(hash, `${numbers.size}`);
    return numbers.get(hash) as string;
  };
}

export function packRun(content: RunContent): { detail: string; parts: Part[] } {
  const parts: Part[] = [];
  const document = createValueTable(createNumbering(), (part) => parts.push(part));
  const allCalls: [string, Call[]][] = [];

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
  if (content.leftOver) parts.push({ name: LEFT_OVER_PART, text: stringifyJson(content.leftOver) });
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
