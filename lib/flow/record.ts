import type { Failure } from "./failure";
import type { Json, JsonObject } from "./json";
import { MEGABYTE } from "./limits";
import type { Readings } from "./readings";

export const RUN_MODES = ["flow", "previous", "node", "last-run"] as const;
export type RunMode = (typeof RUN_MODES)[number];

export const RUN_STATUSES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export type StepStatus = "succeeded" | "failed" | "skipped" | "cancelled" | "waiting";

export interface LogLine {
  /** The console method's name. Python's standard output is `log`, and its standard error `error`. */
  level: string;
  text: string;
}

export interface StepStats {
  cpuTimeMs: number;
  wallTimeMs: number;
  fetchCount: number;
  dbQueryCount: number;
}

export interface ScriptLimits {
  timeoutMs: number;
  memoryMb: number;
  /** Time spent computing. Only saved scripts have this limit. */
  cpuMs?: number;
}

/** How much of its scripts' calls one run keeps, and as much again of its other steps'. */
export const MAX_RECORDED_BYTES = 8 * MEGABYTE;

/** A call to the world outside, as it is recorded. With no `result` or `error`, its caller did not wait for the answer. */
export type Call = {
  /** The action's name. */
  method: string;
  args: Json;
  result?: Json;
  error?: Failure | string;
  /** When it began, after the first call of its attempt. */
  afterMs?: number;
  durationMs?: number;
  /** Its input was not valid, or its step was not granted it, so nothing was sent. */
  refused?: boolean;
  /** The answer was past `MAX_RECORDED_BYTES`, and is not kept. */
  tooLarge?: boolean;
};

/** What one step did. The records of its ancestors are enough to rebuild all that it saw. */
export interface StepRecord {
  status: StepStatus;
  output: Json;
  error: Failure | null;
  attempts: number;
  logs: LogLine[];
  warnings: string[];
  stats: StepStats;
  /** The port that the output left by. Absent when the run did not go on from this step. */
  port?: string;
  /** Milliseconds after the run's start. */
  startedAtMs?: number;
  /** What the step wrote to `state`. */
  wrote?: JsonObject;
  /** What it added to lists in `state`, after that. */
  appended?: JsonObject;
  /** Of a loop: the lists that grew from pass to pass, of which each pass saw a beginning. */
  lists?: JsonObject;
  /** What its expressions came to, for a kind whose passes or message are rebuilt from what it saw. */
  expressions?: JsonObject;
  limits?: ScriptLimits;
  /** Set when the step did not run, and the output comes from its pin or from an earlier run. */
  source?: "pinned" | "recorded";
  /** The step finished in the failed run that this one continues, and did not run again. */
  isInherited?: boolean;
  /** The run that a Sub-flow step started. */
  childRunId?: string;
  /** The output was past the size limit, and `null` stands in its place. */
  isOutputDropped?: boolean;
  passes?: PassRecord[];
  /** These two sum up a loop's passes, where those are stored apart from its record. */
  passCount?: number;
  /** The indexes of the passes in which a step failed. */
  failedPasses?: number[];
  /** Those of every attempt, kept for replay. The API leaves them out. */
  calls?: Call[];
  /** Those of each of its scripts that read any. */
  readings?: Readings[];
}

export type StepRecords = Record<string, StepRecord>;

/** Names one run of a step: its key, and the pass of each loop around it. */
export const placeId = (key: string, passes: readonly number[] = []): string => [key, ...passes].join(".");

export interface PassRecord {
  index: number;
  steps: StepRecords;
  /** What the pass took over from the one before it, in a loop where that happens. */
  carried?: {
    lastOutput: Json;
    state: JsonObject;
    /** `state` also held this much of each of the loop's `lists`. */
    lengths?: Record<string, number>;
  };
}

/** What the engine gives back. The server adds an id and times, and stores it as a run. */
export interface RunResult {
  status: "succeeded" | "failed" | "cancelled" | "waiting";
  output: Json;
  state: JsonObject;
  error: (Failure & { step: string }) | null;
  steps: StepRecords;
}
