// Which run's calls answer each step in the preview.
import { varsOf } from "@/lib/engine/reach";
import { allSteps, findStep, visibleSteps } from "@/lib/flow/graph";
import type { Call, StepRecord } from "@/lib/flow/record";
import { renamedKeys } from "@/lib/flow/renamed-keys";
import type { Flow, Recording, Step } from "@/lib/flow/schema";
import { ApiError, type Client, type RunSummary } from "@/lib/sdk";
import type { StepCalls } from "@/lib/sdk/runs";
import { configOf, definitionOf } from "@/lib/steps";
import type { EditorState } from "../state";

/** A step's calls in one run, in each pass that made any. */
export interface StepRecording {
  run: Pick<RunSummary, "id" | "createdAt">;
  places: StepCalls[];
  /** It is of a test on the input of the run that was chosen. */
  isRetest?: boolean;
}

/** By step key. */
export type Recordings = ReadonlyMap<string, StepRecording>;

const RUNS_LISTED = 50;
/** The latest run may have skipped a step, or failed ahead of its first call. */
const RUNS_TRIED = 3;

/** Any step can reach outside by a fallback. */
export function makesCalls(step: Step): boolean {
  const { sends, suspends, asksServer, passesOn } = definitionOf(step);
  return step.onError?.action === "fallbacks" || ((sends ?? suspends ?? asksServer) !== undefined && !passesOn);
}

function stepsBefore(flow: Flow, key: string): string[] {
  const around = findStep(flow, key)?.loops ?? [];
  const steps = visibleSteps(flow, key).filter((step) => !around.includes(step));
  return allSteps({ steps, edges: [] }).map(({ step }) => step.key);
}

/** The earlier steps that a test in the mode `previous` sends out again, since they are neither pinned nor disabled. */
export const callersBefore = (flow: Flow, key: string): string[] =>
  stepsBefore(flow, key).filter((earlier) => {
    const step = findStep(flow, earlier)?.step as Step;
    const isOutward = makesCalls(step) && definitionOf(step).reach(configOf(step), { vars: varsOf(flow) }).length > 0;
    return isOutward && !step.pinned && !step.disabled;
  });

/** What has been asked of the server about one run. */
interface RunReads {
  calls: Promise<StepCalls[] | undefined>;
  flow?: Promise<Flow | undefined>;
}

function noneIfClosed(error: unknown): undefined {
  // The run was pruned, or this person may not read it.
  if (error instanceof ApiError && [403, 404].includes(error.status)) return undefined;
  throw error;
}

/** Reads from the server, and each thing once. */
export function createRecordingFinder({ runs }: Pick<Client, "runs">) {
  let history: { after?: string | null; runs: Promise<RunSummary[]> } | undefined;
  let readByRun = new Map<string, RunReads>();

  /** For the open step and those before it. `chosen` is the run whose input the preview uses, if it uses one. */
  return async function find(state: EditorState, chosen?: RunSummary): Promise<Recordings> {
    const { flow, flowId, openKey, placed, results, run } = state;
    if (!history || history.after !== run?.id)
      history = { after: run?.id, runs: runs.list({ flowId, limit: RUNS_LISTED }).then(({ data }) => data) };
    const [listed, known, used] = [history.runs, readByRun, new Map<string, RunReads>()];

    const ahead = new Map<string, Set<string>>();
    function mayHaveRun({ mode, step }: RunSummary, key: string): boolean {
      if (mode !== "previous" || step === null || step === key) return mode === "flow" || step === key;
      if (!ahead.has(step)) ahead.set(step, new Set(stepsBefore(flow, step)));
      return ahead.get(step)?.has(key) === true;
    }

    async function callsIn(id: string, key: string): Promise<StepCalls[]> {
      const reads = used.get(id) ?? known.get(id) ?? { calls: runs.calls(id).catch(noneIfClosed) };
      used.set(id, reads);
      const calls = (await reads.calls) ?? [];
      const own = calls.filter(({ step }) => step === key);
      if (own.length > 0 || calls.every(({ step }) => placed.has(step))) return own;
      // A step that made calls is gone from the flow, so it may be this one under an earlier key.
      const ran = await (reads.flow ??= runs
        .get(id, { passes: false, brief: true })
        .then(({ flow }) => flow, noneIfClosed));
      const renamed = ran && renamedKeys(ran, flow);
      return calls.filter(({ step }) => renamed?.get(step) === key);
    }

    async function recordingOf(key: string): Promise<[string, StepRecording][]> {
      const finished = (await listed).filter(({ finishedAt }) => finishedAt);
      // Tests of steps that were since renamed or deleted are tried as well, and take no other run's turn.
      const ofGone = finished.filter(({ step }) => step !== null && !placed.has(step)).slice(0, RUNS_TRIED);
      const ended = finished.filter((one) => ofGone.includes(one) || mayHaveRun(one, key));
      // A test made here was on the preview's own input, which a later webhook call was not.
      const result = results.get(key)?.run;
      const own = ended.filter(({ id }) => id === result?.id && !result.stored);
      const preferred = chosen ? [...own.filter(({ mode }) => mode === "last-run"), chosen] : own;
      for (const { id, createdAt, mode } of [...new Set([...preferred, ...ended])].slice(
        0,
        RUNS_TRIED + ofGone.length,
      )) {
        const places = await callsIn(id, key);
        const isRetest = chosen && id !== chosen.id && mode === "last-run" && own.some((one) => one.id === id);
        if (places.length > 0) return [[key, { run: { id, createdAt }, places, ...(isRetest && { isRetest }) }]];
      }
      return [];
    }

    const keys = [...stepsBefore(flow, openKey ?? ""), openKey ?? ""].filter((key) => {
      const step = placed.get(key)?.step;
      return step && makesCalls(step);
    });
    try {
      const found = new Map((await Promise.all(keys.map(recordingOf))).flat());
      if (used.size > 0) readByRun = used;
      return found;
    } catch (error) {
      [history, readByRun] = [undefined, new Map()];
      throw error;
    }
  };
}

export type RecordingFinder = ReturnType<typeof createRecordingFinder>;

export const sameRecordings = (a: Recordings, b: Recordings): boolean =>
  a.size === b.size && [...a].every(([key, { run }]) => b.get(key)?.run.id === run.id);

const inPass = (recording: StepRecording | undefined, index: number) =>
  recording?.places.find(({ passes }) => (passes.at(-1) ?? index) === index);

/** The calls of the pass `index` of the loop around the step, or those of a test of the step itself. */
export const callsInPass = (recording: StepRecording | undefined, index: number): Call[] | undefined =>
  inPass(recording, index)?.calls;

/**
 * Puts the calls, and the times and random values that went into them, where a preview of `tested` in the pass `index`
 * asks for them. The step under test is in no pass. `stored` is its record in the run that is repeated.
 */
export function toRecording(
  recordings: Recordings,
  flow: Flow,
  tested: string,
  index: number,
  stored?: StepRecord,
): Recording {
  const innermost = findStep(flow, tested)?.loops.at(-1);
  const entries = [...recordings].map(([key, { places }]) => {
    const previewed = findStep(flow, key)?.loops.map((loop) => (loop === innermost ? index : 0));
    return [
      key,
      places.map(({ step, passes, ...rest }) => ({ ...rest, passes: passes.length > 0 ? passes : previewed })),
    ];
  });
  const own = recordings.get(tested);
  const { calls, readings } = inPass(own, index) ?? {};
  const exchange = { calls, readings: stored && !own?.isRetest ? stored.readings : readings };
  return { ...Object.fromEntries(entries), [tested]: [exchange] };
}
