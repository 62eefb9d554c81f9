import jsonata from "jsonata";
import type { Findings, Renaming } from "./holders";

interface Node {
  type?: string;
  value?: unknown;
  /** Where the token ends. */
  position?: number;
  steps?: Node[];
}

export function* nodesOf(node: unknown, seen = new Set<unknown>()): Generator<Node> {
  if (typeof node !== "object" || node === null || seen.has(node)) return;
  seen.add(node);
  yield node;
  for (const child of Object.values(node)) yield* nodesOf(child, seen);
}

/** The paths that start from the expression's own input. Inside a path, a filter or a grouping, names are an item's. */
export function* outerPathsOf(node: unknown): Generator<Node> {
  if (typeof node !== "object" || node === null || (node as Node).type === "transform") return;
  if ((node as Node).type === "path") return yield node;
  for (const [name, child] of Object.entries(node))
    if (!["predicate", "stages", "group"].includes(name)) yield* outerPathsOf(child);
}

/** Only parses the expression: evaluating it is the runner's job. */
export function findInJsonata(expression: string, { step: { key }, to, isJoined }: Renaming): Findings {
  const found: Findings = { splices: [], doubts: [] };
  if (!expression.includes(key)) return found;
  let nodes: Node[];
  try {
    nodes = [...nodesOf(jsonata(expression).ast())];
  } catch {
    return { splices: [], doubts: [{ at: expression.indexOf(key), reason: "The expression has a syntax error." }] };
  }
  const quoted = /^(true|false|null|and|or|in|function|λ)$/.test(to) ? `\`${to}\`` : to;
  const isKey = (node?: Node) => node?.type === "name" && node.value === key;
  const isSteps = (node?: Node) => node?.type === "variable" && node.value === "steps";
  const read = nodes.flatMap(({ steps }) => (isSteps(steps?.[0]) && isKey(steps?.[1]) ? (steps?.[1] ?? []) : []));
  for (const { position = 0 } of read) {
    const start = expression.lastIndexOf(key, position - key.length);
    found.splices.push({ start, end: start + key.length, text: expression[start - 1] === "`" ? to : quoted });
  }
  // What a bare name means in JSONata depends on where evaluation has got to.
  const other = nodes.find((node) =>
    isKey(node)
      ? isJoined && !read.includes(node)
      : node.type === "string" && node.value === key && nodes.some(isSteps),
  );
  if (other)
    found.doubts.push({ at: other.position ?? 0, reason: `The expression names ${key}, which may be this step.` });
  return found;
}
