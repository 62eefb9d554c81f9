"use client";

import { Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { DataView, isContainer, sizeOf, type DataViewProps } from "@/components/data-view";
import { Button, Split } from "@/components/ui";
import type { Json, JsonObject } from "@/lib/flow/json";
import { useTestingState } from "./use-testing";

interface WithInputProps extends Pick<DataViewProps, "formatPath" | "onPick" | "marks"> {
  value: JsonObject;
  onAddInput(): void;
  children: ReactNode;
}

const ROOT: never[] = [];

const isEmpty = (value: Json) => isContainer(value) && sizeOf(value) === 0;

/** Puts what a step reads beside its code or form. Each field can be dragged across. */
export function WithInput({ value, onAddInput, children, ...data }: WithInputProps) {
  const roots = useMemo(() => Object.fromEntries(Object.entries(value).filter(([, root]) => !isEmpty(root))), [value]);
  const lacksInput = useTestingState(({ subject }) => Object.keys(subject?.ctx ?? {}).length === 0);
  const isAssumed = useTestingState(({ seen, previewed, pending }) => !seen && (previewed ?? pending) !== undefined);
  return (
    <Split id="input-pane" label="Resize the Input pane" sized="first" defaultSize={240} minSize={150} minRest={260}>
      <section aria-label="Input" className="flex h-full flex-col bg-sunken">
        <DataView {...data} value={roots} label="Input" root={ROOT} className="flex-1" />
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
