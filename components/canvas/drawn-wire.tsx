import { type ConnectionLineComponentProps, type FinalConnectionState, type HandleBounds } from "reactflow";
import { useEditorState } from "@/components/editor/editor-context";
import { pickStep } from "@/components/editor/panels";
import { connect, type EditorSession, type EditorState } from "@/lib/editor";
import { connectionRefusal } from "@/lib/editor/edits/edges";
import { AXES } from "@/lib/editor/layout/direction";
import { canvasBox, minus, plus, STEP_SIZE } from "@/lib/editor/layout/geometry";
import { inletOf, outletOf } from "@/lib/editor/layout/ports";
import { directionAmong, stepAt } from "@/lib/editor/layout/targets";
import { OUT_PORT } from "@/lib/flow/graph";
import type { Position } from "@/lib/flow/schema";
import { outPortsOf } from "@/lib/steps";
import { inletSide, outletSide, type CanvasNode } from "./elements";
import { wirePath } from "./wire";

/** What a wire would join if let go here. Any part of a step takes it, and it may be drawn from either end. */
function aim(steps: EditorState["placed"], handle: HandleBounds, point: Position) {
  const start = steps.get(handle.nodeId);
  const other = start && stepAt(steps, point, start);
  if (!start || !other) return undefined;
  const forwards = handle.type === "source";
  const [from, to] = forwards ? [start, other] : [other, start];
  const port = (forwards ? handle.id : outPortsOf(from.step)[0]) as string;
  const [box, direction] = [canvasBox(other), directionAmong(steps)];
  return {
    edge: { from: from.step.key, to: to.step.key, port },
    end: plus(box, forwards ? inletOf(box, direction) : outletOf(other.step, port, direction)),
    isBackHome: start === other,
    refusal: connectionRefusal(from, to),
  };
}

/** The wire under the pointer. Over a step that it cannot join, it says why. */
export function DrawnWire({
  fromHandle,
  fromX,
  fromY,
  fromPosition,
  toX,
  toY,
}: ConnectionLineComponentProps<CanvasNode>) {
  const steps = useEditorState((state) => state.placed);
  const target = aim(steps, fromHandle, { x: toX, y: toY });
  const refusal = !target?.isBackHome && target?.refusal;
  const { x, y } = target && !target.refusal ? target.end : { x: toX, y: toY };
  const direction = directionAmong(steps);
  const [path] = wirePath(
    fromHandle.type === "source"
      ? {
          sourceX: fromX,
          sourceY: fromY,
          sourcePosition: fromPosition,
          targetX: x,
          targetY: y,
          targetPosition: inletSide(direction),
        }
      : {
          sourceX: x,
          sourceY: y,
          sourcePosition: outletSide(OUT_PORT, direction),
          targetX: fromX,
          targetY: fromY,
          targetPosition: inletSide(direction),
        },
  );
  const colour = refusal ? "var(--danger)" : "var(--accent)";
  return (
    <>
      <path
        d={path}
        fill="none"
        stroke={colour}
        strokeWidth={2}
        strokeDasharray={target && !target.refusal ? undefined : 5}
      />
      <circle cx={x} cy={y} r={5} fill={colour} />
      {refusal && (
        <foreignObject x={x + 12} y={y + 12} width={240} height={64}>
          <p
            role="alert"
            className="w-fit rounded-md border border-danger bg-danger-soft px-2 py-1 text-xs text-danger"
          >
            {refusal}
          </p>
        </foreignObject>
      )}
    </>
  );
}

/** Joins two steps, or over empty canvas asks which step to add there. */
export function dropWire(
  editor: EditorSession,
  event: MouseEvent | TouchEvent,
  { fromHandle, to }: FinalConnectionState,
) {
  if (!fromHandle || !to) return;
  const steps = editor.store.getState().placed;
  const target = aim(steps, fromHandle, to);
  if (target) {
    if (!target.isBackHome) editor.edit((flow) => connect(flow, target.edge.from, target.edge.to, target.edge.port));
    return;
  }
  const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
  const direction = directionAmong(steps);
  const { point, box } = AXES[direction];
  const position = minus(to, inletOf(STEP_SIZE, direction));
  const length = box({ ...position, ...STEP_SIZE }).width;
  if (fromHandle.type === "source")
    pickStep({ after: fromHandle.nodeId, port: fromHandle.id ?? undefined, position }, pointer);
  else pickStep({ before: fromHandle.nodeId, position: minus(position, point({ x: length, y: 0 })) }, pointer);
}
