"use client";

import { X } from "lucide-react";
import { useMemo } from "react";
import { cn, formatCount, IconButton } from "@/components/ui";
import { siteOf, type Trace } from "@/lib/trace/trace";
import { COMMANDS, STOP_KEYS } from "./commands";
import { shareOf, Slider } from "./slider";
import { useDebugger, useDebugging } from "./use-debugging";

const TICK_PLACES = 200;

function Track({ trace, moment }: { trace: Trace; moment: number }) {
  const debugging = useDebugging();
  const stops = useDebugger((state) => state.stops?.moments);
  const { length, thrownAt } = trace;
  const ticks = useMemo(() => {
    const tick = (share: number, className: string) => (
      <span
        key={share + className}
        style={{ left: `${share * 100}%` }}
        className={cn("absolute top-1/2 w-0.5 -translate-1/2 rounded-full", className)}
      />
    );
    const places = new Set(stops?.map((at) => Math.round(shareOf(at, length) * TICK_PLACES) / TICK_PLACES));
    const thrown = thrownAt === undefined ? [] : [tick(shareOf(thrownAt, length), "h-3 bg-danger")];
    return [...[...places].map((share) => tick(share, "h-2 bg-danger/70")), ...thrown];
  }, [stops, length, thrownAt]);
  const [now, all] = [formatCount(moment + 1), formatCount(length)];
  return (
    <>
      <Slider
        label="Timeline"
        value={moment}
        count={length}
        valueText={`Statement ${now} of ${all}, on line ${siteOf(trace, moment)?.line}`}
        onChange={debugging.goTo}
        className={cn(moment === thrownAt && "[--thumb:var(--danger)]")}
      >
        {ticks}
      </Slider>
      {/* A fixed width keeps the track still under the pointer. */}
      <span
        style={{ width: `${String(length).length * 2.3 + 3.5}ch` }}
        className="shrink-0 text-right whitespace-nowrap tabular-nums"
      >
        <span className="text-fg">{now}</span> of {all}
      </span>
    </>
  );
}

/** The moves, and a slider over the whole run of the script. */
export function Timeline({ isScript }: { isScript: boolean }) {
  const debugging = useDebugging();
  const trace = useDebugger((state) => state.traced?.trace);
  const moment = useDebugger((state) => state.moment);
  return (
    <div
      role="group"
      aria-label="Debugger"
      className="flex h-9 shrink-0 items-center gap-3 border-t bg-sunken px-1.5 text-2xs text-faint"
    >
      <div className="flex">
        {COMMANDS.map(({ label, icon, keys, run }) => (
          <IconButton key={label} {...{ label, icon }} shortcut={keys} onClick={() => run(debugging)} />
        ))}
      </div>
      {trace && moment !== undefined ? (
        <Track trace={trace} moment={moment} />
      ) : (
        <span className="flex-1 truncate">
          {!isScript && "This step has no statements. Step over to go on to the next step that ran."}
        </span>
      )}
      <IconButton label="Stop debugging" shortcut={STOP_KEYS} icon={<X />} className="-ml-2" onClick={debugging.stop} />
    </div>
  );
}
