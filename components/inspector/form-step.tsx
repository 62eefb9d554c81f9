"use client";

import { useMemo } from "react";
import { StepSettings } from "@/components/step-settings";
import { commonValues } from "@/lib/editor/completion/names";
import { isTrigger } from "@/lib/flow/graph";
import type { Step } from "@/lib/flow/schema";
import { WithInput } from "./input-pane";
import { useTestingState } from "./use-testing";

/** The upper part of the inspector for every kind but Code. */
export function FormStep({ step, onAddInput }: { step: Step; onAddInput(): void }) {
  const scope = useTestingState((state) => state.scopes[0]);
  const values = useMemo(() => (scope ? commonValues(scope) : {}), [scope]);
  if (isTrigger(step)) return <StepSettings step={step} />;
  return (
    <WithInput value={values} onAddInput={onAddInput}>
      <StepSettings step={step} />
    </WithInput>
  );
}
