import type { InputCtx } from "@/lib/flow/schema";
import { accessCalls } from "./access-calls";
import type { Health, Page, ServerInfo, Use } from "./common";
import { fileCalls } from "./files";
import type * as Flows from "./flows";
import { resourceCalls } from "./resource-calls";
import type { IntegrationChanges, Integrations } from "./integrations";
import { realInputsCall } from "./real-inputs";
import { replayCalls } from "./replay";
import type { DeleteQuery } from "./resources";
import { canRetry, findMatching, forEachRun, retryable, type BatchOptions, type Matching } from "./run-batches";
import type * as Runs from "./runs";
import type { StoreChange, StoredValue, StoreQuery } from "./store";
import { createTransport, v1, type CallOptions, type ClientOptions, type Transport } from "./transport";
import type { Usage, UsageQuery } from "./usage";
import { waitCalls } from "./waits";

const flowCalls = ({ json, data, events }: Transport) => ({
  list: (query?: Flows.FlowListQuery, options?: CallOptions) =>
    json<Page<Flows.FlowSummary>>("GET", v1`/flows`, { ...options, query }),
  get: (id: string, options?: CallOptions) => data<Flows.SavedFlow>("GET", v1`/flows/${id}`, options),
  /** `flow` is a flow file's content. Steps from other products are converted, so use the flow that comes back. */
  create: (flow: unknown, options?: CallOptions) =>
    data<Flows.SavedFlow>("POST", v1`/flows`, { ...options, body: { flow } }),
  /** Rejects with `STALE_REVISION` (409) when `revision` is not the stored one. */
  save: <Body extends Flows.SaveFlow>(id: string, body: Body, options?: CallOptions) =>
    data<Body extends { echo: false } ? Flows.FlowSummary : Flows.SavedFlow>("PUT", v1`/flows/${id}`, {
      ...options,
      body,
    }),
  /** Every tag in the project, with the number of its flows. */
  tags: (options?: CallOptions) => data<Flows.TagCount[]>("GET", v1`/flows/tags`, options),
  /** Replaces its tags. That is no save, so the revision stays. */
  setTags: (id: string, tags: string[], options?: CallOptions) =>
    data<Flows.FlowSummary>("PUT", v1`/flows/${id}/tags`, { ...options, body: { tags } }),
  /** Its versions and runs go with it. Rejects with `IN_USE` (409) unless nothing uses it or `force` is set. */
  delete: (id: string, { force, ...options }: DeleteQuery & CallOptions = {}) =>
    data<null>("DELETE", v1`/flows/${id}`, { ...options, query: { force } }),
  /** The tools that run it, and the flows whose failure flow it is. */
  usedBy: (id: string, options?: CallOptions) => data<Use[]>("GET", v1`/flows/${id}/used-by`, options),
  /** The saved scripts and tools that publishing the draft would freeze. */
  savedCode: (id: string, options?: CallOptions) =>
    data<Flows.SavedCode[]>("GET", v1`/flows/${id}/saved-code`, options),
  /** Converts an n8n export, and saves nothing. */
  import: (body: Flows.ImportFlow, options?: CallOptions) =>
    data<Flows.ImportedFlow>("POST", v1`/flows/import`, { ...options, body }),
  validate: (flow: unknown, options?: CallOptions) =>
    data<Flows.Validation>("POST", v1`/flows/validate`, { ...options, body: { flow } }),

  /** Publishes the saved draft. Rejects with `INVALID_FLOW` (400), `PATH_TAKEN` or `TESTS_FAILED` (409). */
  publish: (id: string, body: Flows.Publish = {}, options?: CallOptions) =>
    data<Flows.Publication>("POST", v1`/flows/${id}/publish`, { ...options, body }),
  unpublish: (id: string, options?: CallOptions) => data<null>("DELETE", v1`/flows/${id}/publish`, options),
  /** Newest first. */
  versions: (id: string, query?: { limit?: number; cursor?: string }, options?: CallOptions) =>
    json<Page<Flows.VersionSummary>>("GET", v1`/flows/${id}/versions`, { ...options, query }),
  version: (id: string, version: number, options?: CallOptions) =>
    data<Flows.Version>("GET", v1`/flows/${id}/versions/${version}`, options),
  /** Triggers run that version again, with the saved scripts and tools that it froze. The draft does not change. */
  makeLive: (id: string, version: number, options?: CallOptions) =>
    data<Flows.Publication>("POST", v1`/flows/${id}/versions/${version}/publish`, options),
  /** What is live runs as the caller from now on. The draft's edits are not published. */
  takeOver: (id: string, options?: CallOptions) => data<Flows.Publication>("POST", v1`/flows/${id}/take-over`, options),
  /** Makes that version the draft, which keeps its tests, notes and test data. What is published does not change. */
  restore: (id: string, version: number, body: Flows.RevisionGuard = {}, options?: CallOptions) =>
    data<Flows.RestoredFlow>("POST", v1`/flows/${id}/versions/${version}/restore`, { ...options, body }),

  /** The values in the flow's store, by key. */
  store: (id: string, query?: StoreQuery, options?: CallOptions) =>
    json<Page<StoredValue>>("GET", v1`/flows/${id}/store`, { ...options, query }),
  /** Rejects with `CONFLICT` (409) when `expected` is given and the key holds something else. */
  setStored: (id: string, body: StoreChange, options?: CallOptions) =>
    data<StoredValue>("PUT", v1`/flows/${id}/store`, { ...options, body }),

  /** Waits for the next call to the saved draft's webhook, published or not, and gives it as an Input ctx. */
  async captureCall(
    id: string,
    {
      onListening,
      onRefused,
      ...options
    }: CallOptions & { onListening?(webhookPath: string): void; onRefused?(message: string): void } = {},
  ): Promise<InputCtx> {
    let ctx: InputCtx = {};
    for await (const event of events<Flows.CaptureEvent>("POST", v1`/flows/${id}/capture`, "captured", options)) {
      if (event.type === "listening") onListening?.(event.webhookPath);
      else if (event.type === "refused") onRefused?.(event.message);
      else ctx = event.ctx;
    }
    return ctx;
  },
});

