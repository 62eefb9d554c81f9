// What the preview asks of an instrumented script, and what that script says back. Both languages speak this.
import type { Json, Path } from "@/lib/flow/json";

/** A trace ends here, and says so. */
export const MAX_MOMENTS = 1_000_000;

/** A statement, a loop's head, or the expression that is an arrow's, a lambda's or a comprehension's body. All count from 1. */
export interface Site {
  line: number;
  column: number;
  /** Of a compound statement, only its head. Its value is shown on this line. */
  endLine: number;
  endColumn: number;
  /** The function around it. It is empty at the top level. */
  within: string;
  /** Tells functions of one name apart. */
  function: number;
  /** It is `debugger` or `breakpoint()`. */
  pauses?: boolean;
  /** A pattern, which has a moment only when unpacking a value into it throws. */
  isPattern?: boolean;
}

/** A value as it was at one moment. Looking ran none of the script's code. */
export interface SeenValue {
  /** In the language's words: "Array", "dict", "Order". */
  type: string;
  /** One short line, in the language's notation. */
  text: string;
  /** For the data view. What JSON cannot hold is a text, such as "[Circular]", "[Getter]" or "undefined". */
  json: Json;
  /** The paths in `json` of those texts, which tells them from real ones. */
  standIns?: Path[];
  /** A sentence on what `json` leaves out. */
  cut?: string;
  /** It is this very part of what the script was given, such as `["input", "orders", 36]`. */
  inputPath?: Path;
}

export interface Variable extends SeenValue {
  name: string;
  /** `script` is the top level. */
  scope: "local" | "closure" | "script";
}

/** What an expression or a path came to. */
export type Evaluation = { value: SeenValue; error?: undefined } | { value?: undefined; error: string };

/** A moment is the instant before a site runs. They count from 0. */
export type Probe =
  /** Every moment, and the first value of each site. */
  | { kind: "trace"; maxMoments: number }
  | { kind: "coverage" }
  /** The values of these moments, and the variables of the frames that `stack` names by their moments, innermost first. */
  | { kind: "state"; stack: number[]; values: number[]; until: number }
  /** The next three are asked at the moment `at`, in the frame that last ran the moment `frame`. */
  | { kind: "evaluate"; at: number; frame: number; expression: string }
  | { kind: "look"; at: number; frame: number; path: Path }
  | { kind: "origin"; at: number; frame: number; path: Path }
  /** The moments at which a site's condition holds, or fails to evaluate. */
  | { kind: "conditions"; conditions: Record<number, string>; until: number };

/** Sent as the script runs, so that what came before a kill is not lost. Lists add to those before them. */
export interface Finding {
  sites?: Site[];
  /** A site's index for each moment. `-n` changes to frame n, and the first time the moment that called it follows, or -1. */
  events?: number[];
  values?: [moment: number, text: string][];
  /** The moment of each log line, or -1. */
  logs?: number[];
  thrownAt?: number;
  /** The script had more moments than were asked for, and was stopped. */
  isCut?: boolean;
  /** The site that was reached. If the trace has another, the run did not repeat. */
  site?: number;
  variables?: Variable[][];
  evaluation?: Evaluation;
  origin?: number;
  hits?: number[];
  conditionErrors?: [site: number, message: string][];
  coverage?: Coverage;
}

/** The lines that hold code, by whether any of it ran. */
export interface Coverage {
  ran: number[];
  missed: number[];
}

/** How much a JavaScript script is made to tell: its moments, its variables too, or also all that it writes. */
export type TraceDetail = "moments" | "scopes" | "writes";

const detailFor = ({ kind }: Probe): TraceDetail =>
  kind === "origin" ? "writes" : kind === "trace" || kind === "coverage" ? "moments" : "scopes";

/** Such a run follows the order of answers and timers that the traced one had, so it need not wait for any timer. */
export const skipsWaits = (probe: Probe | undefined): boolean =>
  probe !== undefined && probe.kind !== "trace" && probe.kind !== "coverage";

export const withProbe = <Job extends { source: object }>(job: Job, probe: Probe | undefined): Job =>
  probe ? { ...job, probe, source: { ...job.source, trace: detailFor(probe) } } : job;

/** The names that one block or function of a JavaScript script declares. */
export interface Scope {
  names: string[];
  /** An index into the script's scopes. The top level is the first, and has -1. */
  parent: number;
  /** The scope of the function that it lies in. */
  owner: number;
}

// The rest is also in python/runnel_trace/limits.py.

export const LINE_LENGTH = 120;
/** How many stops of breakpoints with conditions are looked for. */
export const MAX_HITS = 100_000;

/** How much of a value is shown: among a frame's variables, and when it alone is asked for. */
export const ROOM = {
  listed: { values: 300, items: 100, depth: 8, characters: 1000 },
  asked: { values: 20_000, items: 2000, depth: 32, characters: 100_000 },
};
export type Room = typeof ROOM.listed;

/** Reports thin out, so that a short script is followed closely and a long one pays little. */
export const nextReportAt = (moment: number): number => moment + Math.min(1 + (moment >> 3), 20_000);
