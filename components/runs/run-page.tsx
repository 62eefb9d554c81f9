"use client";

import { useQuery } from "@tanstack/react-query";
import { EyeOff } from "lucide-react";
import { useState } from "react";
import { RunGraph } from "@/components/canvas/run-graph";
import { runQuery } from "@/components/account/api";
import { NotOpen } from "@/components/shell/not-open";
import { Button, EmptyState, Notice, Split } from "@/components/ui";
import { findStep } from "@/lib/flow/graph";
import type { RunDetail } from "@/lib/sdk";
import { runsHref } from "./links";
import { RunHeader } from "./run-header";
import { RunPanel } from "./run-panel";
import { culpritOf, type Passes } from "@/lib/editor/runs/shown-run";
import { StepPanel } from "./step-panel";
import { Timeline } from "./timeline";
import { useShownRun } from "./use-run";
import { RunWaits } from "./waits";

/** One run. With `flowId` it is shown within that flow's Runs tab. */
export function RunPage({ runId, flowId }: { runId: string; flowId?: string }) {
  const { data, error, refetch } = useQuery(runQuery(runId));
  if (data) return <RunView run={data} tabOf={flowId} readError={error} />;
  return (
    <NotOpen
      noun="run"
      listHref={runsHref(flowId)}
      whyMissing="Runs are deleted with their flow, and when they pass the retention period."
      error={error}
      onRetry={refetch}
      read={({ runs }) => runs.get(runId, { passes: false, brief: true })}
    />
  );
}

function RunView({ run, tabOf, readError }: { run: RunDetail; tabOf?: string; readError: Error | null }) {
  const [picked, setPicked] = useState<Passes>(new Map());
  const { shown, running, progress, passError, retryPasses } = useShownRun(run, picked);
  // Until the person picks a step, a failed run shows the one to blame, and a test the one that it tested.
  const [chosen, setChosen] = useState<string | null>();
  const blamed = run.status === "failed" && run.error?.step ? culpritOf(run.flow, shown.steps, run.error.step) : null;
  const selected = chosen === undefined ? (blamed ?? run.step) : chosen;
  const step = selected === null ? undefined : findStep(run.flow, selected)?.step;

  function showPass(loopKey: string, index: number) {
    setChosen(selected);
    setPicked(new Map(picked).set(loopKey, index));
  }

  return (
    <div className="flex h-full flex-col bg-surface">
      <RunHeader run={run} hasStarted={running.size > 0} tabOf={tabOf} />
      <RunWaits run={run} />
      {readError && !run.finishedAt && (
        <Notice tone="warning" className="rounded-none border-b px-5">
          {readError.message} Trying again.
        </Notice>
      )}
      {run.withheld && (
        <Notice tone="info" className="rounded-none border-b px-5">
          {run.withheld}
        </Notice>
      )}
      {passError && (
        <Notice
          tone="danger"
          className="rounded-none border-b px-5"
          action={
            <Button size="sm" onClick={() => retryPasses()}>
              Try again
            </Button>
          }
        >
          The loop's pass could not be loaded. {passError.message}
        </Notice>
      )}
      <Split
        id="run-panel"
        label="Resize the details"
        defaultSize={460}
        minSize={340}
        minRest={360}
        stacked={["max-md:h-1/3", "max-md:h-2/3"]}
        className="flex-1"
      >
        <Split
          id="run-timeline"
          label="Resize the timeline"
          direction="column"
          defaultSize={240}
          minSize={64}
          stacked={["max-md:hidden", "max-md:h-full"]}
        >
          <RunGraph flow={run.flow} steps={shown.steps} running={running} selected={selected} onSelect={setChosen} />
          <Timeline
            run={run}
            shown={shown}
            running={running}
            progress={progress}
            selected={selected}
            onSelect={setChosen}
            onShowPass={showPass}
          />
        </Split>
        {run.withheld ? (
          <EmptyState
            icon={<EyeOff />}
            title="This run's data is hidden"
            description="You can see which steps ran, and how each ended."
          />
        ) : step ? (
          <StepPanel
            run={run}
            shown={shown}
            step={step}
            isRunning={running.has(step.key)}
            progress={progress.get(step.key)}
            onClose={() => setChosen(null)}
          />
        ) : (
          <RunPanel run={run} />
        )}
      </Split>
    </div>
  );
}
