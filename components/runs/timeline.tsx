import { useMemo, type KeyboardEvent } from "react";
import { KindIcon } from "@/components/editor/kind-icon";
import { cn, formatCount, formatDuration, StatusIcon } from "@/components/ui";
import { bodyOf, runOrder } from "@/lib/flow/graph";
import type { Graph, Step } from "@/lib/flow/schema";
import type { RunDetail } from "@/lib/sdk";
import { PassStepper } from "@/components/canvas/pass-stepper";
import { stepRecord, type ShownRun } from "@/lib/editor/runs/shown-run";

interface TimelineProps {
  run: RunDetail;
  shown: ShownRun;
  running: ReadonlySet<string>;
  /** What running steps are busy with before their scripts. */
  progress: ReadonlyMap<string, string>;
  selected: string | null;
  onSelect(key: string): void;
  onShowPass(loopKey: string, index: number): void;
}

const BARS = {
  succeeded: "bg-accent/80",
  failed: "bg-danger",
  cancelled: "bg-faint/50",
  waiting: "bg-warning/70",
  skipped: "hidden",
};

const inOrder = (graph: Graph, depth = 0): { step: Step; depth: number }[] =>
  runOrder(graph).flatMap((step) => {
    const body = bodyOf(step);
    return [{ step, depth }, ...(body ? inOrder(body, depth + 1) : [])];
  });

function walk(event: KeyboardEvent<HTMLElement>) {
  const row = event.currentTarget.parentElement;
  const next =
    event.key === "ArrowDown" ? row?.nextElementSibling : event.key === "ArrowUp" && row?.previousElementSibling;
  const button = next && next.querySelector("button");
  if (!button) return;
  event.preventDefault();
  button.focus();
  button.click();
}

export function Timeline({ run, shown, running, progress, selected, onSelect, onShowPass }: TimelineProps) {
  const rows = useMemo(() => inOrder(run.flow), [run.flow]);
  const ends = Object.values(shown.steps).map(({ startedAtMs, stats }) =>
    startedAtMs === undefined ? 0 : startedAtMs + stats.wallTimeMs,
  );
  const totalMs = Math.max(0.1, ...ends);
  const share = (ms: number) => `${(ms / totalMs) * 100}%`;

  return (
    <section aria-label="Timeline" className="h-full overflow-y-auto bg-surface text-xs">
      <div className="sticky top-0 z-2 flex h-8 items-center gap-3 border-b bg-surface px-4 text-faint">
        <h2 className="w-36 lg:w-52 font-medium">Timeline</h2>
        <span className="flex-1 text-2xs">0</span>
        <span className="mr-19 text-2xs">{formatDuration(totalMs)}</span>
      </div>
      <ol className="p-1">
        {rows.map(({ step: { key, kind, name }, depth }) => {
          const record = stepRecord(shown.steps, key);
          const status = running.has(key) ? "running" : record?.status;
          const pass = shown.passes.get(key);
          const timed = record?.startedAtMs !== undefined && record.status !== "skipped" && !record.source;
          return (
            <li
              key={key}
              className={cn("relative rounded-md hover:bg-hover", key === selected && "bg-active hover:bg-active")}
            >
              <button
                type="button"
                aria-current={key === selected || undefined}
                onClick={() => onSelect(key)}
                onKeyDown={walk}
                className="flex h-7 w-full scroll-mt-9 items-center gap-3 rounded-md px-3 focus-inset"
              >
                <span className="flex w-36 lg:w-52 shrink-0 items-center gap-2" style={{ paddingLeft: depth * 16 }}>
                  <KindIcon kind={kind} className="size-4.5 *:size-3" />
                  <span
                    title={name}
                    className={cn(
                      "flex-1 truncate text-left",
                      !name && "font-mono",
                      !timed && status !== "running" && "text-faint",
                    )}
                  >
                    {name || key}
                  </span>
                  {status && <StatusIcon status={status} />}
                </span>
                <span className="relative h-2 flex-1">
                  {progress.has(key) && (
                    <span className="absolute inset-x-0 -top-1 truncate text-left text-xs leading-4 text-muted">
                      {progress.get(key)}
                    </span>
                  )}
                  {timed && (
                    <span
                      className={cn("absolute inset-y-0 min-w-0.75 rounded-xs", BARS[record.status])}
                      style={{ left: share(record.startedAtMs ?? 0), width: share(record.stats.wallTimeMs) }}
                    />
                  )}
                </span>
                <span className="w-16 shrink-0 text-right text-faint tabular-nums">
                  {timed
                    ? formatDuration(record.stats.wallTimeMs)
                    : record?.isInherited
                      ? "earlier try"
                      : (record?.source ?? status)}
                </span>
              </button>
              {pass !== undefined && (
                <div
                  className="flex h-6.5 items-start gap-1 text-2xs leading-6 text-muted"
                  style={{ paddingLeft: 38 + depth * 16 }}
                >
                  Pass
                  {run.finishedAt || run.status === "waiting" ? (
                    <PassStepper
                      loopKey={key}
                      record={record}
                      shown={pass}
                      onShow={(index) => onShowPass(key, index)}
                    />
                  ) : (
                    ` ${formatCount(pass + 1)}`
                  )}
                </div>
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
