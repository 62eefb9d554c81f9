"use client";

import { Bug, CircleAlert, CircleStop, History, Pin, Server, Square, Unplug } from "lucide-react";
import { ForEditors } from "@/components/account/use-role";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, EmptyState, LoadingState, Spinner, toastError } from "@/components/ui";
import { updateStep } from "@/lib/editor";
import { nameLines } from "@/lib/editor/debugger/shown";
import { sampleToPin } from "@/lib/editor/shapes/samples";
import { findStep } from "@/lib/flow/graph";
import { useStopReason } from "./recorded-calls";
import { useTesting, useTestingState } from "./use-testing";

/** Why there is no output to show, and what would give one. */
export function NoOutput({ onRun }: { onRun(): void }) {
  const editor = useEditor();
  const testing = useTesting();
  const previewed = useTestingState((state) => state.previewed);
  const pending = useTestingState((state) => state.pending);
  const openKey = useTestingState((state) => state.subject?.step.key);
  const assumed = useTestingState((state) => state.scopes[0]);
  const hasRun = useEditorState(
    ({ results }) => (results.get(openKey ?? "")?.record.status ?? "skipped") !== "skipped",
  );
  const stopReason = useStopReason();
  function debugSoFar() {
    testing.interrupt();
    testing.debugging.start("end");
  }
  if (pending?.status === "stopped")
    return (
      <EmptyState
        icon={<CircleStop />}
        title="The preview was stopped"
        description="It starts again with the next edit."
      />
    );
  if (pending?.status === "running" && pending.lines?.length)
    return (
      <EmptyState
        icon={<Spinner />}
        title={`Still running, on ${nameLines(pending.lines)}${pending.key === openKey ? "" : ` of ${pending.key}`}`}
        description="If that is a loop, check what ends it. An edit starts the preview again."
        action={
          <>
            <Button icon={<Square />} onClick={testing.halt}>
              Stop
            </Button>
            <Button icon={<Bug />} onClick={debugSoFar}>
              Debug this far
            </Button>
          </>
        }
      />
    );
  if (!previewed) return <LoadingState label={pending?.status === "running" ? "Running the preview" : "Previewing"} />;

  const { subject, record, blocker } = previewed;
  const { key } = subject.step;
  const error = record?.error ?? blocker;
  const earlier = blocker && blocker.step !== key ? blocker.step : undefined;
  const alone = subject.mode !== "node" && <Button onClick={() => testing.setMode("node")}>Test it alone</Button>;
  const lastRun = hasRun && subject.mode !== "last-run" && (
    <Button
      icon={<History />}
      onClick={() => testing.setMode("last-run").catch((cause) => toastError("Cannot use the last run", cause))}
    >
      Use its last input
    </Button>
  );
  const sample = subject.mode === "previous" ? sampleToPin(subject.flow, key, assumed, blocker?.step) : undefined;
  const pinSample = sample && (
    <ForEditors>
      <Button
        icon={<Pin />}
        onClick={() =>
          editor.edit((flow) => updateStep(flow, sample.step.key, { pinned: { output: sample.record.output } }))
        }
      >
        Pin a sample to {sample.step.key}
      </Button>
    </ForEditors>
  );

  if (error?.reason === "needs-server") {
    const description = earlier
      ? `The earlier step ${earlier} cannot run in the browser. After one run, the preview uses its output.`
      : (stopReason ?? error.message);
    const action = (
      <ForEditors>
        {earlier ? (
          <Button onClick={() => void testing.run(earlier)}>Run as far as {earlier}</Button>
        ) : (
          <Button onClick={onRun}>Run on the server</Button>
        )}
        {pinSample}
      </ForEditors>
    );
    return <EmptyState icon={<Server />} title="Needs a server run" description={description} action={action} />;
  }
  if (error)
    return (
      <EmptyState
        icon={<CircleAlert />}
        title={earlier ? `The earlier step ${earlier} fails` : "No preview"}
        description={<span className="line-clamp-3">{error.message}</span>}
        action={
          <>
            {earlier && lastRun}
            {earlier && <Button onClick={() => editor.open(earlier)}>Open {earlier}</Button>}
            {alone}
          </>
        }
      />
    );
  const isConnected = findStep(subject.flow, key)?.graph.edges.some(({ to }) => to === key);
  return (
    <EmptyState
      icon={<Unplug />}
      title={isConnected ? "Skipped on this input" : "Not connected yet"}
      description={
        sample
          ? `${sample.step.key} left by ${sample.record.port}, which does not lead to this step.`
          : isConnected
            ? "No branch that the run takes leads to this step."
            : "Draw a wire to this step from an earlier one."
      }
      action={
        <>
          {isConnected && lastRun}
          {pinSample}
          {alone}
        </>
      }
    />
  );
}
