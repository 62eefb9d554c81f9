// What passes between the server and a guest program. It needs only files and a command, so it suits a remote sandbox too:
//
//     node node.cjs  <job  >stdout  2>stderr  3>events
//
// The job is a `GuestHeader` as one line of JSON, and then the JSON text of the names. Each event is a line of its
// kind, a space, and JSON. Where the value is what the script prints, it is the whole of standard output.
//
// Bridge calls need an answer, so they are frames of lib/sandbox/frames.ts on connections to `callsPort`. Each thread
// or process of a script can have its own. A remote sandbox has no such port.
import type { GuestJob, GuestOutcome } from "@/lib/sandbox/sandbox";
import type { LogLine } from "@/lib/flow/record";

export const EVENTS_DESCRIPTOR = 3;

/** The jail's own name for itself, which is the one host that is not reached through the proxy. */
export const OWN_HOST = "localhost";
export const PROXY_PORT = 3128;
export const CALLS_PORT = 3127;

export const NO_CALLS = 'The runnel module cannot reach the server from this runtime. Use "container".';

export interface Transpiled {
  outputText: string;
  sourceMapText?: string;
}

export interface GuestHeader extends Omit<GuestJob, "namesJson"> {
  /** What an earlier run of this TypeScript source reported, which spares this one from loading the compiler. */
  transpiled?: Transpiled;
  /** A folder that pip installed into. */
  sitePackages?: string;
  callsPort?: number;
}

export interface GuestEvents {
  transpiled: Transpiled;
  /** The script's first line is next. The numbers are what the interpreter has used so far. */
  started: { memoryBytes: number; cpuMs: number };
  log: LogLine;
  /** Comes before `done`, when the script has given a value. */
  value: unknown;
  done: Pick<GuestOutcome, "error" | "warnings" | "cpuTimeMs"> & { fetchCount?: number };
}

/** The job of the guest program that runs a command in place of a script. */
export interface CommandJob {
  /** Written to the working folder first. */
  files: Record<string, string>;
  command: string[];
}
