import { RUN_STATUSES } from "@/lib/flow/record";
import type { RunStatsQuery } from "@/lib/sdk";
import type { Matching } from "@/lib/sdk/run-batches";
import { MAX_SEARCH_CHARS, RUN_SOURCES } from "@/lib/sdk/runs";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

export const RANGES = [
  { value: "hour", label: "Last hour", buckets: 60, bucketMs: MINUTE },
  { value: "day", label: "Last 24 hours", buckets: 48, bucketMs: HOUR / 2 },
  { value: "week", label: "Last 7 days", buckets: 56, bucketMs: 3 * HOUR },
  { value: "month", label: "Last 30 days", buckets: 60, bucketMs: 12 * HOUR },
  // The chart needs a start, so here it shows the last 30 days.
  { value: "all", label: "Any time", buckets: 60, bucketMs: 12 * HOUR },
] as const;
const DEFAULT_RANGE = RANGES[1];
const ANY_TIME = RANGES[4];

/** The filters as the page's address holds them. A value that means nothing is ignored. */
export function readFilters(query: Pick<URLSearchParams, "get">, flowId?: string) {
  const search = query.get("search")?.trim().slice(0, MAX_SEARCH_CHARS) || undefined;
  const status = RUN_STATUSES.find((one) => one === query.get("status"));
  const bucket = Number(query.get("bucket") || NaN);
  return {
    flowId: flowId ?? (query.get("flow") || undefined),
    status,
    source: RUN_SOURCES.find((source) => source === query.get("source")),
    isTest: query.get("tests") ? query.get("tests") === "only" : undefined,
    search,
    // Whoever looks for an order seldom knows its day, and a run can wait for months.
    range:
      RANGES.find(({ value }) => value === query.get("range")) ??
      (search || status === "waiting" ? ANY_TIME : DEFAULT_RANGE),
    /** The start of the chart's column that the list is narrowed to. */
    bucket: bucket >= 0 && bucket <= Date.now() ? bucket : undefined,
  };
}
export type Filters = ReturnType<typeof readFilters>;

const span = (startMs: number, lengthMs: number) => ({
  since: new Date(startMs).toISOString(),
  until: new Date(startMs + lengthMs).toISOString(),
});

/** Columns start on round local times, so that they stay put as the chart refreshes. */
export function statsQueryOf(
  { flowId, status, source, isTest, range: { buckets, bucketMs } }: Filters,
  now: Date,
): RunStatsQuery {
  const intoBucket = (now.getTime() - now.getTimezoneOffset() * MINUTE) % bucketMs;
  const start = now.getTime() - intoBucket - (buckets - 1) * bucketMs;
  return { flowId, status, source, isTest, buckets, ...span(start, buckets * bucketMs) };
}

export function listFilterOf(filters: Filters, now: Date): Matching {
  const { flowId, status, source, isTest, search, range, bucket } = filters;
  // A column lists the runs that it counts.
  if (bucket !== undefined)
    return { flowId, status, source, search, isTest: isTest ?? false, ...span(bucket, range.bucketMs) };
  return {
    flowId,
    status,
    source,
    isTest,
    search,
    since: range.value === "all" ? undefined : statsQueryOf(filters, now).since,
  };
}
