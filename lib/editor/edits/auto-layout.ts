import { Graph as DagreGraph, layout } from "@dagrejs/dagre";
import { bodyOf, edgesBy, portOf, runOrder, withBody } from "@/lib/flow/graph";
import type { Edge, Flow, Graph, Note, Position, Step } from "@/lib/flow/schema";
import { portsOf } from "@/lib/steps";
import { updateFlow } from "./fields";
import { mapGraphs, mapSame } from "../graphs";
import { freeName } from "../ids";
import {
  boundsOf,
  boxOf,
  firstFree,
  FRAME,
  CLEARANCE,
  minus,
  moved,
  noteBox,
  plus,
  positionOf,
  sizeOf,
  snap,
} from "../layout/geometry";
import { AXES, directionOf, type Direction } from "../layout/direction";
import { inletOf } from "../layout/ports";

const BODY_CORNER: Position = { x: FRAME.left, y: FRAME.top };

/** Lays one graph out, with its corner where it was. */
function arrange(graph: Graph, direction: Direction): Graph {
  const { point, box, gap } = AXES[direction];
  const inletAcross = (step: Step) => point(inletOf(sizeOf(step), direction)).y;
  const drawing = new DagreGraph().setGraph({ rankdir: "LR", ranksep: gap.x, nodesep: gap.y });
  // Dagre keeps its nodes in plain objects, where a key such as `constructor` is already taken.
  const name = (key: string) => `step ${key}`;
  for (const step of graph.steps) {
    // As much room on each side of its inlet puts that on the centre line, so that a chain's edges are straight.
    const { width, height } = box(boxOf(step));
    drawing.setNode(name(step.key), { width, height: 2 * (height - inletAcross(step)) });
  }
  const edges = graph.edges.filter(({ from, to }) => drawing.hasNode(name(from)) && drawing.hasNode(name(to)));
  const ports = new Map(graph.steps.map((step) => [step.key, portsOf(step)]));
  const portRank = (edge: Edge) => ports.get(edge.from)?.indexOf(portOf(edge)) ?? 0;
  for (const { from, to } of edges.toSorted((a, b) => portRank(b) - portRank(a)))
    drawing.setEdge(name(from), name(to), {});
  layout(drawing);
  // Dagre centres each column. Here its steps start together, so that an edge to a narrow one cuts no frame.
  const columns = new Map<number, number>();
  for (const { x, width } of graph.steps.map(({ key }) => drawing.node(name(key))))
    columns.set(x, Math.min(columns.get(x) ?? x, x - width / 2));
  const steps = graph.steps.map((step) => {
    const { x, y } = drawing.node(name(step.key));
    return { ...step, position: point({ x: columns.get(x) ?? x, y: y - inletAcross(step) }) };
  });
  const shift = minus(boundsOf(graph.steps.map(boxOf)), boundsOf(steps.map(boxOf)));
  const places = new Map(steps.map(({ key, position }) => [key, snap(plus(position, shift))]));
  return { ...graph, steps: mapSame(graph.steps, (step) => moved(step, places.get(step.key) as Position)) };
}

/** Puts each step that has no position beside the one that leads to it, and leaves the others where they are. */
function placeNewcomers(graph: Graph, direction: Direction): Graph {
  if (graph.steps.every(({ position }) => position)) return graph;
  if (!graph.steps.some(({ position }) => position)) return arrange(graph, direction);
  const { point, box, gap } = AXES[direction];
  const boxes = new Map(graph.steps.filter(({ position }) => position).map((step) => [step.key, box(boxOf(step))]));
  const incoming = edgesBy(graph, "to");
  const corner = boundsOf([...boxes.values()]);
  for (const step of new Set([...runOrder(graph), ...graph.steps])) {
    if (step.position) continue;
    const before = incoming.get(step.key)?.flatMap(({ from }) => boxes.get(from) ?? []) ?? [];
    const { x, y, width } = boundsOf(before);
    const wanted = before.length > 0 ? { x: x + width + gap.x, y } : { x: corner.x, y: corner.y };
    const own = box(boxOf(step));
    boxes.set(step.key, { ...own, ...firstFree({ ...own, ...wanted }, [...boxes.values()]) });
  }
  const place = (step: Step) => snap(point(boxes.get(step.key) as Position));
  return { ...graph, steps: graph.steps.map((step) => (step.position ? step : moved(step, place(step)))) };
}

/** Moves a loop's frame, and not its body, so that the frame fits around the body. */
function fitFrame(step: Step): Step {
  const body = bodyOf(step);
  if (!body?.steps.length) return step;
  const shift = minus(BODY_CORNER, boundsOf(body.steps.map(boxOf)));
  if (shift.x === 0 && shift.y === 0) return step;
  const steps = body.steps.map((inner) => moved(inner, plus(positionOf(inner), shift)));
  const loop = withBody(step, { ...body, steps });
  return step.position ? moved(loop, minus(step.position, shift)) : loop;
}

/** A body that is laid out afresh starts at its frame's corner, so that the frame stays put. */
function atCorner(graph: Graph): Graph {
  const shift = minus(BODY_CORNER, boundsOf(graph.steps.map(boxOf)));
  return { ...graph, steps: mapSame(graph.steps, (step) => moved(step, plus(positionOf(step), shift))) };
}

function placeNotes(flow: Flow, notes: Note[]): Note[] {
  const ids = new Set<string>();
  const bounds = boundsOf(flow.steps.map(boxOf));
  let x = bounds.x;
  return mapSame(notes, (note) => {
    const id = freeName(note.id ?? "note", ids);
    ids.add(id);
    if (note.position) return id === note.id ? note : { ...note, id };
    const { width, height } = noteBox(note);
    const position = { x, y: bounds.y - height - CLEARANCE };
    x += width + CLEARANCE;
    return { ...note, id, position };
  });
}

/** Gives every step and note a place, and every note an id. A flow that lacks none comes back as it is. */
export function withLayout(flow: Flow): Flow {
  const placed = mapGraphs(flow, (graph, container) => {
    const next = placeNewcomers({ ...graph, steps: mapSame(graph.steps, fitFrame) }, directionOf(flow));
    return container !== null && !graph.steps.some(({ position }) => position) ? atCorner(next) : next;
  });
  return updateFlow(placed, { notes: flow.notes && placeNotes(placed, flow.notes) });
}

export const tidy = (flow: Flow, direction = directionOf(flow)): Flow =>
  mapGraphs(flow, (graph, container) => {
    if (graph.steps.length === 0) return graph;
    return container === null ? arrange(graph, direction) : atCorner(arrange(graph, direction));
  });
