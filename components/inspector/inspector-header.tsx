"use client";

import { Maximize2, Minimize2, X } from "lucide-react";
import { memo } from "react";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { StepMenuButton } from "@/components/editor/step-menu";
import { StepTitle } from "@/components/editor/step-title";
import { Badge, IconButton } from "@/components/ui";
import { stepOf } from "@/lib/editor";

export const InspectorHeader = memo(function InspectorHeader({ stepKey }: { stepKey: string }) {
  const editor = useEditor();
  const fullScreen = useEditorState((state) => state.fullScreen);
  const isDisabled = useEditorState((state) => stepOf(state, stepKey)?.disabled);
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-1.5 pl-3">
      <StepTitle stepKey={stepKey} />
      {isDisabled && <Badge>Disabled</Badge>}
      <div className="ml-auto flex">
        <StepMenuButton stepKey={stepKey} />
        <IconButton
          label={fullScreen ? "Leave full screen" : "Full screen"}
          icon={fullScreen ? <Minimize2 /> : <Maximize2 />}
          onClick={() => editor.setFullScreen(!fullScreen)}
        />
        <IconButton label="Close the inspector" icon={<X />} onClick={() => editor.open(null)} />
      </div>
    </div>
  );
});
