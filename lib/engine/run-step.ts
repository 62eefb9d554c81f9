import type { Caller } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import { droppedMessage, isDropped } from "@/lib/flow/dropped-output";
import { bodyOf, edgesBy, ERROR_PORT, portOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import type { PassRecord, StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { StepError, toFailure } from "@/lib/flow/step-error";
import { isAnswered } from "@/lib/recording/player";
import { Suspended, type Waiter } from "@/lib/flow/waiting";
import type { Recorder } from "@/lib/recording/recorder";
import { definitionOf, errorActionOf, expressionsOf, outPortsOf } from "@/lib/steps";
import type { Headway, PassStart, StepContext, StepReport } from "@/lib/steps/define-step";
import { portAfterFailure, tryStep, type Tried } from "./attempts";
import { withBridge } from "./bridge";
import { makeCall } from "./calls";
import type { Frame } from "./frame";
import type { PassKeeper, RunOptions } from "./options";
import { paceTries } from "./pace-tries";
import { varsOf } from "./reach";
import { emptyReport, idleRecord } from "./records";
import { sleep } from "./sleep";
import { withValues } from "./step-expressions";
import { StepReadings } from "./step-readings";
import { unknownFieldProblems } from "./validate";

export interface StepRun {
  options: RunOptions;
  frame: Pick<Frame, "graph" | "passes" | "lull">;
  step: Step;
  scope: Scope;
  signal: AbortSignal;
  /** The step's place in the run's journal. */
  entry: string;
  recorder: Recorder;
  /** `loopTry` is the loop's place and its try. */
  runPass(
    start: PassStart,
    loopTry: string,
    keep: PassKeeper["add"],
    signal: AbortSignal,
  ): ReturnType<StepContext<unknown>["runBody"]>;
}

function keepInMemory(): PassKeeper {
  const passes: PassRecord[] = [];
  return { add: (pass) => void passes.push(pass), close: () => ({ passes }) };
}

const waiterOf = ({ frame: { passes, lull }, step, signal, entry }: StepRun, tryIndex: number): Waiter => ({
  place: { key: step.key, passes },
  turn: `${entry}.${tryIndex}`,
  signal,
  park: (watch) => lull?.park(signal, watch) ?? watch(signal),
});

/** What one try of a step is handed. */
function contextOf(
  stepRun: StepRun,
  config: unknown,
  report: StepReport,
  headway: Headway,
  readings: StepReadings,
  tryIndex: number,
  keep: PassKeeper["add"],
): StepContext<unknown> {
  const { options, frame, step, scope, signal, entry, recorder } = stepRun;
  const { flow, info, host, stepTimeoutMs, journal } = options;
  const place = { key: step.key, passes: frame.passes };
  const outlet = { host, recorder, report };
  const warn = (text: string) => void (report.warnings.includes(text) || report.warnings.push(text));
  const waiter = () => waiterOf(stepRun, tryIndex);
  const asCaller = { place, entry, waiter, signal, stats: report.stats, warn, noteReadings: readings.note };
  const loopTry = `${entry}.${tryIndex}`;
  let caller: Caller | undefined;
  return {
    config,
    step,
    place,
    scope,
    flow,
    info,
    stepTimeoutMs,
    host,
    signal,
    report,
    headway,
    call(action, input, withSecrets) {
      caller ??= { ...asCaller, reach: definitionOf(step).reach(config, { vars: varsOf(flow) }) };
      return makeCall(outlet, caller, action, input as Payload, {
        withSecrets: withSecrets as Payload,
      }) as Promise<never>;
    },
    withBridge: (grant, run) => withBridge(outlet, { ...asCaller, ...grant }, readings.begin(), run),
    async decide(index, judge) {
      const id = `${loopTry}.${index}/#decision`;
      const earlier = journal?.recall(id);
      if (earlier !== undefined) return earlier as never;
      const verdict = await judge();
      await journal?.note(entry, id, verdict);
      return verdict;
    },
    runBody: (start, passSignal) => stepRun.runPass(start, loopTry, keep, passSignal),
    async pause(delayMs) {
      if (options.waits) return options.waits.pause(waiter(), "wait", delayMs);
      if (!host.skipsWaits) await sleep(delayMs, signal);
      signal.throwIfAborted();
    },
  };
}

/** Decides how the step ends, and whether the run goes on from it. Without `tried` it is suspended. */
function conclude({ options, frame, step, signal }: StepRun, tried: Tried | undefined): Partial<StepRecord> {
  if (!tried) return { status: signal.aborted ? "cancelled" : "waiting" };
  const { outcome, error } = tried;
  if (outcome) {
    const dropped = isDropped(outcome.output) && { output: null, isOutputDropped: true };
    return { status: "succeeded", ...outcome, ...dropped, port: outcome.port ?? outPortsOf(step)[0] };
  }
  if (signal.aborted) return { status: "cancelled" };
  if (error.reason === "needs-server") {
    const standIn = options.host.standIn?.({ key: step.key, passes: frame.passes });
    return standIn ? { status: "succeeded", port: outPortsOf(step)[0], ...standIn, source: "recorded" } : { error };
  }
  const hasErrorEdge = edgesBy(frame.graph, "from")
    .get(step.key)
    ?.some((edge) => portOf(edge) === ERROR_PORT);
  if (hasErrorEdge) return { error, output: error as Json, port: ERROR_PORT };
  return errorActionOf(step) === "continue"
    ? { error, output: step.onError?.default ?? null, port: portAfterFailure(step) }
    : { error };
}

/** Runs one step with its error handling. Whatever happens becomes its record. */
export async function runStep(stepRun: StepRun): Promise<StepRecord> {
  const { options, frame, step, scope, signal } = stepRun;
  const { info, host } = options;
  const port = outPortsOf(step)[0];
  if (!step.disabled && step.pinned && info.environment === "test")
    return idleRecord("succeeded", { output: step.pinned.output, port, source: "pinned" });

  const report = emptyReport();
  report.warnings.push(...unknownFieldProblems(step).map(({ message }) => message));
  const place = { key: step.key, passes: frame.passes };
  const readings = new StepReadings(
    { host, recorder: stepRun.recorder, report },
    place,
    stepRun.entry,
    options.journal,
  );
  const pacing = paceTries(options, stepRun.entry, report, (tryIndex) => waiterOf(stepRun, tryIndex));
  let evaluated: Parameters<typeof withValues>[2] | undefined;
  let keeper: PassKeeper | undefined;
  const keep = (pass: PassRecord) => (keeper ??= options.journal?.keepPasses(place) ?? keepInMemory()).add(pass);
  async function run(config: unknown) {
    keeper = undefined;
    if (pacing.tries > 0 && bodyOf(step)) options.journal?.forget(stepRun.entry);
    let context = contextOf(stepRun, config, report, pacing.headway, readings, pacing.tries++, keep);
    const expressions = !step.disabled && expressionsOf(step, config);
    if (expressions) {
      context = await withValues(context, expressions, (evaluated ??= new Map()));
      const { sends, samplePass } = definitionOf(step);
      if (sends ?? samplePass) report.expressions = context.scope.expressions;
    }
    const outcome = step.disabled ? { output: scope.lastOutput } : await definitionOf(step).run(context);
    if (isDropped(outcome.output)) report.warnings.push(droppedMessage(step.key));
    else assertFits(outcome.output, host.limits, "The step's output");
    if (outcome.wrote) assertFits(outcome.wrote, host.limits, "What the step writes to state");
    return outcome;
  }

  const runOrFailAsRecorded = (config: unknown) =>
    run(config).catch((thrown: unknown) => {
      const standIn = toFailure(thrown).reason === "needs-server" ? host.standIn?.(place) : undefined;
      throw standIn?.error && standIn.port === undefined ? new StepError(standIn.error) : thrown;
    });

  const runOrAbandonWaits = (config: unknown) =>
    run(config).catch(async (thrown: unknown) => {
      if (!(thrown instanceof Suspended) && !signal.aborted) await options.waits?.abandon(stepRun.entry);
      throw thrown;
    });

  const startedAtMs = performance.now();
  const attempt = host.standIn ? runOrFailAsRecorded : options.waits && bodyOf(step) ? runOrAbandonWaits : run;
  let tried: (Tried & { attempts: number }) | undefined;
  try {
    tried = await tryStep(step, attempt, signal, report, () => keeper !== undefined, pacing);
  } catch (thrown) {
    if (!(thrown instanceof Suspended)) throw thrown;
  }
  const attempts = tried?.attempts ?? pacing.tries;
  // A script's own time leaves out starting an interpreter or waiting for one. Any other step is timed from outside.
  if (!report.limits || attempts > 1)
    report.stats.wallTimeMs = Math.round((performance.now() - startedAtMs) * 1000) / 1000;
  // The calls say what was sent, and fewer people may read those.
  if (report.expressions && !report.limits && report.calls?.every(isAnswered)) delete report.expressions;
  const kept = keeper?.close();
  kept?.passes?.sort((a, b) => a.index - b.index);
  return { status: "failed", output: null, error: null, attempts, ...report, ...kept, ...conclude(stepRun, tried) };
}
