import { ApiError, type RunDetail } from "@/lib/sdk";
import type { Database } from "../db";
import type { Settings } from "../base/settings";
import { ActiveRun } from "./active-run";
import { queueFull, type Dispatcher } from "./dispatcher";
import { queueKeyOf, type RunRequest, type StartedRun } from "./run-request";

/** Starts runs and knows those that are going. */
export function createRunService(db: Database, dispatcher: Dispatcher, settings: Settings) {
  let isStopping = false;

  /** Throws an `ApiError` when no run could be stored. */
  function assertAvailable(): void {
    const reason = isStopping ? "The server is stopping." : dispatcher.local.storage.outage;
    if (reason) throw new ApiError(503, "UNAVAILABLE", `${reason} Try again shortly.`);
  }

  /** Throws an `ApiError` when the server can take no more runs of this flow. */
  function assertHasRoom(flowId: string): void {
    assertAvailable();
    if (!dispatcher.hasRoom(flowId)) throw queueFull(settings);
  }

  return {
    going: dispatcher.going,
    cancel: dispatcher.cancel,
    poke: dispatcher.poke,
    /** Resolves when this process no longer holds the run in memory. */
    doneHere: dispatcher.local.done,
    assertAvailable,
    assertHasRoom,

    start(request: RunRequest): StartedRun {
      assertHasRoom(queueKeyOf(request));
      return dispatcher.start(request);
    },

    async find(projectId: string, id: string, withPasses: boolean): Promise<RunDetail> {
      const run = await dispatcher.going(projectId, id);
      if (run instanceof ActiveRun)
        return { ...(await run.view(withPasses)), flow: run.request.flow, ctx: run.request.ctx ?? {} };
      const stored = await db.runs.find(projectId, id, withPasses);
      if (!stored) throw new ApiError(404, "NOT_FOUND", `There is no run "${id}".`);
      return run && stored.finishedAt === null ? { ...stored, ...(await run.view(withPasses)) } : stored;
    },

    /** For a flow that is being deleted. A suspended run simply goes with it, unless another run is concerned. */
    async cancelOfFlow(projectId: string, flowId: string): Promise<void> {
      const going = await dispatcher.goingOfFlow(flowId);
      await Promise.allSettled(going.map(({ summary }) => dispatcher.cancel(projectId, summary.id)));
      for (const id of await db.wakes.related(projectId, flowId)) await dispatcher.cancel(projectId, id);
    },

    /** Takes no new work, and gives the runs that are going time to end. */
    drain(graceMs: number): Promise<void> {
      isStopping = true;
      return dispatcher.drain(graceMs);
    },
  };
}

export type RunService = ReturnType<typeof createRunService>;
