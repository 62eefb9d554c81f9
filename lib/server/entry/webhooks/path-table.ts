import { segmentsOf } from "@/lib/sdk";

const isParameter = (segment: string) => segment.startsWith(":");

interface Node<Value> {
  /** By segment, with ":" for any parameter. */
  children: Map<string, Node<Value>>;
  values: Set<Value>;
}

const newNode = <Value>(): Node<Value> => ({ children: new Map(), values: new Set() });
const branchOf = (segment: string) => (isParameter(segment) ? ":" : segment);

/** Values by path pattern. Patterns that differ only in the names of their parameters are the same. */
export class PathTable<Value> {
  readonly #root = newNode<Value>();

  /** Gives the function that takes the value out again. */
  add(pattern: string, value: Value): () => void {
    const trail = segmentsOf(pattern).map(branchOf);
    let node = this.#root;
    for (const branch of trail) {
      const child = node.children.get(branch) ?? newNode();
      node.children.set(branch, child);
      node = child;
    }
    node.values.add(value);
    return () => void node.values.delete(value);
  }

  /** Those added under this same pattern. */
  at(pattern: string): Value[] {
    const follow = (node: Node<Value> | undefined, segment: string) => node?.children.get(branchOf(segment));
    return [...(segmentsOf(pattern).reduce(follow, this.#root)?.values ?? [])];
  }

  /** All that fit a request's path, the most particular first: a fixed segment beats a parameter, from the left. */
  match(segments: string[]): Value[] {
    const found: Value[] = [];
    function follow(node: Node<Value> | undefined, depth: number): void {
      if (!node) return;
      const segment = segments[depth];
      if (segment === undefined) return void found.push(...node.values);
      if (segment !== ":") follow(node.children.get(segment), depth + 1);
      follow(node.children.get(":"), depth + 1);
    }
    follow(this.#root, 0);
    return found;
  }
}

export const paramsOf = (pattern: string, segments: string[]): Record<string, string> =>
  Object.fromEntries(
    segmentsOf(pattern).flatMap((segment, at) =>
      isParameter(segment) ? [[segment.slice(1), segments[at] ?? ""]] : [],
    ),
  );