/** `brief` is as for `runs.get`, and holds for the run in the last event. */
type FollowOptions = CallOptions & { brief?: boolean };

const runCalls = ({ json, data, events }: Transport) => ({
  /** Resolves when the run ends, whether it succeeded or not, or is suspended. With `wait: false`, as soon as it is stored. */
  start: (body: Runs.StartRun, options?: CallOptions) => data<Runs.Run>("POST", v1`/runs`, { ...options, body }),
  /** Starts a run and follows it in one request. The run goes on if the listener leaves. */
  stream: (body: Omit<Runs.StartRun, "wait" | "passes">, { brief, ...options }: FollowOptions = {}) =>
    events<Runs.RunEvent>("POST", v1`/runs/stream`, "run-finished", { ...options, body, query: { brief } }),
  /** Runs on an earlier run's input, with the caller's rights. Only a test run as it was uses pinned outputs. */
  again: (id: string, body: Runs.RunAgain = {}, options?: CallOptions) =>
    data<Runs.Run>("POST", v1`/runs/${id}/again`, { ...options, body }),
  /** Goes on from where a run failed. If a retry of it is going or has succeeded, that one is given. */
  retry: (id: string, body: Runs.RunRetry = {}, options?: CallOptions) =>
    data<Runs.Run>("POST", v1`/runs/${id}/retry`, { ...options, body }),
  /** Newest first. */
  list: (query?: Runs.RunListQuery, options?: CallOptions) =>
    json<Page<Runs.RunSummary>>("GET", v1`/runs`, { ...options, query }),
  stats: (query?: Runs.RunStatsQuery, options?: CallOptions) =>
    data<Runs.RunStats>("GET", v1`/runs/stats`, { ...options, query }),
  /** With `passes: false` a run opens at once however long its loops were, and with `brief` without its large outputs. */
  get: (id: string, query?: { passes?: boolean; brief?: boolean }, options?: CallOptions) =>
    data<Runs.RunDetail>("GET", v1`/runs/${id}`, { ...options, query }),
  /** One finished step outside loops, with its whole output and without passes. */
  step: (id: string, key: string, options?: CallOptions) =>
    data<Runs.RunStep>("GET", v1`/runs/${id}/steps/${key}`, options),
  /**
   * One pass of a loop in a run that has ended, without the passes of loops inside it.
   * `indexes` is the pass of each loop around this one, outermost first, and then its own.
   */
  pass: (id: string, loopKey: string, indexes: readonly number[], options?: CallOptions) =>
    data<Runs.RunPass>("GET", v1`/runs/${id}/passes/${loopKey}/${indexes.join(".")}`, options),
  /** The requests and answers that a run recorded, once it has ended: those of one step, or of all. */
  calls: (id: string, query?: { step?: string }, options?: CallOptions) =>
    data<Runs.StepCalls[]>("GET", v1`/runs/${id}/calls`, { ...options, query }),
  /** A run that has already ended gives only `run-started` and `run-finished`. */
  events: (id: string, { brief, ...options }: FollowOptions = {}) =>
    events<Runs.RunEvent>("GET", v1`/runs/${id}/events`, "run-finished", { ...options, query: { brief } }),
  /** Resolves once the run has ended, without its passes. A run that had already ended is left as it was. */
  cancel: (id: string, options?: CallOptions) => data<Runs.Run>("POST", v1`/runs/${id}/cancel`, options),
});

