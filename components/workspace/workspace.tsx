"use client";

import { useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { Canvas } from "@/components/canvas/canvas";
import { Inspector } from "@/components/inspector/inspector";
import { cn, Split, useNarrower } from "@/components/ui";
import { useClipboard } from "@/components/editor/clipboard";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { Palette } from "./palette";
import { canvasView } from "@/components/editor/panels";
import { RunBanner } from "./run-banner";
import { StepPicker } from "./step-picker";

/** The folded palette, and enough of the canvas for the open step and its neighbours. */
const BESIDE_INSPECTOR = 430;

/** Follows a link such as `?run=ID&step=KEY&pass=0.3`, whose passes are those of the step's loops, outermost first. */
function useLinkedStep(): void {
  const editor = useEditor();
  const query = useSearchParams();
  const [runId, key, passes] = [query.get("run"), query.get("step"), query.get("pass")];
  useEffect(() => {
    if (key) {
      editor.open(key);
      canvasView()?.reveal(key, true);
    }
    async function showRun(id: string) {
      await editor.showRun(id);
      const loops = editor.store.getState().placed.get(key ?? "")?.loops ?? [];
      const indexes = passes?.split(".").map(Number) ?? [];
      for (const [at, loop] of loops.slice(0, indexes.length).entries())
        await editor.showPass(loop.key, indexes[at] ?? 0);
    }
    if (runId) void showRun(runId);
  }, [editor, runId, key, passes]);
}

/** The Editor tab: palette, canvas and inspector. */
export function Workspace() {
  useClipboard();
  useLinkedStep();
  const readOnly = useReadOnly();
  const isOpen = useEditorState((state) => state.openKey !== null);
  const fullScreen = useEditorState((state) => state.fullScreen);
  const isCramped = useNarrower(1100);
  const isPhone = useNarrower(768);
  // At full screen the inspector lies over the rest, which keeps its state and its place.
  return (
    <div className="relative isolate flex size-full">
      <div inert={fullScreen} className={cn("flex", isOpen && "max-md:hidden")}>
        {!readOnly && <Palette isFolded={isOpen || isPhone} />}
      </div>
      <Split
        id="inspector"
        label="Resize the inspector"
        defaultSize={isOpen ? Math.max(800, window.innerWidth - BESIDE_INSPECTOR) : 0}
        minSize={400}
        minRest={isPhone ? 0 : isCramped ? 200 : 280}
        className={cn("flex-1", fullScreen && "*:static *:[[role=separator]]:invisible")}
      >
        <div inert={fullScreen} className="@container relative isolate size-full">
          <Canvas />
          <RunBanner />
        </div>
        {isOpen && (
          // React Flow ignores keys pressed inside `nokey`.
          <section
            id="inspector"
            aria-label="Inspector"
            tabIndex={-1}
            className="nokey absolute inset-0 bg-surface outline-none"
          >
            <Inspector />
          </section>
        )}
      </Split>
      <StepPicker />
    </div>
  );
}
