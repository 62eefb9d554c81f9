import { LRUCache } from "lru-cache";
import type { ActiveRun } from "../active-run";
import type { LocalRuns } from "../local-runs";
import { logFault } from "../../base/log";
import type { Bus } from "../../db/bus";
import { RUN_MESSAGES, REPEAT_MS, viewTopic, type RunMessage, type ViewQuestion } from "./topics";

/** Answers the other processes about the runs that this one has. Gives the function to call with each run it takes. */
export async function answerPeers(bus: Bus, local: LocalRuns): Promise<(run: ActiveRun) => void> {
  /** Who asked to follow a run before this process had it. */
  const early = new LRUCache<string, Set<string>>({ max: 10_000, ttl: 2 * REPEAT_MS });
  /** A stream that has ended with its run stays here, or a late request would get every event again. */
  const streaming = new WeakMap<ActiveRun, Set<string>>();

  async function stream(run: ActiveRun, topic: string): Promise<void> {
    const topics = streaming.get(run) ?? new Set();
    if (topics.has(topic)) return;
    streaming.set(run, topics.add(topic));
    try {
      for await (const event of run.follow(new AbortController().signal))
        if ((await bus.send(topic, event)) === 0) return void topics.delete(topic);
    } catch (error) {
      logFault(`passing on the events of run ${run.summary.id}`, error);
      topics.delete(topic);
    }
  }

  await bus.listen<RunMessage>(RUN_MESSAGES, async ({ runId, cancel, followAt }) => {
    if (followAt) early.set(runId, new Set([...(early.get(runId) ?? []), followAt]));
    const run = await local.find(runId);
    if (cancel) run?.cancel();
    if (run && followAt) await stream(run, followAt);
  });
  await bus.answer<ViewQuestion>(viewTopic(local.holder), async ({ runId, withPasses }) => {
    const run = await local.find(runId);
    // An end counts only once it is stored.
    return run?.summary.finishedAt === null ? run.view(withPasses) : null;
  });
  return (run) => early.get(run.summary.id)?.forEach((topic) => void stream(run, topic));
}
