// Nodes and wires to a graph with no cycles, in which each Loop Over Items is a loop.
import { OUT_PORT } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import type { Edge, Graph, Position, Step } from "@/lib/flow/schema";
import {
  boundsOf,
  boxOf,
  firstFree,
  FRAME,
  minus,
  moved,
  plus,
  positionOf,
  type Box,
} from "@/lib/editor/layout/geometry";
import { makeRoom } from "@/lib/editor/layout/spacing";
import { NEXT_PORT } from "@/lib/script/n8n/routing";
import { lastScriptOf, refusalLine, type Converted } from "./convert-node";
import { PASS_ON } from "./converter";
import { PITCH, type Piece, type StepMaker } from "./steps";
import { groupBy, walk } from "./wiring";
import type { Node, Wire } from "./workflow";

export interface Building {
  maker: StepMaker;
  wires: Wire[];
  converted: Map<Node, Converted>;
  /** The nodes inside each loop. */
  bodies: Map<Node, Set<Node>>;
  placeOf(node: Node): Position;
  /** These are filled in: each node's step, and each step's turn in n8n among those of its graph. */
  keys: Map<Node, string>;
  turns: Map<string, number>;
}

export const edgeOf = (from: Step, port: string, to: Step): Edge => ({
  from: from.key,
  to: to.key,
  ...(port !== OUT_PORT && { port }),
});

/** Cards are larger than n8n's nodes, and loops far larger. */
function spaced(graph: Graph): Graph {
  const loops = graph.steps.filter(({ kind }) => kind === "loop");
  const { steps } = loops.reduce((roomy, { key }) => makeRoom(roomy, key, "right"), graph);
  const boxes: Box[] = [];
  const places = new Map<Step, Position>();
  for (const step of steps.toSorted((a, b) => positionOf(a).y - positionOf(b).y)) {
    const box = boxOf(step);
    const place = firstFree(
      box,
      boxes.filter(({ x, width }) => x < box.x + box.width && box.x < x + width),
    );
    places.set(step, place);
    boxes.push({ ...box, ...place });
  }
  return { ...graph, steps: steps.map((step) => moved(step, places.get(step) as Position)) };
}

function loopPiece(building: Building, node: Node, inside: Set<Node>): Piece {
  const { loop } = building.converted.get(node) as Required<Converted>;
  const body = buildGraph(building, [node, ...inside], node);
  const bounds = boundsOf(body.steps.map(boxOf));
  const corner = minus(bounds, { x: FRAME.left, y: FRAME.top });
  const steps = body.steps.map((step) => moved(step, minus(positionOf(step), corner)));
  const config = { batch: loop.batch, body: { steps, edges: body.edges } as JsonObject };
  const step = building.maker.stepOf({ kind: "loop", config }, node.name, { x: bounds.x, y: corner.y });
  return { steps: [step], edges: [], first: step, last: step, ports: loop.output === 0 ? ["", OUT_PORT] : [OUT_PORT] };
}

/** `head` is the Loop Over Items whose body these nodes are. There it stands for the batch. */
export function buildGraph(building: Building, all: Node[], head?: Node): Graph {
  const { maker, converted, bodies, placeOf, keys, turns } = building;
  const loops = all.filter((node) => node !== head && bodies.has(node));
  const nested = new Set(loops.flatMap((loop) => [...(bodies.get(loop) as Set<Node>)]));
  const nodes = new Set(all.filter((node) => !nested.has(node)));
  const entersBody = ({ from, output }: Wire) => bodies.has(from) && converted.get(from)?.loop?.output === output;
  const own = building.wires.filter(
    (wire) => nodes.has(wire.from) && nodes.has(wire.to) && entersBody(wire) === (wire.from === head),
  );
  const inner = own.filter(({ to }) => to !== head);
  const { back } = walk([...nodes], inner, () => false);
  const forward = inner.filter((wire) => !back.has(wire));
  const arriving = groupBy(forward, ({ to }) => to);
  const merges = (node: Node) => lastScriptOf(converted.get(node) as Converted)?.config?.merges === true;
  const { order, ranks } = walk(
    [...nodes].filter((node) => arriving(node).length === 0),
    forward,
    merges,
  );

  const pieces = new Map<Node, Piece>();
  for (const node of nodes) {
    let piece: Piece;
    if (node === head) {
      const step = maker.stepOf({ script: { summary: "This pass's items", code: PASS_ON } }, node.name, placeOf(node));
      piece = { steps: [step], edges: [], first: step, last: step, ports: [OUT_PORT, OUT_PORT] };
    } else if (bodies.has(node)) piece = loopPiece(building, node, bodies.get(node) as Set<Node>);
    else piece = maker.pieceOf(node, converted.get(node) as Converted, placeOf(node), arriving(node).length > 1);
    pieces.set(node, piece);
    if (node !== head) keys.set(node, piece.last.key);
    for (const { key } of piece.steps) turns.set(key, ranks.get(node) ?? 0);
  }

  const steps = [...pieces.values()].flatMap((piece) => piece.steps);
  const edges = new Map<string, Edge>();
  function join({ from, output }: Wire, to: Step): void {
    const { last, ports } = pieces.get(from) as Piece;
    const port = ports[output];
    if (port) edges.set(JSON.stringify([last.key, port, to.key]), edgeOf(last, port, to));
  }
  const after = (step: Step) => plus(positionOf(step), { x: PITCH, y: 0 });
  for (const wire of order) join(wire, (pieces.get(wire.to) as Piece).first);

  for (const wire of back) {
    const refusal = `It leads back to "${wire.to.name}", and only Loop Over Items becomes a loop. Put the steps that repeat in a Loop step.`;
    const script = { summary: "Not converted: a cycle", code: `${refusalLine(refusal)}\n\n${PASS_ON}` };
    const step = maker.stepOf({ script }, `Back to ${wire.to.name}`, after((pieces.get(wire.from) as Piece).last));
    steps.push(step);
    join(wire, step);
    const source = converted.get(wire.from) as Converted;
    if (source.refusal === undefined) keys.set(wire.from, step.key);
    source.refusal ??= refusal;
  }

  const returning = own.filter(({ to }) => to === head);
  if (head && returning.length > 0) {
    const ends = returning.map(({ from }) => (pieces.get(from) as Piece).last);
    const end = ends.reduce((a, b) => (positionOf(b).x > positionOf(a).x ? b : a));
    const script = { summary: "Back to the loop", code: PASS_ON, outputs: [NEXT_PORT] };
    const step = maker.stepOf({ role: "next", script }, head.name, after(end));
    steps.push(step);
    for (const wire of returning) join(wire, step);
  }
  return spaced({ steps, edges: [...[...pieces.values()].flatMap((piece) => piece.edges), ...edges.values()] });
}
