"use client";

import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, Notice, plural } from "@/components/ui";
import { detailOf } from "@/lib/editor/problems";

const MAX_SHOWN = 3;

/** What this step's edits break further on, and what earlier steps' edits break here. */
export function BreakageNotice({ stepKey }: { stepKey: string }) {
  const editor = useEditor();
  const breakages = useEditorState((state) => state.breakages);
  const lines = new Map<string, string>();
  for (const { step } of breakages.filter(({ cause }) => cause === stepKey)) {
    const names = breakages.flatMap((one) => (one.cause === stepKey && one.step === step ? one.name : []));
    lines.set(step, `${step} reads ${[...new Set(names)].join(", ")}, which this step no longer gives.`);
  }
  for (const breakage of breakages) if (breakage.step === stepKey) lines.set(breakage.cause, detailOf(breakage));
  if (lines.size === 0) return null;
  return (
    <div role="status" aria-label="Breakage" className="shrink-0 border-b">
      {[...lines].slice(0, MAX_SHOWN).map(([key, text], at) => (
        <Notice
          key={key}
          tone="warning"
          className="rounded-none py-1 pr-1.5 pl-3"
          action={
            <Button size="sm" onClick={() => editor.open(key)}>
              Open {key}
            </Button>
          }
        >
          {text}
          {at === MAX_SHOWN - 1 &&
            lines.size > MAX_SHOWN &&
            ` Problems lists ${plural(lines.size - MAX_SHOWN, "more step")}.`}
        </Notice>
      ))}
    </div>
  );
}
