"use client";

import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, Notice, plural } from "@/components/ui";
import { detailOf } from "@/lib/editor/problems";

const MAX_SHOWN = 3;

/** What this step reads and would not find, and what later steps miss in its output. */
export function BreakageNotice({ stepKey }: { stepKey: string }) {
  const editor = useEditor();
  const breakages = useEditorState((state) => state.breakages);
  const own = breakages.filter(({ step, name }) => step === stepKey && name !== undefined);
  const caused = breakages.filter(({ cause, code }) => cause === stepKey && code === "MISSING_FIELD");
  const lines = [
    ...own.map((one) => ({ key: one.cause, text: detailOf(one) })),
    ...[...new Set(caused.map(({ step }) => step))].map((key) => {
      const names = caused.flatMap(({ step, name = "" }) => (step === key ? name : []));
      return { key, text: `${key} reads ${names.join(", ")}, which this step does not give.` };
    }),
  ];
  if (lines.length === 0) return null;
  return (
    <div role="status" aria-label="Breakage" className="shrink-0 border-b">
      {lines.slice(0, MAX_SHOWN).map(({ key, text }, at) => (
        <Notice
          key={text}
          tone="warning"
          className="rounded-none py-1 pr-1.5 pl-3"
          action={
            key !== undefined && (
              <Button size="sm" onClick={() => editor.open(key)}>
                Open {key}
              </Button>
            )
          }
        >
          {text}
          {at === MAX_SHOWN - 1 &&
            lines.length > MAX_SHOWN &&
            ` Problems lists ${plural(lines.length - MAX_SHOWN, "more warning")}.`}
        </Notice>
      ))}
    </div>
  );
}
