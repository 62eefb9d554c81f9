import { cn, formatCount, formatDuration, plural, Tooltip } from "@/components/ui";
import type { RunStats, RunTally } from "@/lib/sdk";

const MOMENT = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;

export const formatSpan = (startMs: number, lengthMs: number): string =>
  new Intl.DateTimeFormat(undefined, MOMENT).formatRange(startMs, startMs + lengthMs);

const countOf = ({ counts }: RunTally) => Object.values(counts).reduce((sum, count) => sum + count, 0);
const durationOf = (ms: number | null | undefined) => (ms == null ? "–" : formatDuration(ms));

interface RunChartProps {
  /** Absent while loading. */
  stats?: RunStats;
  /** It counts either tests, or the other runs. */
  countsTests: boolean;
  picked?: number;
  onPick(startMs: number): void;
}

/** Totals, and over time the number of runs and how long they took. */
export function RunChart({ stats, countsTests, picked, onPick }: RunChartProps) {
  const { total, buckets = [], bucketMs = 0 } = stats ?? {};
  const mostRuns = Math.max(1, ...buckets.map(countOf));
  const slowest = Math.max(0, ...buckets.map(({ meanDurationMs }) => meanDurationMs ?? 0));
  const figures = [
    [countsTests ? "Tests" : "Real runs", total ? formatCount(countOf(total)) : "–"],
    ["Failed", total ? formatCount(total.counts.failed) : "–"],
    ["Mean time", durationOf(total?.meanDurationMs)],
    ["Slowest", durationOf(total?.maxDurationMs)],
  ];

  return (
    <section
      aria-label="Summary"
      className="flex shrink-0 gap-x-6 gap-y-3 border-b px-4 py-3 max-sm:flex-col md:px-5 md:py-4"
    >
      <dl className="grid shrink-0 grid-cols-4 sm:w-48 sm:grid-cols-2 content-between gap-x-3">
        {figures.map(([name, figure]) => (
          <div key={name}>
            <dt className="text-xs text-faint">{name}</dt>
            <dd
              className={cn(
                "text-lg font-semibold tracking-tight whitespace-nowrap tabular-nums",
                name === "Failed" && !!total?.counts.failed && "text-danger",
              )}
            >
              {figure}
            </dd>
          </div>
        ))}
      </dl>
      <div className="grid min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] gap-x-3 text-2xs text-faint">
        <div
          role="img"
          aria-label="The number of runs, and their mean time, over the period"
          className="flex h-23 gap-px md:gap-0.75"
        >
          {buckets.map((bucket) => {
            const { counts, meanDurationMs, start } = bucket;
            const count = countOf(bucket);
            const startMs = Date.parse(start);
            const details = (
              <span>
                <span className="block text-faint">{formatSpan(startMs, bucketMs)}</span>
                {plural(count, "run")}, {formatCount(counts.failed)} failed, mean {durationOf(meanDurationMs)}
              </span>
            );
            return (
              <Tooltip key={start} content={count > 0 && details}>
                <div
                  onClick={count > 0 ? () => onPick(startMs) : undefined}
                  className={cn(
                    "flex min-w-0 flex-1 flex-col gap-1.5",
                    count > 0 && "cursor-pointer hover:*:bg-active",
                    picked !== undefined && picked !== startMs && "opacity-35",
                  )}
                >
                  <div className="flex h-15 flex-col justify-end overflow-hidden rounded-xs bg-hover">
                    <div
                      className="flex flex-col"
                      style={{ height: count && `max(3px, ${(count / mostRuns) * 100}%)` }}
                    >
                      <div className="bg-danger" style={{ flex: counts.failed, minHeight: counts.failed && 2 }} />
                      <div className="bg-line-strong" style={{ flex: count - counts.failed - counts.succeeded }} />
                      <div className="bg-accent/80" style={{ flex: counts.succeeded }} />
                    </div>
                  </div>
                  <div className="flex flex-1 flex-col justify-end overflow-hidden rounded-xs bg-hover">
                    <div
                      className="bg-faint/45"
                      style={{ height: meanDurationMs ? `max(2px, ${(meanDurationMs / slowest) * 100}%)` : 0 }}
                    />
                  </div>
                </div>
              </Tooltip>
            );
          })}
        </div>
        <div className="w-20 whitespace-nowrap">
          <p className="h-16.5">{plural(mostRuns, "run")}</p>
          <p>{formatDuration(slowest)} mean</p>
        </div>
        <div className="mt-1 grid h-4 grid-cols-4 max-sm:grid-cols-2 max-sm:*:even:hidden">
          {buckets
            .filter((_, at) => at % (buckets.length / 4) === 0)
            .map(({ start }) => (
              <span key={start} className="truncate">
                {new Date(start).toLocaleString(undefined, MOMENT)}
              </span>
            ))}
        </div>
      </div>
    </section>
  );
}
