import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type RunDetail } from "@/lib/sdk";
import type { Database } from "../db";
import type { Executor } from "../executor";
import { logFault, logNotice } from "../log";
import type { Settings } from "../settings";
import { ActiveRun, queueKeyOf, type RunRequest } from "./active-run";
import { RunQueue } from "./run-queue";

/** Starts runs and knows those that are going. */
export function createRunService(db: Database, executor: Executor, settings: Settings) {
  const queue = new RunQueue(settings.maxActiveRuns, settings.maxQueuedRuns);
  /** Each run, with a promise that also covers handing on to its failure flow and that never rejects. */
  const active = new Map<string, { run: ActiveRun; settled: Promise<void> }>();
  let phase: "open" | "draining" | "closed" = "open";

  /** A failure flow's own failure starts nothing, so no chain can form. */
  async function startFailureFlow({ request, summary }: ActiveRun): Promise<void> {
    const { flow, user, source } = request;
    if (!flow.onFailure || summary.status !== "failed" || source === "manual" || source === "failure") return;
    const published = await db.versions.published(user.projectId, flow.onFailure);
    const handler = published ?? (await db.flows.draft(user.projectId, flow.onFailure));
    if (!handler) return logNotice(`Run ${summary.id} failed, and its failure flow ${flow.onFailure} does not exist.`);
    if (phase === "closed") return;
    const input = { flowId: summary.flowId, runId: summary.id, error: summary.error };
    const version = published?.number ?? null;
    // It takes the place of the run that failed, so a full queue does not refuse it.
    admit({
      user,
      flow: handler.flow,
      flowId: flow.onFailure,
      version,
      source: "failure",
      ctx: { input },
      storeFirst: true,
    });
  }

  function admit(request: RunRequest): ActiveRun {
    const run = new ActiveRun(request, { db, executor, queue });
    const { id } = run.summary;
    const settled = run.finished
      .then(() => startFailureFlow(run))
      .catch((error: unknown) => logFault(`finishing run ${id}`, error))
      .finally(() => active.delete(id));
    active.set(id, { run, settled });
    return run;
  }

  function going(projectId: string, id: string): ActiveRun | undefined {
    const run = active.get(id)?.run;
    return run?.request.user.projectId === projectId ? run : undefined;
  }

  /** Throws an `ApiError` when the server can take no more runs of this flow. */
  function assertHasRoom(flowId: string): void {
    if (phase !== "open") throw new ApiError(503, "UNAVAILABLE", "The server is stopping. Try again shortly.");
    if (!queue.hasRoom(flowId)) {
      const message = `The queue is at its limit of ${settings.maxQueuedRuns} waiting runs. Try again shortly.`;
      throw new ApiError(429, "QUEUE_FULL", message);
    }
  }

  async function idle(): Promise<void> {
    while (active.size > 0) await Promise.all([...active.values()].map(({ settled }) => settled));
  }

  return {
    going,

    assertHasRoom,

    start(request: RunRequest): ActiveRun {
      assertHasRoom(queueKeyOf(request));
      return admit(request);
    },

    async find(projectId: string, id: string, withPasses: boolean): Promise<RunDetail> {
      const run = going(projectId, id);
      if (run) return { ...run.view(withPasses), flow: run.request.flow, ctx: run.request.ctx ?? {} };
      const stored = await db.runs.find(projectId, id, withPasses);
      if (!stored) throw new ApiError(404, "NOT_FOUND", `There is no run "${id}".`);
      return stored;
    },

    async cancelOfFlow(flowId: string): Promise<void> {
      const ofFlow = [...active.values()].filter(({ run }) => run.request.flowId === flowId);
      for (const { run } of ofFlow) run.cancel();
      await Promise.all(ofFlow.map(({ settled }) => settled));
    },

    /** Takes no new work, gives the runs that are going time to end, and fails those that do not. */
    async drain(graceMs: number): Promise<void> {
      phase = "draining";
      await Promise.race([idle(), sleep(graceMs, undefined, { ref: false })]);
      phase = "closed";
      for (const { run } of active.values()) run.interrupt();
      await idle();
    },
  };
}

export type RunService = ReturnType<typeof createRunService>;
