"use client";

import { CornerDownRight, CornerRightDown, Keyboard, Network, Plus, StickyNote, Workflow } from "lucide-react";
import { useMemo, useRef, type MouseEvent } from "react";
import { ReactFlowProvider, type FinalConnectionState } from "reactflow";
import { CommandButton } from "@/components/editor/command-controls";
import { COMMANDS } from "@/components/editor/commands";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { SelectionMenuItems } from "@/components/editor/step-menu";
import { Button, ContextMenu, EmptyState, Kbd } from "@/components/ui";
import { addKind } from "@/components/editor/add-kind";
import { selectedKeys } from "@/lib/editor";
import { directionOf } from "@/lib/editor/layout/direction";
import { GRID } from "@/lib/editor/layout/geometry";
import { DrawnWire, dropWire } from "./drawn-wire";
import { EditableWire } from "./editable-wire";
import { NoteNode } from "./note-node";
import { StepNode } from "./step-node";
import { Surface } from "./surface";
import { useCanvasView } from "./use-canvas-view";
import { useElements } from "./use-elements";
import { usePaletteDrop } from "./use-palette-drop";

const NODE_TYPES = { step: StepNode, note: NoteNode };
const EDGE_TYPES = { wire: EditableWire };
const SNAP: [number, number] = [GRID, GRID];
const ADD_TO_SELECTION = ["Shift", "Meta", "Control"];
// `dropWire` decides what a wire joins, so React Flow is to snap to nothing.
const never = () => false;

function Tools() {
  const isDown = useEditorState(({ flow }) => directionOf(flow) === "down");
  return (
    <div className="flex items-center @max-2xs:hidden">
      <span className="mx-0.5 h-4 w-px bg-line" />
      <CommandButton command={COMMANDS.tidy} icon={<Network className={isDown ? "" : "-rotate-90"} />} />
      <CommandButton command={COMMANDS.turn} icon={isDown ? <CornerDownRight /> : <CornerRightDown />} />
      <CommandButton command={COMMANDS.addNote} icon={<StickyNote />} />
      <CommandButton command={COMMANDS.keys} icon={<Keyboard />} />
    </div>
  );
}
const TOOLS = <Tools />;

function EditableSurface() {
  const editor = useEditor();
  const handlers = useMemo(() => {
    const selectForMenu = (_event: unknown, { id }: { id: string }) =>
      editor.store.getState().selected.has(id) || editor.select([id]);
    return {
      onNodeClick(event: MouseEvent, { id }: { id: string }) {
        if (!event.shiftKey && !event.metaKey && !event.ctrlKey) editor.open(id);
      },
      // The second click of a double click lands here when the first has moved the step aside.
      onPaneClick: ({ detail }: MouseEvent) => detail > 1 || editor.open(null),
      onPaneContextMenu: () => editor.select([]),
      onNodeContextMenu: selectForMenu,
      onEdgeContextMenu: selectForMenu,
      onConnectEnd: (event: globalThis.MouseEvent | TouchEvent, state: FinalConnectionState) =>
        dropWire(editor, event, state),
    };
  }, [editor]);
  return (
    <Surface
      aria-label="Steps and connections"
      {...useElements()}
      {...handlers}
      tools={TOOLS}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      nodesDraggable={!useReadOnly()}
      snapToGrid
      snapGrid={SNAP}
      nodeDragThreshold={3}
      multiSelectionKeyCode={ADD_TO_SELECTION}
      connectionLineComponent={DrawnWire}
      isValidConnection={never}
      connectionDragThreshold={4}
      connectOnClick={false}
    />
  );
}

function EmptyCanvas() {
  const editor = useEditor();
  const count = useEditorState(({ flow }) => flow.steps.length + (flow.notes?.length ?? 0));
  const readOnly = useReadOnly();
  if (count > 1 || readOnly) return null;
  if (count === 1) {
    return (
      <p className="pointer-events-none absolute inset-x-6 bottom-20 text-center text-xs text-faint">
        Add the next step with its +, by dragging one from the left, or with <Kbd keys="N" />
      </p>
    );
  }
  return (
    <EmptyState
      className="pointer-events-none absolute inset-0"
      icon={<Workflow />}
      title="Start with a trigger"
      description="Then drag steps in from the left, press N, or paste steps or code."
      action={
        <Button
          variant="primary"
          icon={<Plus />}
          className="pointer-events-auto"
          onClick={() => addKind(editor, "trigger")}
        >
          Add a trigger
        </Button>
      }
    />
  );
}

function SelectionAnnouncer() {
  const keys = useEditorState((state) => selectedKeys(state).slice(0, 10).join(", "));
  return (
    <p aria-live="polite" className="sr-only">
      {keys && `Selected: ${keys}`}
    </p>
  );
}

function CanvasFrame() {
  const frame = useRef<HTMLElement>(null);
  useCanvasView(frame);
  return (
    <ContextMenu items={<SelectionMenuItems />}>
      <section
        ref={frame}
        aria-label="Canvas"
        tabIndex={0}
        className="relative size-full outline-none after:pointer-events-none after:absolute after:inset-0 after:border-accent focus-visible:not-has-aria-[current]:after:border"
        // React Flow cancels some presses, which would leave the focus, and so the keys, in the inspector.
        onPointerDownCapture={({ currentTarget, target }) => {
          const element = target as Element;
          if (currentTarget.contains(element) && !element.closest("input, textarea"))
            currentTarget.focus({ preventScroll: true });
        }}
        {...usePaletteDrop()}
      >
        <EditableSurface />
        <EmptyCanvas />
        <SelectionAnnouncer />
      </section>
    </ContextMenu>
  );
}

export function Canvas() {
  return (
    <ReactFlowProvider>
      <CanvasFrame />
    </ReactFlowProvider>
  );
}
