import { setMaxListeners } from "node:events";
import type { Readings } from "@/lib/flow/readings";
import { sourceKey } from "@/lib/sandbox/script-result";
import type { ScriptJob, ScriptResult, Source } from "@/lib/script/job";
import type { Bridge } from "../open-calls";
import type { RunnerRuntime } from "./launch";
import type { TaskCalls } from "./task-calls";

export interface ScriptOwner {
  projectId: string;
  flowId: string | null;
  /** Names one person's test runs in the project, or one published flow. */
  tenant: string;
}

export interface ScriptOptions {
  signal: AbortSignal;
  owner: ScriptOwner;
  bridge: Bridge;
  /** How many scripts are waiting on this one through tool calls. Each level has a runner kept for it. */
  depth?: number;
}

/** A job, from when it is given to the pool until it has a result. It may take several attempts. */
export class Task {
  readonly projectId: string;
  readonly depth: number;
  /** A runner serves one scope for life. Python can reach its host and linger there, so its scope is narrower. */
  readonly scope: string;
  /** The jobs that are rationed together, and that may share a process: those of one flow on one runtime. */
  readonly group: string;
  /** Names its source, within its scope. */
  readonly key: string;
  /** Rejects only when the signal aborts. */
  readonly result: Promise<ScriptResult>;
  queuedAtMs = performance.now();
  mustRunAlone = false;
  /** How often it was taken from a shared runner that was too busy to start it. */
  moves = 0;
  isRetry = false;
  isSettled = false;
  /** Unset until the script first calls out. */
  calls?: TaskCalls;
  /** What the script had read by its last call, which it reads again if it has to start again. */
  readonly readings: Readings[] = [];
  /** Lets go of the current attempt, if there is one. */
  abandon?: () => void;
  private promise!: { resolve(result: Promise<ScriptResult>): void; reject(reason: unknown): void };

  static keyOf = (scope: string, source: Source): string => `${scope}\0${sourceKey(source)}`;

  constructor(
    readonly job: ScriptJob,
    readonly runtime: RunnerRuntime,
    readonly options: ScriptOptions,
    /** It is sent ahead of its step, and fed with the value of the script before it. */
    readonly isAhead = false,
  ) {
    this.result = new Promise((resolve, reject) => (this.promise = { resolve, reject }));
    const { projectId, tenant, flowId } = options.owner;
    this.projectId = projectId;
    this.depth = options.depth ?? 0;
    this.scope = `${runtime}\0${projectId}\0${runtime === "pyodide" ? tenant : ""}`;
    this.key = Task.keyOf(this.scope, job.source);
    this.group = `${runtime}\0${projectId}\0${tenant}\0${flowId}\0${this.depth}`;
    // A loop's passes share one signal, and Node.js would take their listeners for a leak.
    setMaxListeners(0, options.signal);
    options.signal.addEventListener("abort", this.cancel);
  }

  finish(result: Promise<ScriptResult>): void {
    this.isSettled = true;
    this.calls?.close();
    this.options.signal.removeEventListener("abort", this.cancel);
    this.promise.resolve(result);
  }

  private readonly cancel = (): void => {
    this.isSettled = true;
    this.calls?.close();
    this.abandon?.();
    this.promise.reject(this.options.signal.reason);
  };
}
