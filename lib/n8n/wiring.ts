// Questions about a workflow's wires.
import type { Node, Wire } from "./workflow";

export function groupBy<Value, Key>(values: readonly Value[], keyOf: (value: Value) => Key): (key: Key) => Value[] {
  const groups = new Map<Key, Value[]>();
  for (const value of values) if (!groups.get(keyOf(value))?.push(value)) groups.set(keyOf(value), [value]);
  return (key) => groups.get(key) ?? [];
}

export type Leaving = (node: Node) => Wire[];

/** These nodes and all after them, without going through `barred`. */
export function reachedFrom(starts: Node[], leaving: Leaving, barred?: Node): Set<Node> {
  const reached = new Set(starts.filter((node) => node !== barred));
  for (const node of reached) for (const { to } of leaving(node)) if (to !== barred) reached.add(to);
  return reached;
}

const byPlace = ({ to: a }: Wire, { to: b }: Wire) => a.position[1] - b.position[1] || a.position[0] - b.position[0];

/**
 * Follows the wires as n8n does: each branch to its end, the higher one on the canvas first.
 * `order` has the wires as items go along them, and `back` those that close a cycle.
 */
export function walk(starts: Node[], wires: Wire[], waitsForAll: (node: Node) => boolean) {
  const leaving = groupBy(wires, ({ from }) => from);
  const arriving = groupBy(wires, ({ to }) => to);
  const [order, back, open] = [new Set<Wire>(), new Set<Wire>(), new Set<Node>()];
  const ranks = new Map<Node, number>();
  function visit(node: Node): void {
    if (ranks.has(node)) return;
    ranks.set(node, ranks.size);
    open.add(node);
    for (const wire of leaving(node).toSorted(byPlace)) {
      (open.has(wire.to) ? back : order).add(wire);
      if (!waitsForAll(wire.to) || arriving(wire.to).every((one) => order.has(one))) visit(wire.to);
    }
    open.delete(node);
  }
  starts.forEach(visit);
  return { order: [...order], back, ranks };
}
