"use client";

import { Canvas } from "@/components/canvas/canvas";
import { Inspector } from "@/components/inspector/inspector";
import { useLinkedRun } from "@/components/inspector/use-linked-run";
import { cn, Split, useNarrower } from "@/components/ui";
import { useClipboard } from "@/components/editor/clipboard";
import { useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { Palette } from "./palette";
import { RunBanner } from "./run-banner";
import { SecretOffers } from "./secret-offers";
import { StepPicker } from "./step-picker";

/** The folded palette, and enough of the canvas for the open step and its neighbours. */
const BESIDE_INSPECTOR = 430;

/** The Editor tab: palette, canvas and inspector. */
export function Workspace() {
  useClipboard();
  useLinkedRun();
  const readOnly = useReadOnly();
  const isOpen = useEditorState((state) => state.openKey !== null);
  const fullScreen = useEditorState((state) => state.fullScreen);
  const isCramped = useNarrower(1100);
  const isPhone = useNarrower(768);
  // At full screen the inspector lies over the rest, which keeps its state and its place.
  return (
    <div className="relative isolate flex size-full">
      <div inert={fullScreen} className={cn("flex", isOpen && "max-lg:hidden")}>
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
      <SecretOffers />
    </div>
  );
}
