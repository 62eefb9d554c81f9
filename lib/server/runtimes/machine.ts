// What the runtimes that are whole machines, `container` and `daytona`, have in common.
import type { RequestListener } from "node:http";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import type { RuntimeStatus } from "@/lib/sdk/common";
import type { Used, UsingRun } from "../db/usage-store";
import type { Bridge } from "./open-calls";

export interface MachineCall extends UsingRun {
  signal: AbortSignal;
  bridge: Bridge;
  /** How many scripts are waiting on this one through tool calls. */
  depth?: number;
  /** Tells those who watch the run what the step is busy with. With no text, it is running its script. */
  progress(text?: string): void;
  record(used: Used): void;
}

export interface MachineRuntime {
  /** A `StepError` that it throws becomes the script's failure. */
  run(job: ScriptJob, call: MachineCall): Promise<ScriptResult>;
  status(projectId: string): Promise<RuntimeStatus>;
  close(): Promise<void>;
}

/** A file or folder of the server that a jail may read. A root server's jails see only what every user may read. */
export interface Mount {
  from: string;
  to: string;
}

/** What one step's jail gets beyond the usual. */
export interface JailExtension {
  mounts?: Mount[];
  env?: Record<string, string>;
  /** Folders in the jail to put first on `PATH`. */
  path?: string[];
  /** The server answers `http://localhost:PORT` in the jail with these, under every network setting. */
  ports?: Record<number, RequestListener>;
  /** Called when the jail has gone, however the step ended. */
  close?(): void | Promise<void>;
}

export type ExtendJail = (job: ScriptJob, call: MachineCall) => Promise<JailExtension | undefined>;

export const AVAILABLE: RuntimeStatus = { available: true, reason: null, without: {} };
export const unavailable = (reason: string): RuntimeStatus => ({ available: false, reason, without: {} });
