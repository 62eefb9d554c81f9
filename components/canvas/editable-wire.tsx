import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { EdgeProps } from "reactflow";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { pickStep, usePanels } from "@/components/editor/panels";
import { IconButton } from "@/components/ui";
import { remove, type EditorState } from "@/lib/editor";
import type { Edge } from "@/lib/flow/schema";
import type { CanvasEdge } from "./elements";
import { countOf, wasTaken, Wire, wirePath } from "./wire";

const TOOLS = { width: 50, height: 26 };

function latestRecord({ results, run }: EditorState, key: string) {
  const result = results.get(key);
  return result?.run.id === run?.id ? result?.record : undefined;
}

export function EditableWire(props: EdgeProps<CanvasEdge>) {
  const { id, selected } = props;
  const { edge } = props.data as { edge: Edge };
  const editor = useEditor();
  const flowing = useEditorState((state) => state.running.has(edge.to));
  const lit = useEditorState((state) =>
    wasTaken(state.flow, edge, latestRecord(state, edge.from), flowing ? "running" : latestRecord(state, edge.to)),
  );
  const count = useEditorState((state) => countOf(state.flow, edge, latestRecord(state, edge.from)));
  const targeted = usePanels((panels) => panels.dropTarget === id);
  const [hovered, setHovered] = useState(false);
  const readOnly = useReadOnly();
  const course = wirePath(props);
  const [, x, y] = course;
  return (
    <g onMouseEnter={({ buttons }) => setHovered(buttons === 0)} onMouseLeave={() => setHovered(false)}>
      <Wire {...{ edge, course, count, lit, flowing }} marked={selected || targeted || hovered} />
      {hovered && !readOnly && (
        <foreignObject
          x={x - TOOLS.width / 2}
          y={y - TOOLS.height / 2}
          {...TOOLS}
          className="pointer-events-auto overflow-visible"
        >
          <div className="flex rounded-md border bg-raised shadow-card" onClick={(event) => event.stopPropagation()}>
            <IconButton
              size="sm"
              label="Insert a step"
              icon={<Plus />}
              onClick={(event) => pickStep({ on: edge }, event)}
            />
            <IconButton
              size="sm"
              label="Delete the connection"
              icon={<Trash2 />}
              onClick={() => editor.edit((flow) => remove(flow, new Set([id])))}
            />
          </div>
        </foreignObject>
      )}
    </g>
  );
}
