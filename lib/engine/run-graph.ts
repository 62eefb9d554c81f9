import { isDropped } from "@/lib/flow/dropped-output";
import { bodyOf, edgesBy, runOrder } from "@/lib/flow/graph";
import type { RunResult, StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { withoutLists } from "@/lib/flow/state";
import { StepError, stepError } from "@/lib/flow/step-error";
import { Suspended } from "@/lib/flow/waiting";
import { Recorder } from "@/lib/recording/recorder";
import { definitionOf } from "@/lib/steps";
import type { PassStart } from "@/lib/steps/define-step";
import { isWaiting, outcomeOf, recordOf, scopeIn, type Frame } from "./frame";
import { Lull } from "./lull";
import type { PassKeeper, RunOptions } from "./options";
import { idleRecord } from "./records";
import { runStep, type StepRun } from "./run-step";
import { passFrame } from "./seen";
import { sleep } from "./sleep";

/** Nested loops multiply, so the passes of a whole run are bounded too: by this many times one loop's limit. */
const PASSES_PER_LOOP_LIMIT = 10;
/** Steps that never wait would hold the thread. After this long, a pass lets other work in first. */
const TURN_MS = 10;
const NEVER_STOPPED = new AbortController().signal;

/** Runs the graphs of one run: the flow itself, and each pass of its loops. */
export class GraphRunner {
  private readonly startedAtMs = performance.now();
  private turnEndsAtMs = this.startedAtMs + TURN_MS;
  private passCount = 0;
  private readonly recorder = new Recorder();

  constructor(private readonly options: RunOptions) {}

  /**
   * Runs the frame's steps, or `only` those, filling in its records. Each starts as soon as its parents have settled.
   * Gives the error of the step that stopped the graph, if one did. The steps after a suspended one get no record.
   */
  async runGraph(frame: Frame, outer: AbortSignal, only?: Set<string>): Promise<RunResult["error"]> {
    const incoming = edgesBy(frame.graph, "to");
    const stopper = new AbortController();
    const stop = () => stopper.abort();
    if (outer.aborted) stop();
    outer.addEventListener("abort", stop);

    let error: RunResult["error"] = null;
    const steps = only ? runOrder(frame.graph).filter(({ key }) => only.has(key)) : runOrder(frame.graph);
    const onSettled = frame.lull?.follow(frame.graph, steps);
    /** Gives whether the step, or one before it, is suspended. */
    const settled = new Map<string, Promise<boolean>>();
    const settle = async (step: Step) => {
      const held = await Promise.all((incoming.get(step.key) ?? []).map(({ from }) => settled.get(from)));
      if (held.includes(true)) return (onSettled?.(step), true);
      const mayStart =
        !stopper.signal.aborted || (bodyOf(step) && (await this.wasBegun(`${frame.trail ?? ""}${step.key}.0`, 0)));
      const scope = mayStart ? scopeIn(frame, step) : undefined;
      const record = await this.runOne(frame, step, scope, stopper.signal);
      if ((error ??= fatalErrorOf(step, record))) stop();
      onSettled?.(step);
      return record.status === "waiting";
    };
    try {
      for (const step of steps) settled.set(step.key, settle(step));
      await Promise.all(settled.values());
    } catch (thrown) {
      stop();
      throw thrown;
    } finally {
      outer.removeEventListener("abort", stop);
    }
    if (stopper.signal.aborted && frame.lull) giveUpWaiting(frame, steps);
    return error;
  }

  /** Runs one step on `scope`, or skips it when there is none, and records it in the frame. */
  async runOne(
    frame: Omit<Frame, "start">,
    step: Step,
    scope: Scope | undefined,
    signal: AbortSignal,
  ): Promise<StepRecord> {
    const { options } = this;
    const place = { key: step.key, passes: frame.passes };
    let record: StepRecord;
    const { journal } = options;
    const entry = (frame.trail ?? "") + step.key;
    const finding = journal?.find(entry);
    const earlier = finding && (await finding);
    const isLate = finding !== undefined && signal.aborted && !bodyOf(step);
    if (earlier) record = earlier;
    else if (scope && !isLate) {
      const startedAtMs = Math.round((performance.now() - this.startedAtMs + (journal?.elapsedMs ?? 0)) * 1000) / 1000;
      options.observer?.stepStarted?.(place, scope);
      const runPass: StepRun["runPass"] = (start, loopTry, keep, passSignal) =>
        this.runPass(
          {
            ...passFrame(frame, step, scope, start, {}),
            trail: `${loopTry}.${start.index}/`,
            ...(frame.lull && start.givesWay && { lull: new Lull() }),
          },
          start,
          loopTry,
          keep,
          passSignal,
        );
      const { recorder } = this;
      record = { ...(await runStep({ options, frame, step, scope, signal, entry, recorder, runPass })), startedAtMs };
      if (record.status !== "cancelled" && record.status !== "waiting")
        await journal?.add(entry, record, definitionOf(step).isPure ?? false);
    } else record = idleRecord(signal.aborted && options.waits?.isOpen(place) ? "cancelled" : "skipped");
    frame.records[step.key] = record;
    await options.observer?.stepFinished?.(place, record);
    return record;
  }

  /** A run that is stopped after a restart still goes through the passes that it had begun, so that their records stay. */
  private async wasBegun(loopTry: string, index: number): Promise<boolean> {
    return index < ((await this.options.journal?.passesBegun(loopTry)) ?? 0);
  }

  private async runPass(
    frame: Frame,
    { index, carried, lastOutput, state, lengths }: PassStart,
    loopTry: string,
    keep: PassKeeper["add"],
    signal: AbortSignal,
  ) {
    const maxPasses = this.options.host.limits.loopItems * PASSES_PER_LOOP_LIMIT;
    if (++this.passCount > maxPasses)
      throw stepError("size", `The run's loops have made more than ${maxPasses} passes in all.`);
    // Past this the pass is kept whatever happens, so that a loop's passes have no gaps.
    if (signal.aborted && !(await this.wasBegun(loopTry, index))) signal.throwIfAborted();
    if (performance.now() > this.turnEndsAtMs) {
      await sleep(0, NEVER_STOPPED);
      this.turnEndsAtMs = performance.now() + TURN_MS;
    }

    const error = await this.runGraph(frame, signal);
    const taken = carried && {
      carried: {
        lastOutput: isDropped(lastOutput) ? null : lastOutput,
        ...(lengths ? { state: withoutLists(state, lengths), lengths } : { state }),
      },
    };
    await keep({ index, steps: frame.records, ...taken });
    if (error) {
      const { step, message, ...failure } = error;
      throw new StepError({ ...failure, message: `Step "${step}" failed in pass ${index + 1}: ${message}` });
    }
    if (signal.aborted && isCutShort(frame)) signal.throwIfAborted();
    if (isWaiting(frame)) throw new Suspended();
    return { ...outcomeOf(frame), records: frame.records };
  }
}

function giveUpWaiting({ records }: Frame, steps: readonly Step[]): void {
  for (const { key } of steps) {
    const record = recordOf(records, key) ?? idleRecord("skipped");
    records[key] = record.status === "waiting" ? { ...record, status: "cancelled" } : record;
  }
}

const isCutShort = (frame: Frame) =>
  frame.graph.steps.some((step) => recordOf(frame.records, step.key)?.port === undefined && scopeIn(frame, step));

/** The step's error, if it is one that the run does not go on from. */
export const fatalErrorOf = ({ key }: Step, { error, port }: StepRecord): RunResult["error"] =>
  error && port === undefined ? { ...error, step: key } : null;
