"use client";

import { X } from "lucide-react";
import { cn, IconButton, Kbd, plural } from "@/components/ui";
import { useDebugger, useDebugging } from "./use-debugging";

export const HEADING = "flex h-8 shrink-0 items-center px-3 text-xs font-medium";
const ROW = "flex h-5.5 w-full min-w-0 items-center gap-2 rounded px-2 text-left text-xs focus-inset hover:bg-hover";

export function CallStack() {
  const debugging = useDebugging();
  const state = useDebugger((all) => all.state);
  const chosen = useDebugger((all) => all.frame);
  return (
    <>
      <h3 className={HEADING}>Call stack</h3>
      <ol aria-label="Call stack" className="px-1">
        {state?.stack.map(({ name, site }, frame) => (
          <li key={frame}>
            <button
              type="button"
              aria-current={frame === chosen || undefined}
              onClick={() => debugging.chooseFrame(frame)}
              className={cn(ROW, "text-muted aria-[current]:bg-active aria-[current]:text-fg")}
            >
              <span className={cn("flex-1 truncate", name && "font-mono")}>{name || "Top level"}</span>
              <span className="text-2xs text-muted tabular-nums">line {site.line}</span>
            </button>
          </li>
        ))}
      </ol>
      {!!state?.hiddenFrames && (
        <p className="px-3 py-1 text-2xs text-faint">{plural(state.hiddenFrames, "outer call")} not shown</p>
      )}
    </>
  );
}

export function Breakpoints({ onGoToLine }: { onGoToLine(line: number): void }) {
  const debugging = useDebugging();
  const breakpoints = useDebugger((all) => all.breakpoints);
  const errors = useDebugger((all) => all.stops?.errors);
  return (
    <>
      <h3 className={cn(HEADING, "mt-1")}>Breakpoints</h3>
      {breakpoints.length === 0 && (
        <p className="px-3 pb-2 text-2xs leading-5 text-faint">
          Click beside a line&apos;s number, or press <Kbd keys="F9" />
        </p>
      )}
      <ul aria-label="Breakpoints" className="px-1 pb-1">
        {breakpoints.map(({ line, condition }) => (
          <li key={line}>
            <div className="flex items-center">
              <button type="button" title={condition} onClick={() => onGoToLine(line)} className={ROW}>
                <span className={cn("size-2 shrink-0 bg-danger", condition ? "scale-90 rotate-45" : "rounded-full")} />
                <span className="shrink-0">Line {line}</span>
                <span className="truncate font-mono text-2xs text-faint">{condition}</span>
              </button>
              <IconButton
                size="sm"
                label={`Remove the breakpoint on line ${line}`}
                icon={<X />}
                onClick={() => debugging.setBreakpoint(line, null)}
              />
            </div>
            {errors?.has(line) && <p className="pb-1 pl-6 text-2xs wrap-anywhere text-danger">{errors.get(line)}</p>}
          </li>
        ))}
      </ul>
    </>
  );
}
