import { edgesBy, ERROR_PORT, portOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import type { StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { StepError, toFailure } from "@/lib/flow/step-error";
import { definitionOf, errorActionOf, outPortsOf } from "@/lib/steps";
import type { StepContext, StepReport } from "@/lib/steps/define-step";
import { portAfterFailure, tryStep, type Tried } from "./attempts";
import type { Frame } from "./frame";
import type { RunOptions } from "./options";
import { emptyReport, idleRecord } from "./records";
import { unknownFieldProblems } from "./validate";

export interface StepRun {
  options: RunOptions;
  frame: Pick<Frame, "graph" | "passes">;
  step: Step;
  scope: Scope;
  signal: AbortSignal;
  runBody(report: StepReport): StepContext<unknown>["runBody"];
}

/** Decides how the step ends, and whether the run goes on from it. */
function conclude({ options, frame, step, signal }: StepRun, { outcome, error }: Tried): Partial<StepRecord> {
  if (outcome) return { status: "succeeded", ...outcome, port: outcome.port ?? outPortsOf(step)[0] };
  if (signal.aborted) return { status: "cancelled" };
  if (error.reason === "needs-server") {
    const standIn = options.standIn?.({ key: step.key, passes: frame.passes });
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
  const { flow, info, host, stepTimeoutMs } = options;
  const port = outPortsOf(step)[0];
  if (!step.disabled && step.pinned && info.environment === "test")
    return idleRecord("succeeded", { output: step.pinned.output, port, source: "pinned" });

  const report = emptyReport();
  report.warnings.push(...unknownFieldProblems(step).map(({ message }) => message));
  const place = { key: step.key, passes: frame.passes };
  async function run(config: unknown) {
    delete report.passes;
    const context = {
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
      runBody: stepRun.runBody(report),
    };
    const outcome = step.disabled ? { output: scope.lastOutput } : await definitionOf(step).run(context);
    assertFits(outcome.output, host.limits, "The step's output");
    if (outcome.wrote) assertFits(outcome.wrote, host.limits, "What the step writes to state");
    return outcome;
  }

  const runOrFailAsRecorded = (config: unknown) =>
    run(config).catch((thrown: unknown) => {
      const standIn = toFailure(thrown).reason === "needs-server" ? options.standIn?.(place) : undefined;
      throw standIn?.error && standIn.port === undefined ? new StepError(standIn.error) : thrown;
    });

  const startedAtMs = performance.now();
  const attempt = options.standIn ? runOrFailAsRecorded : run;
  const { attempts, ...tried } = await tryStep(step, attempt, signal, report);
  // A script's own time leaves out starting an interpreter or waiting for one. Any other step is timed from outside.
  if (!report.limits || attempts > 1)
    report.stats.wallTimeMs = Math.round((performance.now() - startedAtMs) * 1000) / 1000;
  report.passes?.sort((a, b) => a.index - b.index);
  return { status: "failed", output: null, error: null, attempts, ...report, ...conclude(stepRun, tried) };
}
