// The messages between a sandbox's host (a runner process, or the preview's worker) and its caller.
// Bulky JSON text and bytes travel as `body` and `content`, so that they are never escaped or parsed on the way.
import type { Failure, FailureReason } from "@/lib/flow/failure";
import type { Readings } from "@/lib/flow/readings";
import type { LogLine } from "@/lib/flow/record";
import type { Source } from "@/lib/script/job";
import type { Body, GuestJob, GuestOutcome, Reads } from "./sandbox";

/** From the caller to the host. */
export type Command =
  | { type: "inspect"; id: number; source: Source }
  /**
   * `body` is the names. A `movable` run may be given back as `evicted`. The caller times a `routine` run from now, so
   * `started` is sent only if it lasts, and no `ready` follows: waking the caller costs more than a small script does.
   * One that `follows` begins when the run sent before it is done, and never if that one was dropped or sends `started`.
   * With `fedFor`, that run's value takes the place of this text in `body`. It is evicted if there is none, or it is too long.
   */
  | {
      type: "run";
      id: number;
      job: Omit<GuestJob, "namesJson">;
      movable: boolean;
      routine: boolean;
      follows: boolean;
      fedFor?: string;
      body: Body;
    }
  | { type: "cancel"; id: number }
  | { type: "answer"; question: number; body: Body; content?: Body }
  | { type: "refusal"; question: number; message: string; reason?: FailureReason };

/** From the host to the caller, which trusts none of it. */
export type Report =
  /** The sandbox is warm: once at the start, and again after each run that is not routine. */
  | { type: "ready" }
  | { type: "broken"; message: string }
  | { type: "asset"; question: number; path: string }
  | { type: "reads"; id: number; reads: Reads }
  | { type: "started"; id: number }
  | ({ type: "log"; id: number } & LogLine)
  | { type: "finding"; id: number; body: string }
  | { type: "call"; id: number; question: number; method: string; body: string; content?: Body; readings?: Readings }
  /** The run has left the thread free, and is not over. Sent at most once. */
  | { type: "waiting"; id: number }
  /** The run kept others from the thread and had touched nothing outside, so it was stopped, to start again alone. */
  | { type: "evicted"; id: number }
  /** `body` is the value. */
  | { type: "done"; id: number; outcome: Omit<GuestOutcome, "valueJson">; body?: string };

/** The host keeps within these, so the caller can take going past one as proof of a broken host. */
export const BOUNDS = {
  textLength: 65_536,
  warnings: 100,
  paths: 2000,
  openCalls: 256,
  assets: 2000,
};

/** Names of up to this length are read in well under a millisecond. */
export const ROUTINE_NAMES_LENGTH = 16_384;

/** How long a movable run may keep the others of its sandbox from the thread. */
export const TURN_MS = 200;

export const clip = (text: string): string =>
  text.length > BOUNDS.textLength ? `${text.slice(0, BOUNDS.textLength - 1)}…` : text;

export const clipFailure = (error: Failure): Failure => ({
  ...error,
  message: clip(error.message),
  stack: clip(error.stack),
});

/** A relative path that cannot lead out of the assets' folder, on any file system or in a URL. */
export const isAssetPath = (path: string): boolean => /^[\w@][\w@+!.-]*(\/[\w@][\w@+!.-]*)*$/.test(path);
