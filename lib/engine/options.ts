import type { Json } from "@/lib/flow/json";
import type { LinkTo } from "@/lib/flow/links";
import type { PassRecord, RunMode, StepRecord, StepRecords } from "@/lib/flow/record";
import type { Flow, InputCtx } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { Waiter } from "@/lib/flow/waiting";
import type { Host } from "@/lib/host";
import type { RunInfo, StepPlace } from "@/lib/flow/run-info";

export interface RunObserver {
  stepStarted?(place: StepPlace, scope: Scope): void;
  /** Called by the host, with what a running step is busy with before its script, or with nothing when that is over. */
  stepProgress?(key: string, text?: string): void;
  /** Called by the host, with as much of a chat's answer as the model has written. */
  stepReply?(key: string, text: string): void;
  /** Skipped steps are reported too. Later steps wait for a returned promise. */
  stepFinished?(place: StepPlace, record: StepRecord): void | Promise<void>;
}

/** Takes the passes of one try of a loop, each as it ends. */
export interface PassKeeper {
  /** The loop waits for a returned promise. It must not reject. */
  add(pass: PassRecord): Promise<unknown> | undefined;
  /** What the loop's record says of them. */
  close(): Pick<StepRecord, "passes" | "passCount" | "failedPasses">;
}

/** Lets a run go on after its process has died. A place names a step, and the try and pass of each loop around it. */
export interface RunJournal {
  /** How long the run had already been going. */
  elapsedMs: number;
  /** A step that has a record does not run again. */
  find(place: string): Promise<StepRecord | undefined> | undefined;
  /** How many passes had been begun before the run started again. `loopTry` is a loop's place and its try. */
  passesBegun(loopTry: string): Promise<number>;
  /** Lets finished passes leave memory. */
  keepPasses(loop: StepPlace): PassKeeper;
  /** The step counts as finished once a returned promise resolves. It must not reject. */
  add(place: string, record: StepRecord, isPure: boolean): Promise<unknown> | undefined;
  /** What was noted under `id` before the run started again. It is given once. */
  recall(id: string): Json | undefined;
  /** Keeps a call's answer or a decision until the step at `place` has finished. It counts once a returned promise resolves. */
  note(place: string, id: string, value: Json): Promise<unknown> | undefined;
  /** The loop at `place` begins another try. */
  forget(place: string): void;
  /** What the step at `place` had noted before the run started again is not to be recalled. */
  discard(place: string): void;
}

/** Lets a run be suspended. It comes with a journal. */
export interface RunWaits {
  /** Nobody is waiting for the run's end. */
  isUnattended(): boolean;
  linkTo: LinkTo;
  /** Counts from when this try first asked. Rejects when the step is stopped or suspended. */
  pause(waiter: Waiter, kind: "wait" | "retry", delayMs: number): Promise<void>;
  /** Asked just before the run is suspended: whether a waiting step can go on after all. It must not reject. */
  hasNews(): Promise<boolean>;
  /** Whether the step was waiting when the run started again. */
  isOpen(place: StepPlace): boolean;
  /** The loop at `place` has failed, so nothing in it waits any longer. It must not reject. */
  abandon(place: string): Promise<void>;
}

export interface RunOptions {
  /** From `loadFlow`, and free of the problems that `assertRunnable` refuses. */
  flow: Flow;
  ctx?: InputCtx;
  mode?: RunMode;
  /** The key of the step that every mode but `flow` tests. It may be inside a loop. */
  step?: string;
  stepTimeoutMs?: number;
  /** Records of an earlier run on the same `ctx`, from which the mode `last-run` takes the step's ancestors. */
  recorded?: StepRecords;
  info: RunInfo;
  host: Host;
  signal?: AbortSignal;
  observer?: RunObserver;
  journal?: RunJournal;
  waits?: RunWaits;
  /** Asked at the end. Unless it says no, a run fails if its output was too large to keep. */
  isOutputRead?(): boolean;
}
