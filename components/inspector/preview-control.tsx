"use client";

import { RotateCw, Square } from "lucide-react";
import { Badge, Button, Spinner } from "@/components/ui";
import { useTesting, useTestingState } from "./use-testing";

/** Stops a preview that takes long, or starts it again. `withState` also says where it is, in place of a source. */
export function PreviewControl({ withState }: { withState?: boolean }) {
  const testing = useTesting();
  const pending = useTestingState((state) => state.pending);
  const openKey = useTestingState((state) => state.subject?.step.key);
  if (!pending || pending.status === "typing") return null;
  const isRunning = pending.status === "running";
  return (
    <>
      {withState && (
        <div role="group" aria-label="Source of the output" className="flex min-w-0 flex-1 items-center gap-2">
          <Badge icon={isRunning ? <Spinner /> : <Square />}>{isRunning ? "Running" : "Stopped"}</Badge>
          {isRunning && pending.key !== openKey && <span className="truncate">At the earlier step {pending.key}</span>}
        </div>
      )}
      <Button
        size="sm"
        variant="ghost"
        icon={isRunning ? <Square /> : <RotateCw />}
        onClick={isRunning ? testing.halt : testing.restart}
      >
        {isRunning ? "Stop preview" : "Restart preview"}
      </Button>
    </>
  );
}
