import { runListQuerySchema } from "@/lib/sdk/runs";
import { connect } from "./connect";
import { EXIT, UsageError } from "./exit";

export interface RetryFlags {
  server?: string;
  flow?: string;
  search?: string;
  since?: string;
  live?: boolean;
  list?: boolean;
}

export async function retry(given: string[], flags: RetryFlags): Promise<void> {
  const { flow: flowId, search, since } = flags;
  const hasFilter = Boolean(flowId || search || since);
  if (hasFilter === given.length > 0) throw new UsageError("Give either runs' ids, or --flow, --search or --since.");
  if (!runListQuerySchema.safeParse({ since }).success)
    throw new UsageError(`--since is "${since}", but it must be a date or time such as 2026-01-31T09:00:00Z.`);
  const { runs } = await connect(flags);
  const found = hasFilter
    ? await runs.retryable({ flowId, search, since, status: "failed", isTest: false })
    : undefined;
  const ids = found?.runs.map(({ id }) => id) ?? [...new Set(given)];
  if (found?.hasMore) console.error(`These are the newest ${ids.length}. Run this again for the rest.`);
  if (flags.list) return ids.forEach((id) => console.log(id));

  const { done, refused } = await runs.retryEach(ids, { version: flags.live ? "live" : "same" });
  for (const { id, message } of refused) console.error(`${id}: ${message}`);
  console.log(`Retrying ${done} of ${ids.length} ${ids.length === 1 ? "run" : "runs"}.`);
  if (refused.length > 0) process.exitCode = EXIT.failed;
}
