import { Play, Plus } from "lucide-react";
import { memo, useState } from "react";
import type { NodeProps } from "reactflow";
import { COMMANDS, runCommand } from "@/components/editor/commands";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { pickStep, usePanels } from "@/components/editor/panels";
import { StepMenuButton } from "@/components/editor/step-menu";
import { Button, IconButton } from "@/components/ui";
import { stepOf } from "@/lib/editor";
import type { Direction } from "@/lib/editor/layout/direction";
import { FRAME, STEP_SIZE } from "@/lib/editor/layout/geometry";
import { bodyOf } from "@/lib/flow/graph";
import type { CanvasNode } from "./elements";
import { PassPicker } from "./pass-picker";
import { Ports } from "./ports";
import { StepCard } from "./step-card";

function Toolbar({ stepKey, onMenu }: { stepKey: string; onMenu(open: boolean): void }) {
  const editor = useEditor();
  return (
    <div className="nodrag absolute right-0 bottom-full pb-1" onClick={(event) => event.stopPropagation()}>
      <div className="flex rounded-md border bg-raised shadow-card">
        <IconButton
          size="sm"
          label="Run to here"
          icon={<Play />}
          onClick={() => {
            editor.select([stepKey]);
            runCommand(COMMANDS.runToHere, editor);
          }}
        />
        <StepMenuButton stepKey={stepKey} size="sm" onOpenChange={onMenu} />
      </div>
    </div>
  );
}

const EditableStep = memo(function EditableStep({
  id,
  wired,
  direction,
  selected,
}: {
  id: string;
  wired: string;
  direction: Direction;
  selected: boolean;
}) {
  const step = useEditorState((state) => stepOf(state, id));
  const record = useEditorState((state) => state.results.get(id)?.record);
  const earlier = useEditorState((state) => state.results.has(id) && state.results.get(id)?.run.id !== state.run?.id);
  const running = useEditorState((state) => state.running.has(id));
  const problems = useEditorState((state) => state.problemsByStep.get(id));
  const targeted = usePanels((panels) => panels.dropTarget === id);
  // Menus are costly, so only the step under the pointer has one.
  const [hovered, setHovered] = useState(false);
  const [menuOpen, setMenuOpen] = useState(false);
  const readOnly = useReadOnly();
  if (!step) return null;
  const body = bodyOf(step);
  return (
    <StepCard
      {...{ step, direction, selected, record, earlier, running, problems, targeted }}
      tools={body && <PassPicker loopKey={id} />}
      onMouseEnter={({ buttons }) => setHovered(buttons === 0)}
      onMouseLeave={() => setHovered(false)}
    >
      <Ports
        step={step}
        wired={wired}
        direction={direction}
        onAdd={
          readOnly
            ? undefined
            : (port, event) => {
                event.stopPropagation();
                pickStep({ after: id, port }, event);
              }
        }
      />
      {body?.steps.length === 0 && !readOnly && (
        <Button
          variant="ghost"
          icon={<Plus />}
          style={{ left: FRAME.left, right: FRAME.left, top: FRAME.top, height: STEP_SIZE.height }}
          className="nodrag absolute rounded-lg border border-dashed border-line-strong font-normal"
          onClick={(event) => {
            event.stopPropagation();
            pickStep({ inside: id }, event);
          }}
        >
          Add a step to repeat
        </Button>
      )}
      {(hovered || menuOpen) && !readOnly && <Toolbar stepKey={id} onMenu={setMenuOpen} />}
    </StepCard>
  );
});

/** React Flow renders this on each move. What it holds does not depend on where it is. */
export const StepNode = ({ id, data, selected }: NodeProps<CanvasNode>) => (
  <EditableStep id={id} wired={data.wired ?? ""} direction={data.direction ?? "right"} selected={selected} />
);
