"use client";

import { Bug } from "lucide-react";
import { FailureView } from "@/components/data-view";
import { DebugPanel } from "@/components/debugger/debug-panel";
import { useDebugger } from "@/components/debugger/use-debugging";
import { useSavedScript } from "@/components/step-settings/kinds/saved-script";
import { EmptyState, LoadingState } from "@/components/ui";
import { needsServer } from "@/lib/editor/step-test/shown";
import type { Step } from "@/lib/flow/schema";
import { configOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { NoOutput } from "./no-output";
import { useTestingState } from "./use-testing";

interface DebugTabProps {
  step: Step;
  onRun(): void;
  onGoToLine(line: number, column?: number): void;
}

function NoStatement({ onRun, onGoToLine }: Omit<DebugTabProps, "step">) {
  const record = useTestingState((state) => state.previewed?.record);
  const length = useDebugger((state) => state.traced?.trace.length);
  if (!record || (!length && needsServer(record))) return <NoOutput onRun={onRun} />;
  if (length) return <LoadingState label="Finding the place" />;
  if (record.error) return <FailureView failure={record.error} onGoToLine={onGoToLine} />;
  return (
    <EmptyState icon={<Bug />} title="No statement ran" description="Each one that runs can be stepped through." />
  );
}

export function DebugTab({ step, ...props }: DebugTabProps) {
  const config = configOf(step) as CodeConfig;
  const { language } = useSavedScript(config.scriptId) ?? config;
  const failure = useTestingState((state) => state.previewed?.record?.error);
  return (
    <DebugPanel {...{ language, failure }} onGoToLine={props.onGoToLine}>
      <NoStatement {...props} />
    </DebugPanel>
  );
}
