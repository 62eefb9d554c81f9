import type { Cron } from "croner";
import type { Flow } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { createCron, nextTimes } from "@/lib/steps/trigger/cron";
import type { Access } from "../../project/auth/access";
import { Superseded, type Database, type DueTime, type Published } from "../../db";
import { outageOf } from "../../base/outage";
import { logFault, logNotice } from "../../base/log";
import type { RunService } from "../../runs/run-service";

const RETRY_MS = 2000;

export function nextRunOf(flow: Flow): Date | null {
  const { cron, timeZone } = triggerConfigOf(flow);
  return nextTimes(cron, timeZone, 1)[0] ?? null;
}

/** Every process keeps time for every schedule. The database decides which of them deals with a time that is due. */
export function createSchedules(db: Database, runs: RunService, { runAs }: Access) {
  const jobs = new Map<string, { cron: Cron; retry?: NodeJS.Timeout }>();
  let isStopped = false;

  /** Gives the reason if no run is to be started. The run and the next time are one commit. */
  async function startRun(published: Published, due: DueTime): Promise<string | undefined> {
    const { flowId, flow, number: version } = published;
    const going = await db.pending.list({ run: { flowId, source: "schedule", suspendedAtMs: null } });
    if (going.length > 0) return "Its previous run is still going.";
    try {
      const user = runAs(published);
      await runs.start({ user, flow, flowId, version, source: "schedule", isAccepted: true, due }).stored();
    } catch (error) {
      if (error instanceof ApiError && error.status !== 503) return error.message;
      if (!(error instanceof Superseded)) throw error;
    }
    return undefined;
  }

  async function comeDue(published: Published): Promise<void> {
    const { flowId, number, flow } = published;
    const job = jobs.get(flowId);
    clearTimeout(job?.retry);
    try {
      const due = { flowId, number, now: new Date(), nextRunAt: nextRunOf(flow) };
      const refusal = await startRun(published, due);
      if (refusal && (await db.pending.skip(due))) logNotice(`Skipped a scheduled run of flow ${flowId}. ${refusal}`);
    } catch (error) {
      if (!job || jobs.get(flowId) !== job) return;
      // The time stays due in the database, so it is only late.
      if (error instanceof ApiError || outageOf(error)) job.retry = setTimeout(() => comeDue(published), RETRY_MS);
      if (!(error instanceof ApiError)) logFault(`starting a scheduled run of flow ${flowId}`, error);
    }
  }

  function remove(flowId: string): void {
    jobs.get(flowId)?.cron.stop();
    clearTimeout(jobs.get(flowId)?.retry);
    jobs.delete(flowId);
  }

  return {
    /** However many times were missed while the server was down, they give one run now. */
    add(published: Published): void {
      if (isStopped) return;
      const { cron, timeZone } = triggerConfigOf(published.flow);
      jobs.set(published.flowId, { cron: createCron(cron, timeZone, () => comeDue(published)) });
      if (published.nextRunAt && published.nextRunAt <= new Date()) void comeDue(published);
    },
    remove,
    stop(): void {
      isStopped = true;
      [...jobs.keys()].forEach(remove);
    },
  };
}

export type Schedules = ReturnType<typeof createSchedules>;
