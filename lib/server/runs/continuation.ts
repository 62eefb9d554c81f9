// A failed run is continued from its stored records, and from the notes of the steps that it did not finish.
import { findStep } from "@/lib/flow/graph";
import { placeId, type Call, type StepRecord, type StepRecords } from "@/lib/flow/record";
import type { Database } from "../db";
import type { Journal } from "./journal";
import { assertReadable, JOURNAL_FORMAT, type Kept, type Note } from "./journal-format";
import type { RunRequest } from "./run-request";
import { unchangedSteps } from "./unchanged-steps";

type LeftOver = { format: number; firstRunId: string; notes: [string, Note][] };

/** The next run's loops begin at their first try. */
const atFirstTry = (place: string) => place.replace(/\.\d+\.(\d+)\//g, ".0.$1/");

/** What a failed run stores beside its records, if it has anything to add to them. */
export function leftOverOf(runId: string, firstRunId: string, journal: Journal): LeftOver | undefined {
  const notes = journal
    .unfinished()
    .map(([id, note]): [string, Note] => [atFirstTry(id), { ...note, place: atFirstTry(note.place) }]);
  return notes.length > 0 || firstRunId !== runId ? { format: JOURNAL_FORMAT, firstRunId, notes } : undefined;
}

function finishedIn(top: StepRecords, calls: Map<string, Call[]>, stands: (key: string) => boolean): Kept["records"] {
  const finished = new Map<string, StepRecord>();
  function walk(steps: StepRecords, trail: string, outer: number[]): void {
    for (const [key, record] of Object.entries(steps)) {
      record.calls = calls.get(placeId(key, outer));
      for (const { index, steps } of record.passes ?? []) walk(steps, `${trail}${key}.0.${index}/`, [...outer, index]);
      if (record.port !== undefined && !record.source && stands(key)) finished.set(trail + key, record);
    }
  }
  walk(top, "", []);
  return finished;
}

/** Hands `journal` all that the failed run had done. Gives the id of the first run in the line, which keys begin with. */
export async function continueRun(
  db: Database,
  { user: { projectId }, flow }: RunRequest,
  failedId: string,
  journal: Journal,
): Promise<string> {
  const [run, calls, leftOver] = await Promise.all([
    db.runs.find(projectId, failedId, true),
    db.runs.findCalls(projectId, failedId),
    db.runs.findLeftOver<LeftOver>(projectId, failedId),
  ]);
  if (leftOver) assertReadable(leftOver.format);
  // The flow may have been mended since. And this run's caller has yet to get an answer.
  const unchanged = unchangedSteps(run?.flow ?? flow, flow);
  const stands = (key: string) => unchanged.has(key) && findStep(flow, key)?.step.kind !== "respond";
  journal.inherit({ records: finishedIn(run?.steps ?? {}, calls, stands), notes: new Map(leftOver?.notes) });
  return leftOver?.firstRunId ?? failedId;
}
