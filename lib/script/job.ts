import type { Failure } from "@/lib/flow/failure";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { Readings, Repeat } from "@/lib/flow/readings";
import type { LogLine, ScriptLimits, StepStats } from "@/lib/flow/record";
import type { Probe, TraceDetail } from "./probe";

export const LANGUAGES = ["javascript", "typescript", "python"] as const;
export type Language = (typeof LANGUAGES)[number];

export const RUNTIMES = ["quickjs", "pyodide", "v8", "container", "daytona"] as const;
export type Runtime = (typeof RUNTIMES)[number];

/** How a script gives its value. The first that applies wins, in the order of these fields. */
export interface ValueRule {
  /** The whole source is one JavaScript expression, and the value is whether it is truthy. */
  expression?: boolean;
  /** A top-level `return` gives the value. Where this is unset, it only ends the script. */
  returns?: boolean;
  /** A name that the script assigns to or declares. */
  variable?: string;
  /** A function that the script declares, which is called and awaited. */
  entry?: string;
  /** The entry's parameters are filled by name, and a script without it fails. */
  byName?: boolean;
  /** What is returned becomes n8n's items. The script has n8n's names, and runs once for all items or for each. */
  items?: "all" | "each";
  /** Standard output, without its last line break: parsed if it is JSON, and text otherwise. It is then not logged. */
  prints?: boolean;
}

/** All that preparing a script depends on, so it is also the key for caching that work. */
export interface Source {
  language: Language;
  code: string;
  value: ValueRule;
  /** Instrument it for a probe. Only the preview does. */
  trace?: TraceDetail;
  /** The script is prepared and not started, so it can fail only on its syntax or on a library that it imports. */
  parseOnly?: boolean;
}

/** What a statement came to in one of its passes, as short text for the end of its line. */
export interface InlineValue {
  line: number;
  text: string;
  moment: number;
  /** Which pass this is, from 1, of `count`. */
  pass: number;
  count: number;
}

export type NetworkAccess = "off" | "on" | { allowedHostnames: string[] };

/** A script's reach, as runtimes read it. The engine checks each call, whatever the guest says. */
export interface Grants {
  network: NetworkAccess;
  collections: string[];
  tools: string[];
}

/** What the guest adds to the everyday globals. */
export interface Features {
  /** `fetch` and `WebSocket` are defined. */
  fetch?: boolean;
  /** Some network access is granted. Without it, `fetch` answers 403 from inside the guest. */
  network?: boolean;
  /** There is no global `Buffer`. */
  withoutBuffer?: boolean;
  /** The four helpers are globals, as well as under `helpers`. */
  helperGlobals?: boolean;
  /** The name `context` gains its methods and is made read-only. */
  context?: boolean;
  /** The longest that `sleep` waits. */
  maxSleepMs?: number;
  /** How many records `collections.list` gives when it has no limit, in place of all. */
  listLimit?: number;
  /** What `link` of the `runnel` module gives, by key. */
  links?: Record<string, string>;
  /** The script is Runnel's own, and may import the libraries that are kept from users' scripts. */
  internal?: boolean;
}

/** Settings that only the `container` and `daytona` runtimes read. */
export interface ContainerOptions {
  packageJson?: string | JsonObject;
  requirements?: string;
  persist: boolean;
  reuseId?: string;
  inference: boolean;
}

/** One execution of user code. Styles are resolved by now: no runtime knows one by name. */
export interface ScriptJob {
  /** The step that it runs for. */
  stepKey: string;
  /** The pass of each loop around that step. */
  passes?: readonly number[];
  source: Source;
  runtime: Runtime;
  /** Top-level names. A script may declare one itself, and then its own wins. */
  names: JsonObject;
  /** A member of `names` whose fields are top-level names too, unless that would hide a global, a keyword or a name. */
  spread?: string;
  features: Features;
  grants: Grants;
  limits: ScriptLimits;
  container?: ContainerOptions;
  probe?: Probe;
  repeat?: Repeat;
  /** The scripts that will probably run next, in order. A runtime may get on with them. */
  next?(): Iterable<NextScript>;
}

/** A job on `quickjs`, as far as it is known before the script ahead of it has run. */
export interface NextScript extends Pick<ScriptJob, "stepKey" | "source" | "names" | "features" | "limits"> {
  /** False once something has been read from `names` that cannot be known yet. */
  isForeseen(): boolean;
}

export interface ScriptResult {
  /** Absent when the script failed or gave no value. */
  value?: Json;
  error?: Failure;
  logs: LogLine[];
  warnings: string[];
  stats: StepStats;
  /** Absent when the script read neither time nor chance. */
  readings?: Readings;
  /** The id of the sandbox that was kept. */
  sandboxId?: string;
}

export const MAX_LOG_LINES = 500;
