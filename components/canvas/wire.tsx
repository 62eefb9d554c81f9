import { BaseEdge, getBezierPath, getSmoothStepPath, Position as Side, type GetBezierPathParams } from "reactflow";
import { cn } from "@/components/ui";
import { itemCount } from "@/lib/editor/shapes/gist";
import { portsTaken } from "@/lib/editor/runs/ports-taken";
import { ERROR_PORT, findStep, portOf } from "@/lib/flow/graph";
import type { Edge, Graph } from "@/lib/flow/schema";
import { placesOf, type Source } from "@/lib/script/n8n/routing";
import type { RunStep } from "@/lib/sdk";

/** The path, its middle, and whether it is level. Where a curve would cross the steps at its ends, the edge goes around them. */
export function wirePath(ends: GetBezierPathParams): [path: string, x: number, y: number, isLevel: boolean] {
  const goesAround =
    ends.targetPosition === Side.Top
      ? ends.sourcePosition === Side.Right || ends.targetY < ends.sourceY - 8
      : ends.sourcePosition === Side.Bottom || ends.targetX < ends.sourceX - 8;
  const [path, x, y] = goesAround ? getSmoothStepPath({ ...ends, borderRadius: 12 }) : getBezierPath(ends);
  return [path, x, y, !goesAround && Math.abs(ends.targetY - ends.sourceY) < 8];
}

function sourceOf(flow: Graph, edge: Edge, record: RunStep | undefined): Source | undefined {
  const step = findStep(flow, edge.from)?.step;
  return step && record && { step, record, port: portOf(edge) };
}

/** How many items went along an edge, if its step gave a list. */
export function countOf(flow: Graph, edge: Edge, record: RunStep | undefined): string | undefined {
  const source = sourceOf(flow, edge, record);
  return source && Array.isArray(record?.output) ? itemCount(placesOf(source) ?? record.output) : undefined;
}

/** Whether a run went along an edge, given the records of its two ends in that run. */
export function wasTaken(flow: Graph, edge: Edge, from: RunStep | undefined, to: RunStep | "running" | undefined) {
  const source = to && sourceOf(flow, edge, from);
  if (!source) return false;
  return portsTaken(source.step, source.record)?.includes(source.port) ?? (to === "running" || to.status !== "skipped");
}

interface WireProps {
  edge: Edge;
  course: ReturnType<typeof wirePath>;
  /** Shown on an edge that is lit. */
  count?: string;
  lit: boolean;
  /** The step that it leads to is running. */
  flowing?: boolean;
  marked?: boolean;
}

export function Wire({ edge, course: [path, x, y, isLevel], count, lit, flowing, marked }: WireProps) {
  const litColour = portOf(edge) === ERROR_PORT ? "var(--danger)" : "var(--success)";
  return (
    <>
      <BaseEdge
        path={path}
        data-edge={`${edge.from}>${edge.to}`}
        data-lit={lit}
        style={{
          stroke: marked ? "var(--accent)" : lit ? litColour : "color-mix(in srgb, var(--faint) 60%, var(--ground))",
          strokeWidth: `calc(${marked || lit ? 2 : 1.5}px * var(--enlarge, 1))`,
          ...(portOf(edge) === ERROR_PORT && { strokeDasharray: 5 }),
          ...(lit && flowing && { strokeDasharray: 5, animation: "dashdraw 0.5s linear infinite" }),
        }}
      />
      {lit && count && (
        // On a level edge the count sits above the line, which it could hide from end to end.
        <foreignObject x={x - 60} y={y - (isLevel ? 32 : 14)} width={120} height={28} className="pointer-events-none">
          <div className={cn("grid h-full justify-center", isLevel ? "items-end" : "items-center")}>
            <span
              data-count={`${edge.from}>${edge.to}`}
              className="canvas-small rounded-full border bg-surface px-[0.5em] whitespace-nowrap text-muted tabular-nums"
            >
              {count}
            </span>
          </div>
        </foreignObject>
      )}
    </>
  );
}
