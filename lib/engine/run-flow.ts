import { droppedMessage, isDropped } from "@/lib/flow/dropped-output";
import { allSteps, ancestorKeys, findStep, runOrder, type Placed } from "@/lib/flow/graph";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { RunResult, StepRecord, StepRecords } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import { withExpressions, type Scope } from "@/lib/flow/scope";
import { stateAfter } from "@/lib/flow/state";
import { failure, toFailure } from "@/lib/flow/step-error";
import { isWaiting, outcomeOf, recordOf, scopeIn, type Frame } from "./frame";
import { linksAround } from "./links";
import { Lull } from "./lull";
import type { RunOptions } from "./options";
import { idleRecord } from "./records";
import { fatalErrorOf, GraphRunner } from "./run-graph";
import { passFrame, samplePass, walkTo } from "./seen";
import { aloneScope, startScope } from "./start-scope";
import { loopValues } from "./step-expressions";

interface Running {
  options: RunOptions;
  runner: GraphRunner;
  signal: AbortSignal;
  /** The flow's own frame. */
  top: Frame;
}

type Ending = { error: RunResult["error"]; output?: Json; state?: JsonObject };

async function runWhole({ options, runner, signal, top }: Running): Promise<Ending> {
  const error = await runner.runGraph(top, signal);
  const { output, wrote } = outcomeOf(top);
  const state = { ...top.start.state, ...wrote };
  if (!isDropped(output)) return { error, output, state };
  if (error || signal.aborted || isWaiting(top) || options.isOutputRead?.() === false) return { error, state };
  const step = runOrder(top.graph).find(({ key }) => recordOf(top.records, key)?.isOutputDropped)?.key ?? "";
  return { error: { ...failure("size", droppedMessage(step)), step }, state };
}

async function runTested(
  { runner, signal, top }: Running,
  { step, graph }: Placed,
  scope: Scope | undefined,
): Promise<Ending> {
  const record = await runner.runOne({ ...top, graph }, step, signal.aborted ? undefined : scope, signal);
  return {
    error: fatalErrorOf(step, record),
    output: record.output,
    state: { ...stateAfter((scope ?? top.start).state, record) },
  };
}

/** A loop around a tested step does not run, and has a record only to keep what its expressions gave. */
async function evaluateLoop({ options, signal, top }: Running, loop: Step, scope: Scope, recorded?: JsonObject) {
  const expressions = await loopValues({ host: options.host, signal }, loop, scope, recorded);
  if (expressions) top.records[loop.key] = idleRecord("skipped", { expressions });
  return expressions;
}

/** Runs the step's ancestors, then the step. Each loop around it makes one pass, whose records lie beside the others. */
async function runWithAncestors(running: Running, tested: Placed): Promise<Ending> {
  const { options, runner, signal } = running;
  let frame = running.top;
  let scope: Scope | undefined;
  for (const step of [...tested.loops, tested.step]) {
    const error = await runner.runGraph(frame, signal, ancestorKeys(frame.graph, step.key));
    if (error || isWaiting(frame)) return { error };
    scope = scopeIn(frame, step);
    if (!scope || step === tested.step) break;
    try {
      const listing = withExpressions(scope, await evaluateLoop(running, step, scope));
      const start = samplePass(step, listing, (step === tested.loops.at(-1) && options.ctx) || {});
      frame = passFrame(frame, step, scope, start, frame.records);
    } catch (thrown) {
      return { error: signal.aborted ? null : { ...toFailure(thrown), step: step.key } };
    }
  }
  return runTested(running, tested, scope);
}

async function runOnLastRun(running: Running, tested: Placed): Promise<Ending> {
  const { flow, ctx, recorded = {} } = running.options;
  const { key } = tested.step;
  try {
    const walk = walkTo(flow, ctx, recorded, key, [], true);
    let stop = walk.next();
    while (!stop.done)
      stop = walk.next(await evaluateLoop(running, stop.value.loop, stop.value.scope, stop.value.values));
    const scope = stop.value;
    if (!scope)
      return {
        error: { ...failure("config", `The last run did not reach the step "${key}". Run the flow first.`), step: key },
      };
    // Keeping the ancestors' records lets this run be the last run of the next such test.
    for (const { step, record } of scope.ancestors)
      running.top.records[step.key] = {
        ...record,
        output: record.isOutputDropped ? null : record.output,
        passes: undefined,
        source: "recorded",
      };
    scope.links = linksAround(flow, key, running.top.linkTo);
    return await runTested(running, tested, scope);
  } catch (thrown) {
    return { error: running.signal.aborted ? null : { ...toFailure(thrown), step: key } };
  }
}

function runMode(running: Running): Promise<Ending> {
  const { flow, ctx, mode = "flow", step = "" } = running.options;
  if (mode === "flow") return runWhole(running);
  const tested = findStep(flow, step);
  if (!tested) throw new Error(`The flow has no step "${step}".`);
  if (mode === "node") return runTested(running, tested, aloneScope(flow, step, ctx, running.top.linkTo));
  return mode === "previous" ? runWithAncestors(running, tested) : runOnLastRun(running, tested);
}

/** Records in the order of the file, whichever step finished first. */
const inFileOrder = ({ graph, records }: Frame): StepRecords =>
  Object.fromEntries(
    allSteps(graph).flatMap(({ step: { key } }) => (recordOf(records, key) ? [[key, records[key] as StepRecord]] : [])),
  );

/** Runs a flow, or tests one of its steps. A step's failure is part of the result, and so is being cancelled or suspended. */
export async function runFlow(options: RunOptions): Promise<RunResult> {
  const { flow, ctx, waits, step: tested, signal = new AbortController().signal } = options;
  const top: Frame = {
    graph: flow,
    start: startScope(flow, ctx, waits?.linkTo),
    passes: [],
    records: {},
    isRunning: true,
  };
  if (waits) {
    top.lull = new Lull(waits.hasNews);
    // The step that a test is of runs outside its loops.
    top.linkTo = ({ key, passes }) => waits.linkTo({ key, passes: key === tested ? [] : passes });
  }
  const {
    error,
    output = null,
    state = top.start.state,
  } = await runMode({ options, runner: new GraphRunner(options), signal, top });
  const status = error ? "failed" : signal.aborted ? "cancelled" : isWaiting(top) ? "waiting" : "succeeded";
  return { status, output: status === "succeeded" ? output : null, state, error, steps: inFileOrder(top) };
}
