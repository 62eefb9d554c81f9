// Finds a step in the passes of a stored run, reading only those that are wanted.
import { recordOf } from "@/lib/engine/frame";
import { findStep } from "@/lib/flow/graph";
import { placeId, type StepRecord, type StepRecords } from "@/lib/flow/record";
import type { RunDetail } from "@/lib/sdk";
import type { StepCalls } from "@/lib/sdk/runs";
import type { Database } from "../db";
import { createPassReader } from "../db/pass-packing";

export interface StepInPass {
  passes: number[];
  record: StepRecord;
  /** The run's records, in which each loop around the step has only that pass. */
  steps: StepRecords;
}

/** Those that failed, and then the others. */
function* passesToVisit({ passCount = 0, failedPasses = [] }: StepRecord): Generator<number> {
  yield* failedPasses;
  const failed = new Set(failedPasses);
  for (let index = 0; index < passCount; index++) if (!failed.has(index)) yield index;
}

/** Each time that the step has a record, in the first `maxPasses` passes that are visited. */
export function placesOf(db: Database, projectId: string, run: RunDetail, key: string, maxPasses: number) {
  const readPass = createPassReader(db.runs.parts.readerOf(projectId, run.id));
  const loops = findStep(run.flow, key)?.loops ?? [];
  let room = maxPasses + loops.length - 1;

  async function* visit(steps: StepRecords, passes: number[]): AsyncGenerator<StepInPass> {
    const loop = loops[passes.length];
    const record = recordOf(steps, loop?.key ?? key);
    if (!record) return;
    if (!loop) return yield { passes, record, steps };
    for (const index of passesToVisit(record)) {
      if (room-- <= 0) return;
      const pass = await readPass(loop.key, passes, index);
      if (!pass) continue;
      for await (const inner of visit(pass.steps, [...passes, index]))
        yield { ...inner, steps: { ...steps, [loop.key]: { ...record, passes: [{ ...pass, steps: inner.steps }] } } };
    }
  }
  return visit(run.steps, []);
}

const PASSES_WITH_READINGS = 100;

/** A request that held a time or an id is made again only by a script that reads the same. */
export async function withReadings(db: Database, projectId: string, run: RunDetail, places: StepCalls[]) {
  const byPlace = new Map<string, StepRecord>(Object.entries(run.steps));
  const inLoops = new Set(places.flatMap(({ step, passes }) => (passes.length > 0 ? step : [])));
  for (const key of inLoops)
    for await (const { passes, record } of placesOf(db, projectId, run, key, PASSES_WITH_READINGS))
      byPlace.set(placeId(key, passes), record);
  return places.map((place) => ({ ...place, readings: byPlace.get(placeId(place.step, place.passes))?.readings }));
}
