// A loop's passes are stored in stretches, each a document as value-table.ts writes them, with its calls in a part beside it.
import { LRUCache } from "lru-cache";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { placeId, type Call, type PassRecord, type StepRecords } from "@/lib/flow/record";
import type { StepPlace } from "@/lib/flow/run-info";
import { hasFailure } from "./pass-summary";
import type { ReadPart } from "./run-parts";
import { parseStored } from "./stored-json";
import { swapCarried, swapRecord, unpack, type Document, type Part, type Swap } from "./value-table";

const PASSES_A_PART = 100;
/** The calls of the steps outside loops, by `placeId`. The names of the other parts with calls begin with this. */
export const CALLS_PART = "calls";

/** `outer` is the pass of each loop around this one. */
const passesPartName = (loopKey: string, outer: readonly number[], index: number) =>
  `passes/${loopKey}/${outer.join(".")}/${Math.floor(index / PASSES_A_PART)}`;

export const swapSteps = (steps: StepRecords, swap: Swap): StepRecords =>
  Object.fromEntries(Object.entries(steps).map(([key, record]) => [key, swapRecord(record, swap)]));

const swapPass = ({ index, steps, carried }: PassRecord, swap: Swap): PassRecord => ({
  index,
  steps: swapSteps(steps, swap),
  ...swapCarried(carried, swap),
});

export interface Packer {
  openDocument(): Document;
  addPart(part: Part): void;
}

export type PlacedCalls = [string, Call[]][];

/** Packs the passes of the loops among these records, and moves the records' calls to `allCalls`. */
export const withoutPasses = (packer: Packer, steps: StepRecords, outer: readonly number[], allCalls: PlacedCalls) =>
  Object.fromEntries(
    Object.entries(steps).map(([key, { passes, calls, ...record }]) => {
      if (calls) allCalls.push([placeId(key, outer), calls]);
      if (!passes) return [key, record];
      const loop = packPasses(packer, { key, passes: outer });
      passes.forEach(loop.add);
      return [key, { ...record, ...loop.close() }];
    }),
  );

/** Takes one loop's passes in any order, and holds only the small values of the stretches that are not yet full. */
export function packPasses(packer: Packer, { key, passes: outer }: StepPlace) {
  const open = new Map<string, { document: Document; passes: PassRecord[]; calls: PlacedCalls }>();
  const failedPasses: number[] = [];
  let passCount = 0;

  function closeStretches(leastPasses: number): void {
    for (const [name, { document, passes, calls }] of open) {
      if (passes.length < leastPasses) continue;
      packer.addPart({ name, text: document.close(passes.sort((a, b) => a.index - b.index)) });
      // Even when empty, as it replaces that of the loop's earlier try.
      packer.addPart({ name: `${CALLS_PART}/${name}`, text: stringifyJson(calls) });
      open.delete(name);
    }
  }

  return {
    add(pass: PassRecord): void {
      const name = passesPartName(key, outer, pass.index);
      const stretch = open.get(name) ?? { document: packer.openDocument(), passes: [], calls: [] };
      open.set(name, stretch);
      const steps = withoutPasses(packer, pass.steps, [...outer, pass.index], stretch.calls);
      stretch.passes.push(swapPass({ ...pass, steps }, stretch.document.swap));
      passCount++;
      if (hasFailure(pass)) failedPasses.push(pass.index);
      closeStretches(PASSES_A_PART);
    },
    close() {
      closeStretches(0);
      return { passCount, failedPasses: failedPasses.sort((a, b) => a - b) };
    },
  };
}

const KEPT_STRETCHES = 8;
const KEPT_VALUE_CHARS = 8_000_000;

/** For going through a run's passes one at a time. It holds only what the next few are likely to need. */
export function createPassReader(read: ReadPart) {
  const stretches = new LRUCache<string, { values: Json[]; body: PassRecord[] }>({ max: KEPT_STRETCHES });
  const large = new LRUCache<string, { value: Json }>({ maxSize: KEPT_VALUE_CHARS });

  async function readValue(name: string): Promise<Json> {
    const known = large.get(name);
    if (known) return known.value;
    const text = (await read(name)) ?? "null";
    const value = parseStored<Json>(text);
    large.set(name, { value }, { size: text.length });
    return value;
  }

  return async (loopKey: string, outer: readonly number[], index: number): Promise<PassRecord | undefined> => {
    const name = passesPartName(loopKey, outer, index);
    const stretch =
      stretches.get(name) ?? parseStored<{ values: Json[]; body: PassRecord[] }>((await read(name)) ?? '{"body":[]}');
    stretches.set(name, stretch);
    const pass = stretch.body.find((one) => one.index === index);
    return pass && unpack(pass, stretch.values, swapPass, readValue);
  };
}
