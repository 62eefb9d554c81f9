import { LRUCache } from "lru-cache";
import type { Bridge } from "@/lib/actions/call";
import { DEFAULT_SIZE_LIMITS, MEGABYTE } from "@/lib/flow/limits";
import { StepError, toFailure } from "@/lib/flow/step-error";
import { FORMATS_JOB } from "@/lib/formats/job";
import { failedOutcome, toGuestJob, toScriptResult } from "@/lib/sandbox/script-result";
import type { GuestJob } from "@/lib/sandbox/sandbox";
import { isFileCall } from "@/lib/script/file-pieces";
import type { Language, ScriptJob, ScriptResult } from "@/lib/script/job";
import { excuseContainerFailure, isForContainer, refuseContainerJob } from "./container";
import { Lane, type Execution, type OnFinding } from "./lane";
import { TextNumbers, type Texts } from "./large-texts";

const MAX_MEMORY_MB = 512;
const MAX_KEPT_LENGTH = 128 * MEGABYTE;

/** How one preview uses the results of those before it. */
export interface Reuse {
  /** Whether an earlier result may stand in for this job's. */
  isAllowed: boolean;
  /** How often this preview has met each job. A loop's passes may be the same job, and still each has its own result. */
  counts: Map<string, number>;
}

const toResult = ({ outcome, ...seen }: Execution) => toScriptResult(outcome, seen, DEFAULT_SIZE_LIMITS);

function keyOf(stepKey: string, { namesJson, repeat, ...job }: GuestJob, { counts }: Reuse): string {
  const step = `${stepKey}\0${JSON.stringify(job)}`;
  const count = counts.get(step) ?? 0;
  counts.set(step, count + 1);
  return `${count}\0${namesJson.length}\0${step}`;
}

/** Runs the preview's scripts, and keeps their results for as long as they and what they read stay the same. */
export class PreviewScripts {
  private readonly javascript = new Lane("quickjs");
  private readonly python = new Lane("pyodide");
  private readonly formats = new Lane("formats");
  private readonly numbers = new TextNumbers();
  private readonly kept = new LRUCache<string, { namesJson: string; repeatJson?: string; result: ScriptResult }>({
    maxSize: MAX_KEPT_LENGTH,
  });

  warm(language: Language): void {
    this.laneOf(language).warm();
  }

  /** Python can linger in its worker, so one flow's worker never sees another's data. */
  changeFlow(): void {
    this.python.forget();
    this.formats.forget();
    this.numbers.clear();
    this.kept.clear();
  }

  dispose(): void {
    this.javascript.dispose();
    this.python.dispose();
    this.formats.dispose();
    this.numbers.clear();
    this.kept.clear();
  }

  /**
   * Rejects as soon as the signal aborts, although the worker may take a moment longer to be free.
   * `interrupt` ends only the script, which then has a result with its logs so far.
   */
  run(
    job: ScriptJob,
    reuse: Reuse,
    signal: AbortSignal,
    bridge: Bridge,
    finding?: OnFinding,
    interrupt?: AbortSignal,
  ): Promise<ScriptResult> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const onAbort = () => reject(signal.reason);
      signal.addEventListener("abort", onAbort);
      void this.execute(job, reuse, interrupt ? AbortSignal.any([signal, interrupt]) : signal, bridge, finding)
        .catch((error) => toResult({ outcome: failedOutcome(toFailure(error)), logs: [], wallTimeMs: 0 }))
        .then(resolve)
        .finally(() => signal.removeEventListener("abort", onAbort));
    });
  }

  private async execute(
    job: ScriptJob,
    reuse: Reuse,
    signal: AbortSignal,
    bridge: Bridge,
    finding?: OnFinding,
  ): Promise<ScriptResult> {
    const isForFile = job.features.internal && job.source.code === FORMATS_JOB.source.code;
    const lane = isForFile ? this.formats : this.laneOf(job.source.language);
    const reads = await lane.inspect(job.source, signal);
    const refusal = isForContainer(job) && refuseContainerJob(job, reads);
    if (refusal) throw new StepError(refusal);

    const limits = { ...job.limits, memoryMb: Math.min(job.limits.memoryMb, MAX_MEMORY_MB) };
    const texts: Texts = new Map();
    // The console and a breakpoint's condition may read what the script does not.
    const isOpen = ["evaluate", "look", "conditions"].includes(job.probe?.kind ?? "");
    const guestJob = toGuestJob({ ...job, limits }, isOpen ? "all" : reads, DEFAULT_SIZE_LIMITS, (text) =>
      this.numbers.refer(text, texts),
    );
    const { namesJson } = guestJob;
    const key = keyOf(`${job.stepKey}\0${job.runtime}\0${JSON.stringify(job.grants)}`, guestJob, reuse);
    const kept = reuse.isAllowed ? this.kept.get(key) : undefined;
    const repeatJson = JSON.stringify(job.repeat);
    if (kept?.namesJson === namesJson && (!kept.result.readings || kept.repeatJson === repeatJson)) return kept.result;

    let hasCalled = false;
    const execution = await lane.run(
      guestJob,
      texts,
      signal,
      // A file's id stands for its bytes, so reading or writing one always gives the same.
      (name, input) => ((hasCalled ||= !isFileCall(name)), bridge(name, input)),
      finding,
    );
    const result = await toResult(execution);
    if (result.error && isForContainer(job)) result.error = excuseContainerFailure(result.error);
    const size =
      key.length +
      namesJson.length +
      (execution.outcome.valueJson?.length ?? 0) +
      result.logs.reduce((sum, { text }) => sum + text.length, 0);
    const isScriptsOwn =
      !signal.aborted && result.error?.reason !== "unavailable" && result.error?.reason !== "cancelled";
    // What a script makes of its calls depends on the recording too.
    if (reuse.isAllowed && isScriptsOwn && !hasCalled) this.kept.set(key, { namesJson, repeatJson, result }, { size });
    return result;
  }

  private laneOf(language: Language): Lane {
    return language === "python" ? this.python : this.javascript;
  }
}
