import type { WebhookReply } from "@/lib/host";
import type { RunUser } from "@/lib/flow/run-info";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Run, RunEvent, RunSource, RunSummary } from "@/lib/sdk";
import type { DueTime, Opening, RunOrigin } from "../db";
import type { Execution } from "./executor";
import { newRunSummary } from "./run-summary";

/** Plain JSON, but for `respond`: it is stored, and may be run by another process. */
export interface RunRequest extends Omit<
  Execution,
  | "info"
  | "signal"
  | "observer"
  | "journal"
  | "waits"
  | "keyPrefix"
  | "values"
  | "files"
  | "stored"
  | "isOutputRead"
  | "respond"
> {
  user: RunUser;
  flowId: string | null;
  version: number | null;
  source: RunSource;
  /** For a run that is started by hand. */
  origin?: RunOrigin;
  /** For a run that a Sub-flow step started. */
  parent?: {
    runId: string;
    depth: number;
    /** The step takes this run's output. */
    isAwaited: boolean;
    /** A caller was waiting for the parent. */
    isAttended: boolean;
    /** A failure flow leads here. */
    isAfterFailure?: boolean;
  };
  /** Nobody waits for its end. It is stored before any step runs, and outlives a crash. */
  isAccepted?: boolean;
  /** The id of a failed run on the same input. What that run finished is not done again, and its keys are kept. */
  continues?: string;
  /** Store each step as it ends even while a caller waits, so that the run can be continued after a crash. */
  isJournalled?: boolean;
  /** Store the run before any step runs, although its caller waits. */
  storeFirst?: boolean;
  /** Takes a `respond` step's answer to a waiting webhook call, once the run is stored. */
  respond?(reply: WebhookReply): void;
  /** Each is claimed together with the run's first write, which throws `Superseded` if another run has it. */
  claim?: Opening["claim"];
  due?: DueTime;
}

/** A run that has not ended, in this process or in another. */
export interface StartedRun {
  readonly summary: RunSummary;
  /** Resolves once its end, or its suspension, is stored. Rejects when that cannot be waited for. */
  readonly finished: Promise<void>;
  /** Resolves when the run has a row, whether or not it has ended. */
  stored(): Promise<void>;
  view(withPasses: boolean): Promise<Run>;
  /** The events of its steps. Ends when the run does, or on abort. */
  follow(signal: AbortSignal): AsyncIterable<RunEvent>;
  cancel(): void | Promise<void>;
}

/** A project's inline flows count as one. */
export const queueKeyOf = ({ flowId, user }: RunRequest): string => flowId ?? user.projectId;

export const summaryOf = (
  { flow, flowId, version, source, mode = "flow", step, isTest = false, parent, continues }: RunRequest,
  status: "queued" | "running" | "waiting",
): RunSummary =>
  newRunSummary({
    flowId,
    flowName: flow.name,
    version,
    source,
    mode,
    step: step ?? null,
    isTest,
    ...(parent && { parentRunId: parent.runId }),
    status,
    ...(continues && { retryOf: continues }),
  });

/** Whether what the run has done must outlive a power cut. Otherwise it is only history. */
export const isPromised = ({ isAccepted, isJournalled }: RunRequest): boolean => Boolean(isAccepted || isJournalled);

/** The first write of a run that has not ended. The flow and the Input ctx are in the run's own rows. */
export function openingOf(request: RunRequest, summary: RunSummary, holder: string | null): Opening {
  const { flow, origin, ctx = {}, isAccepted = false, storeFirst, respond, claim, due, ...rest } = request;
  const content = { ctx, output: null, state: {}, steps: {} };
  const run = {
    projectId: request.user.projectId,
    summary,
    content,
    first: { flow, origin, givenFiles: request.givenFiles },
    mayLag: !isPromised(request),
  };
  return { run, holder, isAccepted, request: stringifyJson(rest), claim, due };
}
