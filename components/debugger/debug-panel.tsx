"use client";

import { CircleX, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Button, cn } from "@/components/ui";
import type { Failure } from "@/lib/flow/failure";
import type { Language } from "@/lib/script/job";
import { Breakpoints, CallStack } from "./call-stack";
import { Console } from "./console";
import { useDebugger, useDebugging } from "./use-debugging";
import { Variables } from "./variables";

interface DebugPanelProps {
  language: Language;
  /** What ended the script. */
  failure?: Failure | null;
  onGoToLine(line: number): void;
  /** Says why there is no statement to stop at. */
  children: ReactNode;
}

const BANNER = "flex min-h-8 shrink-0 items-center gap-2 border-b py-1 pr-1.5 pl-3 text-xs";

function Ending({ failure }: { failure: Failure }) {
  const debugging = useDebugging();
  const thrownAt = useDebugger((state) => state.traced?.trace.thrownAt);
  const isThere = useDebugger((state) => state.moment === thrownAt);
  return (
    <div role="group" aria-label="Error" className={cn(BANNER, isThere && "bg-danger-soft")}>
      <CircleX className="text-danger" />
      <p
        title={failure.message}
        className={cn("line-clamp-2 flex-1 font-mono wrap-anywhere", !isThere && "text-muted")}
      >
        {failure.message.slice(0, 1000)}
      </p>
      {thrownAt !== undefined &&
        (isThere ? (
          <span className="flex h-6 items-center px-2 font-medium text-danger">Thrown here</span>
        ) : (
          <Button size="sm" variant="ghost" onClick={() => debugging.goTo(thrownAt)}>
            Go to the error
          </Button>
        ))}
    </div>
  );
}

/** The script's state at the moment that the timeline is on. */
export function DebugPanel({ language, failure, onGoToLine, children }: DebugPanelProps) {
  const isPaused = useDebugger((state) => state.moment !== undefined);
  const isLoading = useDebugger((state) => state.isLoading);
  const cut = useDebugger((state) => state.traced?.trace.cut);
  if (!isPaused) return children;
  return (
    <div className="@container flex h-full flex-col">
      {failure && failure.reason !== "cancelled" && <Ending failure={failure} />}
      {cut && (
        <p className={cn(BANNER, "bg-warning-soft")}>
          <Scissors className="text-warning" />
          {cut}
        </p>
      )}
      <div className="grid min-h-0 flex-1 grid-cols-[5fr_minmax(9rem,2.2fr)_3fr] divide-x *:min-h-0 *:min-w-0 @max-lg:block @max-lg:divide-x-0 @max-lg:divide-y @max-lg:overflow-y-auto">
        <div aria-busy={isLoading} className="transition-opacity aria-busy:opacity-60 aria-busy:delay-200 @max-lg:h-44">
          <Variables language={language} />
        </div>
        <div className="overflow-y-auto">
          <CallStack />
          <Breakpoints onGoToLine={onGoToLine} />
        </div>
        <div>
          <Console />
        </div>
      </div>
    </div>
  );
}