const batchCalls = (runs: ReturnType<typeof runCalls>) => ({
  /** Up to 10,000 matches that have failed and not recovered, oldest first. */
  async retryable(filter: Matching, options?: CallOptions) {
    const found = await findMatching((query) => runs.list(query, options), filter, canRetry);
    return { ...found, runs: retryable(found.runs) };
  },
  /** Starts a retry of each, in this order, and does not wait for their ends. */
  retryEach: (ids: readonly string[], { version, ...options }: Pick<Runs.RunRetry, "version"> & BatchOptions = {}) =>
    forEachRun(ids, (id) => runs.retry(id, { version, wait: false, passes: false }), options),
  cancelEach: (ids: readonly string[], options?: BatchOptions) => forEachRun(ids, (id) => runs.cancel(id), options),
});

const integrationCalls = ({ data }: Transport) => ({
  get: (options?: CallOptions) => data<Integrations>("GET", v1`/integrations`, options),
  /** What is left out stays as it was, and `null` removes. */
  update: (body: IntegrationChanges, options?: CallOptions) =>
    data<Integrations>("PATCH", v1`/integrations`, { ...options, body }),
});

/** Every call rejects with an `ApiError` when the server refuses it or cannot be reached. */
export function createClient(clientOptions: ClientOptions) {
  const transport = createTransport(clientOptions);
  const runs = runCalls(transport);
  return {
    health: (options?: CallOptions) => transport.data<Health>("GET", "/api/health", options),
    /** The server's version, address and limits, and who the caller is. */
    info: (options?: CallOptions) => transport.data<ServerInfo>("GET", v1`/info`, options),
    flows: {
      ...flowCalls(transport),
      /** The latest inputs of a step of the saved draft, outside tests, each with what it takes to repeat it. */
      realInputs: realInputsCall(transport),
    },
    files: fileCalls(transport),
    integrations: integrationCalls(transport),
    runs: { ...runs, ...batchCalls(runs) },
    waits: waitCalls(transport),
    replay: replayCalls(transport),
    /** Container seconds and model tokens, of the last 30 days unless the query says otherwise. */
    usage: (query?: UsageQuery, options?: CallOptions) =>
      transport.data<Usage>("GET", v1`/usage`, { ...options, query }),
    ...resourceCalls(transport),
    ...accessCalls(transport),
  };
}

export type Client = ReturnType<typeof createClient>;
