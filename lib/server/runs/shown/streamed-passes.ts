import type { Run, RunPass, RunSteps } from "@/lib/sdk";
import type { Database } from "../../db";
import { createPassReader } from "../../db/pass-packing";
import { showPass, type Filter } from "./filters";

/** Only for an answer: each loop's `passes` is a list that is read from the database as `writeJson` sends it. */
export function withStreamedPasses<Whole extends Run>(db: Database, projectId: string, run: Whole, filter: Filter) {
  const readPass = createPassReader(db.runs.parts.readerOf(projectId, run.id));

  async function* passesOf(key: string, outer: number[], count: number): AsyncGenerator<RunPass> {
    for (let index = 0; index < count; index++) {
      const pass = await readPass(key, outer, index);
      const shown = pass && showPass(pass, filter);
      if (shown) yield { ...shown, steps: fill(shown.steps, [...outer, index]) };
    }
    // What was deleted meanwhile has been read as missing.
    if (outer.length === 0 && !(await db.runs.summary(projectId, run.id)))
      throw new Error(`Run ${run.id} was deleted while it was read.`);
  }

  const fill = (steps: RunSteps, outer: number[]): RunSteps =>
    Object.fromEntries(
      Object.entries(steps).map(([key, record]) => [
        key,
        record.passCount === undefined || record.passes
          ? record
          : { ...record, passes: passesOf(key, outer, record.passCount) as unknown as RunPass[] },
      ]),
    );

  return { ...run, steps: fill(run.steps, []) };
}
