// The warnings follow from the flow alone, so every tab that has it open finds the same ones.
import { allSteps, triggerOf, visibleSteps } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Preview } from "@/lib/preview";
import type { KnownProject } from "@/lib/preview/host";
import { unreachableKeys } from "@/lib/engine/validate-graph";
import { inputCtxOf, patch, setInputCtx, updateStep } from "../edits/fields";
import { mapSteps } from "../graphs";
import type { Breakage } from "../problems";
import type { EditorState } from "../state";
import { isUnchanged } from "../subject";
import { brokenReads, NO_OUTPUTS, type Outputs } from "./broken-reads";

/** For all the previews together. A script that loops must not keep the interpreter for minutes. */
const PREVIEW_BUDGET_MS = 20_000;
const SLICE_MS = 5;

export interface CheckOptions extends Pick<EditorState, "flow" | "flowId" | "results"> {
  preview: Pick<Preview, "run">;
  project?: KnownProject;
  signal: AbortSignal;
  /** Gets what shows without any preview, which may take a while. */
  onEarly(breakages: Breakage[]): void;
}

type Pace = () => Promise<void>;

/** Lets the page draw between slices of the work on a large flow. Rejects once the signal aborts. */
function createPace(signal: AbortSignal): Pace {
  let sliceEnd = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() > sliceEnd) {
      await new Promise((resolve) => setTimeout(resolve));
      sliceEnd = performance.now() + SLICE_MS;
    }
    signal.throwIfAborted();
  };
}

async function mapInSlices<Item, Result>(items: Item[], pace: Pace, work: (item: Item) => Result) {
  const results: Result[] = [];
  for (const item of items) results.push(await pace().then(() => work(item)));
  return results;
}

/** Previews the steps that lead to these readers, but not the readers themselves. */
async function outputsBefore(readers: string[], options: CheckOptions, pace: Pace): Promise<Outputs> {
  const { flow: draft, flowId, results, preview, project } = options;
  const signal = AbortSignal.any([options.signal, AbortSignal.timeout(PREVIEW_BUDGET_MS)]);
  const [byKey, reached, tried] = [new Map<string, Json>(), new Set<string>(), new Set<string>()];
  const pins = new Map(allSteps(draft).map(({ step }) => [step.key, step.pinned]));
  // A pin hides what an edit did to a script's output, so it stands in only where the script needs the server.
  const runsAnyway = ({ kind }: Step) => kind === "code" || kind === "expression";
  const flow = mapSteps(draft, (step) => (runsAnyway(step) ? patch(step, { pinned: undefined }) : step));
  function standIn({ key }: { key: string }) {
    const last = results.get(key);
    const isUsable = last?.record.status === "succeeded" && isUnchanged(last.run.flow, draft, key);
    return pins.get(key) ?? (isUsable ? last.record : undefined);
  }

  const paths = readers.map((key) => ({ key, before: visibleSteps(flow, key) }));
  for (const { key: step, before } of paths.sort((a, b) => b.before.length - a.before.length)) {
    if (tried.has(step) || signal.aborted) continue;
    for (const { key } of before) tried.add(key);
    await preview.run({
      ...{ flowId, project, step, signal, standIn, pace },
      flow: updateStep(flow, step, { pinned: { output: null } }),
      mode: "previous",
      ctx: inputCtxOf(flow),
      observer: {
        stepFinished({ key }, { status, output }) {
          if (status === "succeeded" || status === "failed") reached.add(key);
          if (status === "succeeded" && key !== step && !byKey.has(key)) byKey.set(key, output);
        },
      },
    });
  }
  return { byKey, reached };
}

function stepsThatRun(flow: Flow): string[] {
  const unreachable = unreachableKeys(flow);
  return allSteps(flow).flatMap(({ step, loops }) =>
    unreachable.has(step.key) || [step, ...loops].some(({ disabled }) => disabled) ? [] : step.key,
  );
}

/** A flow with no Input ctx is checked on the input of its latest run. */
function withSomeInput({ flow, results }: CheckOptions): Flow {
  const ctx = results.get(triggerOf(flow)?.key ?? "")?.run.ctx;
  return ctx && Object.keys(inputCtxOf(flow)).length === 0 ? setInputCtx(flow, ctx) : flow;
}

/** Every read in the flow that would find nothing. */
export async function findBreakages(options: CheckOptions): Promise<Breakage[]> {
  const { project, signal, onEarly } = options;
  const pace = createPace(signal);
  const flow = withSomeInput(options);
  const check = (key: string, outputs: Outputs) => ({ key, ...brokenReads(flow, key, outputs, project) });
  const early = await mapInSlices(stepsThatRun(flow), pace, (key) => check(key, NO_OUTPUTS));
  onEarly(early.flatMap(({ breakages }) => breakages));
  const outputs = await outputsBefore(
    early.flatMap(({ key, readsFields }) => (readsFields ? key : [])),
    { ...options, flow },
    pace,
  );
  const found = await mapInSlices(early, pace, (one) => (one.readsFields ? check(one.key, outputs) : one));
  return found.flatMap(({ breakages }) => breakages);
}
