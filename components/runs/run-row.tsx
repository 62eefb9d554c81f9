import { Checkbox, formatDuration, RelativeTime, RowLink, StatusIcon, Td, Tr } from "@/components/ui";
import type { RunSummary } from "@/lib/sdk";
import { runHref } from "./links";
import { RetryBadge } from "./retry";
import { Source, whatRan } from "./source";
import { WaitText } from "./waits";

interface RunRowProps {
  run: RunSummary;
  tabOf?: string;
  isSelected: boolean;
  /** Absent for someone who can do nothing with a selection. */
  onSelect?(isSelected: boolean): void;
}

export function RunRow({ run, tabOf, isSelected, onSelect }: RunRowProps) {
  const { status, error, durationMs, inputLine } = run;
  const name = tabOf ? whatRan(run) : run.flowName || "Untitled flow";
  return (
    <Tr className={isSelected ? "bg-hover" : undefined} onKeyDown={({ key }) => key === "x" && onSelect?.(!isSelected)}>
      <Td>
        <div className="flex items-center gap-x-2.5 py-1.5">
          {onSelect && (
            <span className="relative z-1 flex">
              <Checkbox label={`Select ${inputLine ?? name}`} checked={isSelected} onChange={onSelect} />
            </span>
          )}
          <StatusIcon status={status} />
          <div className="min-w-0 flex-1">
            <div className="flex items-center gap-x-2.5 max-md:flex-wrap">
              <RowLink href={runHref(run.id, tabOf)} className="max-w-2/3 shrink-0 truncate font-medium">
                {name}
              </RowLink>
              <RetryBadge run={run} />
              {run.waits?.[0] && (
                <span className="text-xs text-muted max-md:line-clamp-2 max-md:basis-full md:truncate">
                  <WaitText wait={run.waits[0]} />
                </span>
              )}
              {status === "failed" && error && (
                <span className="text-xs text-muted max-md:line-clamp-2 max-md:basis-full md:truncate">
                  {error.step && <span className="font-mono text-danger">{error.step} </span>}
                  {error.message.slice(0, 300)}
                </span>
              )}
            </div>
            {inputLine && <div className="truncate text-xs text-faint">{inputLine}</div>}
          </div>
        </div>
      </Td>
      {!tabOf && <Td className="text-xs text-muted">{whatRan(run)}</Td>}
      <Td>
        <Source source={run.source} />
      </Td>
      <Td className="text-right text-xs text-muted tabular-nums">
        {durationMs === null ? "–" : formatDuration(durationMs)}
      </Td>
      <Td className="text-right text-xs text-faint">
        <RelativeTime at={run.createdAt} className="relative" />
      </Td>
    </Tr>
  );
}
