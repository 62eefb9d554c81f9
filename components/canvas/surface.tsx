"use client";

import { Maximize, Minus, Plus } from "lucide-react";
import { memo, useCallback, useRef, useState, type ReactNode } from "react";
import { Background, MiniMap, Panel, ReactFlow, useReactFlow, type ReactFlowProps, type Viewport } from "reactflow";
import { IconButton } from "@/components/ui";
import { GRID } from "@/lib/editor/layout/geometry";
import "./canvas.css";
import type { CanvasEdge, CanvasNode } from "./elements";
import { firstView, FIT, lookAt, MIN_ZOOM } from "./viewport";

const mapColour = ({ selected, type, data }: CanvasNode) => {
  if (type === "note") return "var(--warning-soft)";
  if (data.kind === "loop") return "var(--active)";
  return selected ? "var(--accent)" : "var(--line-strong)";
};

const MAP_SIZE = { width: 144, height: 88 };

const ViewControls = memo(function ViewControls({ children }: { children: ReactNode }) {
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  return (
    <Panel position="bottom-left" className="m-3 flex items-center rounded-lg border bg-surface p-0.5 shadow-card">
      <IconButton label="Zoom out" icon={<Minus />} onClick={() => zoomOut({ duration: FIT.duration })} />
      <IconButton label="Zoom in" icon={<Plus />} onClick={() => zoomIn({ duration: FIT.duration })} />
      <IconButton label="Fit to view" icon={<Maximize />} onClick={() => fitView(FIT)} />
      {children}
    </Panel>
  );
});

interface SurfaceProps extends ReactFlowProps<CanvasNode, CanvasEdge> {
  nodes: CanvasNode[];
  /** Further buttons beside those that zoom. */
  tools?: ReactNode;
  /** The minimap shows when there are more steps than this. */
  mapAbove?: number;
  /** The step that the first view is of. */
  opensOn?: string | null;
}

/** React Flow as both the editor and a run's page use it. It needs a `ReactFlowProvider` around it. */
export function Surface({ tools, mapAbove = 2, opensOn, children, ...props }: SurfaceProps) {
  const [first] = useState({ nodes: props.nodes, opensOn });
  const [view, setView] = useState<Viewport>();
  const frame = useRef<HTMLElement>(null);
  // Straight to the page, so that zooming renders no card again.
  const onViewportChange = useCallback(({ zoom }: Viewport) => {
    const { distance, enlarge } = lookAt(zoom);
    const box = frame.current;
    if (box && box.dataset.distance !== distance) box.dataset.distance = distance;
    box?.style.setProperty("--enlarge", String(enlarge));
  }, []);
  const measure = useCallback(
    (box: HTMLElement | null) => {
      frame.current = box;
      if (!box) return;
      const opening = firstView(first.nodes, { width: box.clientWidth, height: box.clientHeight }, first.opensOn);
      onViewportChange(opening);
      setView(opening);
    },
    [first, onViewportChange],
  );
  return (
    <div ref={measure} className="@container size-full bg-ground">
      {view && (
        <ReactFlow
          defaultViewport={view}
          onViewportChange={onViewportChange}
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
              style={MAP_SIZE}
              className="mr-3 mb-6 overflow-hidden rounded-lg border shadow-card @max-xl:hidden"
            />
          )}
          {children}
        </ReactFlow>
      )}
    </div>
  );
}
