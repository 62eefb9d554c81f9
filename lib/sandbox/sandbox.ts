// What every interpreter offers. A sandbox runs inside a runner process or the preview's worker, never in the server.
import type { Failure } from "@/lib/flow/failure";
import type { Path } from "@/lib/flow/json";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Readings, Repeat } from "@/lib/flow/readings";
import type { LogLine, ScriptLimits } from "@/lib/flow/record";
import type { Features, Source } from "@/lib/script/job";
import type { Probe } from "@/lib/script/probe";

/** The files of public/sandbox, by their path there. A runner is handed them; the preview fetches them. */
export interface Assets {
  bytes(path: string): Promise<Uint8Array<ArrayBuffer>>;
  text(path: string): Promise<string>;
}

/** A `ScriptJob` as it crosses into a sandbox. */
export interface GuestJob {
  source: Source;
  /** The JSON text of an object of top-level names. Integers beyond 2^53 are written out in full. */
  namesJson: string;
  /** On `v8`, its UTF-8 may stand in its place. Bytes reach a worker without a copy, and text only with two. */
  namesBytes?: Uint8Array<ArrayBuffer>;
  spread?: string;
  features: Features;
  /** The tools to define as async globals. */
  tools: string[];
  limits: ScriptLimits & Pick<SizeLimits, "outputBytes" | "jsonDepth">;
  probe?: Probe;
  repeat?: Repeat;
}

export type Body = string | Uint8Array<ArrayBuffer>;

/** A call's input, or its answer. */
export interface Packet {
  json: string;
  /** The body of a request or of a response. It travels beside the JSON, so that it is never escaped or encoded. */
  content?: Body;
  /** Beside an input: what the script has read since its last call. */
  readings?: Readings;
}

/** A running script's only way out. */
export interface Link {
  /** Aborts when the result is no longer wanted. */
  signal?: AbortSignal;
  /** Called now and then while the script holds the thread, with how long it has done so without waiting. */
  computing?(turnMs: number): void;
  /** Called whenever the script leaves the thread to wait. */
  resting?(): void;
  /** Called once, just before the script's first line. The clock of the time limit starts here. */
  started(): void;
  /** Called as each line is written, so that the log survives a kill. */
  log(line: LogLine): void;
  /** The JSON text of a `Finding` of the job's probe. */
  finding?(json: string): void;
  /** A bridge call. It rejects with a message for the script. */
  call(method: string, input: Packet): Promise<Packet>;
}

export interface GuestOutcome {
  /** Absent when the script failed or gave no value. */
  valueJson?: string;
  error?: Failure;
  warnings: string[];
  cpuTimeMs: number;
  readings?: Readings;
  /** The sandbox could not be made clean again, so whatever hosts it must be replaced. */
  spent?: boolean;
}

/**
 * The paths under free names that a script can read, such as `["input", "order", "id"]`. It may read all that lies
 * beneath each. `"all"` when parsing cannot tell, as with `eval`. The rest need not be sent to it.
 */
export type Reads = Path[] | "all";

export interface Sandbox {
  /** Parses, and runs nothing. Source that does not parse reads nothing. */
  inspect(source: Source): Promise<Reads>;
  /** Runs on fresh interpreter state. A script's failure is an outcome; this rejects only if the sandbox is broken. */
  run(job: GuestJob, link: Link): Promise<GuestOutcome>;
  /** Does ahead of time, between runs, what the next run would otherwise wait for. */
  warm(): Promise<void>;
}
