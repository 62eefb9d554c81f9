"use client";

import { Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { DataView, isContainer, sizeOf, type DataViewProps } from "@/components/data-view";
import { useDebugger } from "@/components/debugger/use-debugging";
import { Button, Split, useNarrower } from "@/components/ui";
import { inputParts } from "@/lib/editor/debugger/shown";
import type { Subject } from "@/lib/editor/subject";
import { visibleSteps } from "@/lib/flow/graph";
import type { Json, JsonObject } from "@/lib/flow/json";
import { useTestingState } from "./use-testing";

interface WithInputProps extends Pick<DataViewProps, "formatPath" | "onPick"> {
  value: JsonObject;
  onAddInput(): void;
  children: ReactNode;
}

const ROOT: never[] = [];

const isEmpty = (value: Json) => isContainer(value) && sizeOf(value) === 0;

const hasSample = ({ ctx, flow, step }: Subject) =>
  Object.keys(ctx).length > 0 || visibleSteps(flow, step.key).some(({ pinned }) => pinned);

/** While a script is paused, the parts of the input that its variables hold are marked. */
function MarkedInput(data: Pick<DataViewProps, "value" | "formatPath" | "onPick">) {
  const stack = useDebugger(({ state }) => state?.stack);
  const frame = useDebugger((state) => state.frame);
  const marks = useMemo(() => stack && inputParts(stack.slice(frame)), [stack, frame]);
  const path = marks?.[0] && data.formatPath?.(marks[0].path);
  return (
    <>
      <DataView {...data} marks={marks} label="Input" root={ROOT} className="flex-1" />
      {path && (
        <p title={path} className="flex h-8 shrink-0 items-center gap-1.5 border-t px-3 text-2xs text-faint">
          <code className="max-w-1/2 shrink-0 truncate font-medium text-accent">{marks[0]?.label}</code> is{" "}
          <code className="truncate text-fg">{path}</code>
        </p>
      )}
    </>
  );
}

/** Puts what a step reads beside its code or form. Each field can be dragged across. */
export function WithInput({ value, onAddInput, children, ...data }: WithInputProps) {
  const roots = useMemo(() => Object.fromEntries(Object.entries(value).filter(([, root]) => !isEmpty(root))), [value]);
  const lacksInput = useTestingState(({ subject }) => !subject || !hasSample(subject));
  const isAssumed = useTestingState(({ seen, previewed, pending }) => !seen && (previewed ?? pending) !== undefined);
  const width = useNarrower(900) ? 180 : 240;
  return (
    <Split id="input-pane" label="Resize the Input pane" sized="first" defaultSize={width} minSize={150} minRest={260}>
      <section aria-label="Input" className="flex h-full flex-col bg-sunken">
        <MarkedInput {...data} value={roots} />
        {isAssumed && (
          <p className="border-t px-3 py-1.5 text-2xs text-faint">
            The preview has not reached this step, so some values are not known.
          </p>
        )}
        {lacksInput && (
          <div className="flex flex-col gap-2 border-t p-2.5 text-xs text-faint">
            With sample data, its fields complete as you type.
            <Button size="sm" icon={<Plus />} onClick={onAddInput}>
              Add sample input
            </Button>
          </div>
        )}
      </section>
      {children}
    </Split>
  );
}
