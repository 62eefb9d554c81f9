import { Cron } from "croner";
import type { Flow } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import { nextTimes, triggerConfigOf } from "@/lib/steps/trigger";
import type { Access } from "../auth/access";
import type { Database, Published } from "../db";
import { logFault, logNotice } from "../log";
import type { RunService } from "../runs/run-service";

export function nextRunOf(flow: Flow): Date | null {
  const { cron, timeZone } = triggerConfigOf(flow);
  return nextTimes(cron, timeZone, 1)[0] ?? null;
}

export function createSchedules(db: Database, runs: RunService, { runAs }: Access) {
  const jobs = new Map<string, Cron>();
  /** By flow, so that publishing a new version does not start it beside the old one. */
  const going = new Set<string>();

  /** Gives the reason if no run was started. */
  async function startRun(published: Published): Promise<string | undefined> {
    const { flowId, flow, number: version } = published;
    if (going.has(flowId)) return "Its previous run is still going.";
    try {
      const run = runs.start({ user: runAs(published), flow, flowId, version, source: "schedule", storeFirst: true });
      const release = () => going.delete(flowId);
      going.add(flowId);
      run.finished.then(release, release);
      await run.stored();
      return undefined;
    } catch (error) {
      if (error instanceof ApiError) return error.message;
      throw error;
    }
  }

  /** The next time is stored after the run is, so a crash between the two repeats a run and never loses one. */
  async function comeDue(published: Published): Promise<void> {
    try {
      const refusal = await startRun(published);
      if (refusal) logNotice(`Skipped a scheduled run of flow ${published.flowId}. ${refusal}`);
      const nextRunAt = nextRunOf(published.flow);
      await db.versions.noteSchedule(published, { nextRunAt, ...(refusal && { lastSkippedAt: new Date() }) });
    } catch (error) {
      logFault(`starting a scheduled run of flow ${published.flowId}`, error);
    }
  }

  function remove(flowId: string): void {
    jobs.get(flowId)?.stop();
    jobs.delete(flowId);
  }

  return {
    /** However many times were missed while the server was down, they give one run now. */
    add(published: Published): void {
      const { cron, timeZone } = triggerConfigOf(published.flow);
      jobs.set(published.flowId, new Cron(cron.trim(), { timezone: timeZone }, () => comeDue(published)));
      if (published.nextRunAt && published.nextRunAt <= new Date()) void comeDue(published);
    },
    remove,
    stop: () => [...jobs.keys()].forEach(remove),
  };
}

export type Schedules = ReturnType<typeof createSchedules>;
