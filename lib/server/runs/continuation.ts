// A failed run is continued from its stored records, and from the notes of the steps that it did not finish.
import { recordOf } from "@/lib/engine/frame";
import type { RunJournal } from "@/lib/engine/options";
import { allSteps, findStep } from "@/lib/flow/graph";
import { stringifyJson } from "@/lib/flow/json-text";
import { placeId, type Call, type StepRecord, type StepRecords } from "@/lib/flow/record";
import { renamedKeys } from "@/lib/flow/renamed-keys";
import type { Database } from "../db";
import { UNKNOWN } from "../db/concealer";
import { createPassReader } from "../db/pass-packing";
import type { Journal } from "./journal";
import { assertReadable, JOURNAL_FORMAT, type Note } from "./journal-format";
import { hasLostCredentials } from "./lost-credentials";
import type { RunRequest } from "./run-request";
import { newItemsSteps, stepsOnNewItems, survivingSteps } from "./standing-steps";
import { STATIC_DATA_NOTE } from "./static-data";
import type { Storage } from "./storage";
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

type Rename = (key: string) => string;

/** Changes the steps' keys in a place, or in a note's id. */
const renameIn = (place: string, rename: Rename) =>
  place.replace(/^[^#]*/, (steps) => steps.replace(/(?<=^|\/)[^./]+/g, (key) => rename(key)));

type ReadPass = ReturnType<typeof createPassReader>;

/** A step of the failed run, and the pass of each loop around it. */
interface Found {
  key: string;
  outer: number[];
  record: StepRecord;
}

/** Follows a place in the journal through the stored passes. Those are the last try's, and stand for the first. */
async function lookUp(top: StepRecords, readPass: ReadPass, place: string): Promise<Found | undefined> {
  const loops = place.split("/");
  const key = loops.pop() as string;
  const outer: number[] = [];
  let steps: StepRecords | undefined = top;
  for (const [loopKey = "", tryIndex, pass] of loops.map((loop) => loop.split("."))) {
    if (tryIndex !== "0" || Number(pass) >= (recordOf(steps, loopKey)?.passCount ?? 0)) return undefined;
    steps = (await readPass(loopKey, outer, Number(pass)))?.steps;
    outer.push(Number(pass));
  }
  const record = recordOf(steps, key);
  return record && { key, outer, record };
}

/** Gives a function that makes a stored record this run's own, with its calls and, one at a time, its passes. */
function adopter(readPass: ReadPass, calls: Map<string, Call[]>, keepPasses: RunJournal["keepPasses"], newKey: Rename) {
  return async function adopt({
    key,
    outer,
    record: { passCount, failedPasses, startedAtMs, ...rest },
  }: Found): Promise<StepRecord> {
    const record = {
      ...rest,
      ...(rest.status !== "skipped" && { isInherited: true }),
      calls: calls.get(placeId(key, outer)),
    };
    if (!passCount) return record;
    const keeper = keepPasses({ key: newKey(key), passes: outer });
    for (let index = 0; index < passCount; index++) {
      const pass = await readPass(key, outer, index);
      if (!pass) continue;
      const steps: [string, StepRecord][] = [];
      for (const [inner, one] of Object.entries(pass.steps))
        steps.push([newKey(inner), await adopt({ key: inner, outer: [...outer, index], record: one })]);
      await keeper.add({ ...pass, steps: Object.fromEntries(steps) });
    }
    return { ...record, ...keeper.close() };
  };
}

/** Hands `journal` all that the failed run had done. Gives the id of the first run in the line, which keys begin with. */
export async function continueRun(
  { db, storage }: { db: Database; storage: Storage },
  { user: { projectId }, flow, flowId, source }: RunRequest,
  failedId: string,
  runId: string,
  journal: Journal,
  keepPasses: RunJournal["keepPasses"],
): Promise<string> {
  const [run, calls, leftOver] = await Promise.all([
    db.runs.find(projectId, failedId, false),
    db.runs.findCalls(projectId, failedId),
    db.runs.findLeftOver<LeftOver>(projectId, failedId),
  ]);
  if (leftOver) assertReadable(leftOver.format);
  // The flow may have been mended since. A repeated delivery runs what has changed, and a retry only what is left.
  const before = run?.flow ?? flow;
  const newKeys = renamedKeys(before, flow);
  const oldKeys = new Map([...newKeys].map(([old, now]) => [now, old]));
  const newKey: Rename = (key) => newKeys.get(key) ?? key;
  const oldKey: Rename = (key) => oldKeys.get(key) ?? key;
  const standing = source === "webhook" ? unchangedSteps(before, flow) : survivingSteps(before, flow, oldKey);
  const givers = newItemsSteps(flow).flatMap(({ step: { key } }) => (standing.has(key) ? [key, oldKey(key)] : []));
  // Items that a later run has handled must not be handled again.
  if (flowId && givers.length > 0 && !(await db.seenItems.handOver(flowId, givers, failedId, runId)))
    for (const key of stepsOnNewItems(flow)) standing.delete(key);
  // This run's caller has yet to get an answer.
  const stands = (key: string) => standing.has(key) && findStep(flow, key)?.step.kind !== "respond";
  const isKeyLost = run !== null && (await hasLostCredentials(db, projectId, run));
  // Such a step or call is made again, on the credentials of this run's caller.
  const holdsLostValue = (...values: unknown[]) => isKeyLost && stringifyJson(values).includes(UNKNOWN);
  const readPart = db.runs.parts.readerOf(projectId, failedId);
  const readPass = createPassReader((name) => storage.retry(() => readPart(name)));
  const at = (place: string) => lookUp(run?.steps ?? {}, readPass, renameIn(place, oldKey));
  const adopt = adopter(readPass, calls, keepPasses, newKey);
  // A script that runs again must not find the cursor that it moved.
  const repeatsScript = allSteps(before).some(
    ({ step }) => step.config.style === "n8n" && !standing.has(newKey(step.key)),
  );
  const notes = (leftOver?.notes ?? []).filter(
    ([id, { value }]) => !holdsLostValue(value) && !(repeatsScript && id === STATIC_DATA_NOTE),
  );
  journal.inherit({
    notes: new Map(notes.map(([id, note]) => [renameIn(id, newKey), { ...note, place: renameIn(note.place, newKey) }])),
    async find(place) {
      const found = await at(place);
      if (found?.record.port === undefined || found.record.source || !stands(newKey(found.key))) return undefined;
      return holdsLostValue(found.record.output, found.record.wrote, found.record.appended) ? undefined : adopt(found);
    },
    passesBegun: async (loopTry) => (loopTry.endsWith(".0") && (await at(loopTry.slice(0, -2)))?.record.passCount) || 0,
  });
  return leftOver?.firstRunId ?? failedId;
}
