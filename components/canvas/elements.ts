import { Position as Side, type Edge as FlowEdge, type Node, type NodeHandle } from "reactflow";
import type { Drag } from "@/lib/editor/edits/move";
import { edgeId, noteId } from "@/lib/editor/ids";
import { directionOf, type Direction } from "@/lib/editor/layout/direction";
import { canvasBox, noteBox, plus, sizeOf, type Box } from "@/lib/editor/layout/geometry";
import { cardSize, inletOf, outletOf } from "@/lib/editor/layout/ports";
import { sameItems } from "@/lib/editor/subject";
import { bodyOf, ERROR_PORT, portOf, type Placed } from "@/lib/flow/graph";
import type { Edge, Flow, Position, Step } from "@/lib/flow/schema";
import { portsOf } from "@/lib/steps";

/** `wired` names the ports that have an edge, one to a line, so that it compares by value. */
export type CanvasNode = Node<{ kind?: string; wired?: string; direction?: Direction }, "step" | "note">;
export type CanvasEdge = FlowEdge<{ edge: Edge }, "wire">;

export interface Elements {
  nodes: CanvasNode[];
  edges: CanvasEdge[];
}

export const PORT_SIZE = 10;

// From the back: notes, then each depth's edges and frames, then steps, then whatever is being dragged.
const layerOfEdges = (depth: number) => 2 * depth + 1;
const layerOf = ({ step, loops }: Placed) => (bodyOf(step) ? layerOfEdges(loops.length) + 1 : 400);
const LIFT = 500;

export const inletSide = (direction: Direction): Side => (direction === "right" ? Side.Left : Side.Top);
export const outletSide = (port: string, direction: Direction): Side =>
  (port === ERROR_PORT) === (direction === "right") ? Side.Bottom : Side.Right;

/** Sizes and ports are known, so React Flow can draw edges without waiting to measure anything. */
function handlesOf(step: Step, direction: Direction): NodeHandle[] {
  const around = ({ x, y }: Position) => ({
    x: x - PORT_SIZE / 2,
    y: y - PORT_SIZE / 2,
    width: PORT_SIZE,
    height: PORT_SIZE,
  });
  return [
    { type: "target", position: inletSide(direction), ...around(inletOf(sizeOf(step), direction)) },
    ...portsOf(step).map((id) => ({
      id,
      type: "source" as const,
      position: outletSide(id, direction),
      ...around(outletOf(step, id, direction)),
    })),
  ];
}

/** Derives React Flow's objects from a flow. One that would look the same stays the same, and is not drawn again. */
export function createDeriver() {
  let known = new Map<string, { look: string; element: unknown }>();
  let last: Elements = { nodes: [], edges: [] };
  let given: { flow: Flow; steps: unknown; selection: unknown } | undefined;
  const reuse = <Item>(items: Item[], before: Item[]) => (sameItems(items, before) ? before : items);

  return (flow: Flow, steps: ReadonlyMap<string, Placed>, selection: ReadonlySet<string>): Elements => {
    if (given?.flow === flow && given.steps === steps && given.selection === selection) return last;
    given = { flow, steps, selection };
    const direction = directionOf(flow);
    const before = known;
    known = new Map();
    function keep<Element>(id: string, parts: unknown[], make: () => Element): Element {
      const look = parts.join();
      const old = before.get(id);
      const entry = old?.look === look ? old : { look, element: make() };
      known.set(id, entry);
      return entry.element as Element;
    }
    function node(id: string, box: Box, zIndex: number, data: CanvasNode["data"], placed?: Placed): CanvasNode {
      const { x, y, width, height } = box;
      const selected = selection.has(id);
      const ports = placed && portsOf(placed.step).join("\n");
      return keep(id, [x, y, width, height, zIndex, selected, data.kind, data.wired, direction, ports], () => ({
        ...{ id, data, selected, zIndex, width, height, position: { x, y }, measured: { width, height } },
        ...(placed ? { type: "step", handles: handlesOf(placed.step, direction) } : { type: "note" }),
      }));
    }

    const graphs = new Map([...steps.values()].map(({ graph, loops }) => [graph, loops]));
    const wired = new Map<string, Set<string>>();
    const edges = [...graphs].flatMap(([graph, loops]) =>
      graph.edges.flatMap((edge) => {
        const id = edgeId(edge);
        if (known.has(id)) return [];
        wired.set(edge.from, (wired.get(edge.from) ?? new Set<string>()).add(portOf(edge)));
        const zIndex = layerOfEdges(loops.length);
        const selected = selection.has(id);
        return keep<CanvasEdge>(id, [zIndex, selected], () => ({
          ...{ id, zIndex, selected, type: "wire", data: { edge } },
          ...{ source: edge.from, sourceHandle: portOf(edge), target: edge.to },
          ariaLabel: `${edge.from} to ${edge.to}${edge.port ? ` on ${edge.port}` : ""}`,
        }));
      }),
    );
    const nodes = [
      ...(flow.notes ?? []).map((note) => node(noteId(note), noteBox(note), 0, {})),
      ...[...steps].map(([key, placed]) => {
        const data = { kind: placed.step.kind, wired: [...(wired.get(key) ?? [])].join("\n"), direction };
        return node(key, { ...canvasBox(placed), ...cardSize(placed.step, direction) }, layerOf(placed), data, placed);
      }),
    ];
    const next = { nodes: reuse(nodes, last.nodes), edges: reuse(edges, last.edges) };
    return (last = next.nodes === last.nodes && next.edges === last.edges ? last : next);
  };
}

/** Lifts what is dragged, with all that it holds, and moves it. */
export function withDrag({ nodes, edges }: Elements, steps: ReadonlyMap<string, Placed>, { ids, by }: Drag): Elements {
  const isHeld = (id: string) => ids.has(id) || steps.get(id)?.loops.some(({ key }) => ids.has(key));
  const isCarried = ({ source, target }: CanvasEdge) => isHeld(source) && isHeld(target);
  const lifted = <Item extends { zIndex?: number }>(item: Item) => ({ ...item, zIndex: (item.zIndex ?? 0) + LIFT });
  return {
    nodes: nodes.map((node) => (isHeld(node.id) ? { ...lifted(node), position: plus(node.position, by) } : node)),
    edges: edges.some(isCarried) ? edges.map((edge) => (isCarried(edge) ? lifted(edge) : edge)) : edges,
  };
}
