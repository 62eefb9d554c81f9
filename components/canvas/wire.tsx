import { BaseEdge, getBezierPath, getSmoothStepPath, Position as Side, type GetBezierPathParams } from "reactflow";
import { ERROR_PORT, portOf } from "@/lib/flow/graph";
import type { Edge } from "@/lib/flow/schema";
import type { RunStep } from "@/lib/sdk";

/** The path and its middle. Where a curve would cross the steps at its ends, the edge goes around them. */
export function wirePath(ends: GetBezierPathParams): [path: string, x: number, y: number] {
  const goesAround = ends.sourcePosition === Side.Bottom || ends.targetX < ends.sourceX - 8;
  const [path, x, y] = goesAround ? getSmoothStepPath({ ...ends, borderRadius: 12 }) : getBezierPath(ends);
  return [path, x, y];
}

/** Whether a run went along an edge, given the records of its two ends in that run. */
export const wasTaken = (edge: Edge, from: RunStep | undefined, to: RunStep | "running" | undefined): boolean =>
  from?.port === portOf(edge) && to !== undefined;

interface WireProps {
  edge: Edge;
  path: string;
  lit: boolean;
  /** The step that it leads to is running. */
  flowing?: boolean;
  marked?: boolean;
}

export function Wire({ edge, path, lit, flowing, marked }: WireProps) {
  const litColour = portOf(edge) === ERROR_PORT ? "var(--danger)" : "var(--success)";
  return (
    <BaseEdge
      path={path}
      data-edge={`${edge.from}>${edge.to}`}
      data-lit={lit}
      style={{
        stroke: marked ? "var(--accent)" : lit ? litColour : "color-mix(in srgb, var(--faint) 60%, var(--ground))",
        strokeWidth: marked || lit ? 2 : 1.5,
        ...(portOf(edge) === ERROR_PORT && { strokeDasharray: 5 }),
        ...(lit && flowing && { strokeDasharray: 5, animation: "dashdraw 0.5s linear infinite" }),
      }}
    />
  );
}
