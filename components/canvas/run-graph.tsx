"use client";

import { createContext, use, useEffect, useMemo, useState } from "react";
import { ReactFlowProvider, type EdgeProps, type NodeProps } from "reactflow";
import { noteId } from "@/lib/editor/ids";
import { withLayout } from "@/lib/editor/edits/auto-layout";
import { canvasBox } from "@/lib/editor/layout/geometry";
import { indexSteps } from "@/lib/editor/state";
import type { Placed } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import type { RunSteps } from "@/lib/sdk";
import { createDeriver, type CanvasEdge, type CanvasNode } from "./elements";
import { NOTE_PAPER } from "./note-paper";
import { NoteText } from "./note-text";
import { Ports } from "./ports";
import { StepCard } from "./step-card";
import { Surface } from "./surface";
import { useReveal } from "./use-reveal";
import { countOf, wasTaken, Wire, wirePath } from "./wire";

interface RunGraphProps {
  flow: Flow;
  /** By key, with the steps of each loop's chosen pass among them. */
  steps: RunSteps;
  running?: ReadonlySet<string>;
  selected: string | null;
  onSelect(key: string | null): void;
}

type Shown = Omit<RunGraphProps, "selected"> & { placed: ReadonlyMap<string, Placed> };
const ShownContext = createContext<Shown | null>(null);
const useShown = () => use(ShownContext) as Shown;
const recordOf = (steps: RunSteps, key: string) => (Object.hasOwn(steps, key) ? steps[key] : undefined);

function RunStepNode({ id, data, selected }: NodeProps<CanvasNode>) {
  const { placed, steps, running, onSelect } = useShown();
  const step = placed.get(id)?.step;
  if (!step) return null;
  const { wired = "", direction = "right" } = data;
  return (
    <StepCard
      step={step}
      direction={direction}
      selected={selected}
      running={!!running?.has(id)}
      record={recordOf(steps, id)}
      tabIndex={0}
      onKeyDown={({ key }) => key === "Enter" && onSelect(id)}
    >
      <Ports {...{ step, wired, direction }} />
    </StepCard>
  );
}

function RunNoteNode({ id }: NodeProps<CanvasNode>) {
  const note = useShown().flow.notes?.find((one) => noteId(one) === id);
  return (
    <div className={`${NOTE_PAPER} overflow-hidden`}>
      <NoteText text={note?.text ?? ""} />
    </div>
  );
}

function RunWire(props: EdgeProps<CanvasEdge>) {
  const { flow, steps, running } = useShown();
  if (!props.data) return null;
  const { edge } = props.data;
  const flowing = running?.has(edge.to);
  const lit = wasTaken(flow, edge, recordOf(steps, edge.from), flowing ? "running" : recordOf(steps, edge.to));
  return (
    <Wire
      {...{ edge, lit, flowing }}
      course={wirePath(props)}
      count={countOf(flow, edge, recordOf(steps, edge.from))}
    />
  );
}

const NODE_TYPES = { step: RunStepNode, note: RunNoteNode };
const EDGE_TYPES = { wire: RunWire };

function Graph({ flow: given, steps, running, selected, onSelect }: RunGraphProps) {
  const flow = useMemo(() => withLayout(given), [given]);
  const placed = useMemo(() => indexSteps(flow), [flow]);
  const [derive] = useState(createDeriver);
  const reveal = useReveal();
  useEffect(() => {
    const step = placed.get(selected ?? "");
    if (step) reveal(canvasBox(step));
  }, [placed, selected, reveal]);
  return (
    <ShownContext value={{ flow, placed, steps, running, onSelect }}>
      <Surface
        aria-label="The run on its flow"
        {...derive(flow, placed, new Set(selected === null ? [] : [selected]))}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        mapAbove={12}
        opensOn={selected}
        nodesDraggable={false}
        nodesConnectable={false}
        elementsSelectable={false}
        onNodeClick={(_event, { id }) => onSelect(placed.has(id) ? id : null)}
        onPaneClick={() => onSelect(null)}
      />
    </ShownContext>
  );
}

/** A run drawn on its flow, read-only. It fills its parent. */
export function RunGraph(props: RunGraphProps) {
  return (
    <ReactFlowProvider>
      <Graph {...props} />
    </ReactFlowProvider>
  );
}
