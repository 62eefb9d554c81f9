"use client";

import { Maximize, Minus, Plus } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import {
  Background,
  getViewportForBounds,
  MiniMap,
  Panel,
  ReactFlow,
  useReactFlow,
  type ReactFlowProps,
  type Viewport,
} from "reactflow";
import { IconButton } from "@/components/ui";
import { boundsOf, GRID } from "@/lib/editor/layout/geometry";
import "./canvas.css";
import type { CanvasEdge, CanvasNode } from "./elements";

const MIN_ZOOM = 0.05;
const MARGIN = 56;

export const FIT = { maxZoom: 1, padding: `${MARGIN}px`, duration: 150 } as const;

const mapColour = ({ selected, type, data }: CanvasNode) => {
  if (type === "note") return "var(--warning-soft)";
  if (data.kind === "loop") return "var(--active)";
  return selected ? "var(--accent)" : "var(--line-strong)";
};

/** The whole flow, and a small one from the left, where it has room to grow. */
function firstView(nodes: CanvasNode[], { clientWidth, clientHeight }: HTMLElement): Viewport {
  if (nodes.length === 0) return { x: MARGIN, y: clientHeight / 3, zoom: 1 };
  const bounds = boundsOf(nodes.map(({ position, width = 0, height = 0 }) => ({ ...position, width, height })));
  const { x, y, zoom } = getViewportForBounds(bounds, clientWidth, clientHeight, MIN_ZOOM, 1, FIT.padding);
  return { x: Math.round(Math.min(x, MARGIN - bounds.x * zoom)), y: Math.round(y), zoom };
}

function ViewControls({ children }: { children: ReactNode }) {
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  return (
    <Panel
      position="bottom-left"
      className="m-3 flex flex-wrap items-center @max-3xs:mb-5 rounded-lg border bg-surface p-0.5 shadow-card"
    >
      <IconButton label="Zoom out" icon={<Minus />} onClick={() => zoomOut({ duration: FIT.duration })} />
      <IconButton label="Zoom in" icon={<Plus />} onClick={() => zoomIn({ duration: FIT.duration })} />
      <IconButton label="Fit to view" icon={<Maximize />} onClick={() => fitView(FIT)} />
      {children}
    </Panel>
  );
}

interface SurfaceProps extends ReactFlowProps<CanvasNode, CanvasEdge> {
  nodes: CanvasNode[];
  /** Further buttons beside those that zoom. */
  tools?: ReactNode;
  /** The minimap shows when there are more steps than this. */
  mapAbove?: number;
}

/** React Flow as both the editor and a run's page use it. It needs a `ReactFlowProvider` around it. */
export function Surface({ tools, mapAbove = 2, children, ...props }: SurfaceProps) {
  const [firstNodes] = useState(props.nodes);
  const [view, setView] = useState<Viewport>();
  const measure = useCallback(
    (box: HTMLElement | null) => void (box && setView(firstView(firstNodes, box))),
    [firstNodes],
  );
  return (
    <div ref={measure} className="@container size-full bg-ground">
      {view && (
        <ReactFlow
          defaultViewport={view}
          minZoom={MIN_ZOOM}
          maxZoom={2}
          panOnScroll
          zoomOnDoubleClick={false}
          zIndexMode="manual"
          // React Flow listens for these on the whole page, and would swallow a space typed in Monaco.
          panActivationKeyCode={null}
          deleteKeyCode={null}
          disableKeyboardA11y
          nodesFocusable={false}
          edgesFocusable={false}
          {...props}
        >
          <Background gap={3 * GRID} size={1.5} />
          <ViewControls>{tools}</ViewControls>
          {props.nodes.length > mapAbove && (
            <MiniMap
              pannable
              zoomable
              nodeColor={mapColour}
              nodeBorderRadius={12}
              style={{ width: 144, height: 88 }}
              className="mr-3 mb-6 overflow-hidden rounded-lg border shadow-card @max-xl:hidden"
            />
          )}
          {children}
        </ReactFlow>
      )}
    </div>
  );
}
