import type { SyntaxNode, Tree } from "@lezer/common";
import { UNKNOWN, type ScopeName, type Shape } from "../shapes/shape";

/** `object.key` or `object["key"]`. */
export interface Access {
  node: SyntaxNode;
  object: SyntaxNode;
  key: string;
  keyNode: SyntaxNode;
  dotted: boolean;
}

/** A field that a script takes from a value, in any notation. */
export interface FieldRead {
  owner: Shape;
  key: string;
  keyNode: SyntaxNode;
}

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export const contains = (outer: SyntaxNode, inner: SyntaxNode): boolean =>
  outer.from <= inner.from && inner.to <= outer.to;

export const isFirstChild = (node: SyntaxNode): boolean => node.prevSibling === null;

export const isAssignedTo = (node: SyntaxNode): boolean =>
  isFirstChild(node) && ["AssignmentExpression", "AssignStatement"].includes(node.parent?.name ?? "");

const MAX_INFERENCE_DEPTH = 60;

/** A script's syntax tree, which tolerates half-written code, and what its expressions are known to hold. */
export abstract class Analysis {
  private readonly known = new Map<string, Shape>();
  private readonly nodes = new Map<string, SyntaxNode[]>();
  private depth = 0;
  private declared?: Set<string>;

  constructor(
    readonly code: string,
    readonly tree: Tree,
    readonly names: readonly ScopeName[],
  ) {}

  protected abstract infer(node: SyntaxNode): Shape;
  abstract accessOf(node: SyntaxNode): Access | undefined;
  /** Each name that the script declares, with the node that it is seen in. */
  protected abstract declarations(): [name: string, scope: SyntaxNode][];
  /** Whether the script itself declares the name, or binds it. */
  abstract declares(name: string): boolean;

  textOf(node: SyntaxNode | null | undefined): string {
    return node ? this.code.slice(node.from, node.to) : "";
  }

  /** The block, function or whole script whose own variable a name means here. `undefined` for one from outside. */
  scopeOf(use: SyntaxNode): SyntaxNode | undefined {
    const idOf = (name: string, scope: SyntaxNode) => `${name} ${scope.name} ${scope.from} ${scope.to}`;
    this.declared ??= new Set(this.declarations().map(([name, scope]) => idOf(name, scope)));
    const name = this.textOf(use);
    for (let scope = use.parent; scope; scope = scope.parent) if (this.declared.has(idOf(name, scope))) return scope;
    return undefined;
  }

  /** The text of a string literal that needs no unescaping. */
  literalOf(node: SyntaxNode | null | undefined): string | undefined {
    return node?.name === "String" ? /^(["'])([^\\]*)\1$/.exec(this.textOf(node))?.[2] : undefined;
  }

  protected provided(name: string): Shape {
    return this.names.find((one) => one.name === name)?.shape ?? UNKNOWN;
  }

  shapeOf(node: SyntaxNode | null | undefined): Shape {
    if (!node || this.depth > MAX_INFERENCE_DEPTH) return UNKNOWN;
    const id = `${node.from}-${node.to}-${node.name}`;
    let shape = this.known.get(id);
    if (!shape) {
      // Set first, so that a definition that leads back to itself ends.
      this.known.set(id, UNKNOWN);
      this.depth++;
      shape = this.infer(node);
      this.depth--;
      this.known.set(id, shape);
    }
    return shape;
  }

  /** Every node of a type, in source order. */
  all(type: string): SyntaxNode[] {
    let found = this.nodes.get(type);
    if (!found) {
      this.nodes.set(type, (found = []));
      for (const cursor = this.tree.cursor(); cursor.next();) if (cursor.name === type) found.push(cursor.node);
    }
    return found;
  }

  accesses(): Access[] {
    return this.all("MemberExpression").flatMap((node) => this.accessOf(node) ?? []);
  }

  /** The same list, in the same order, whatever the names hold. */
  fieldReads(): FieldRead[] {
    return this.accesses()
      .filter((access) => !this.isCalled(access) && !isAssignedTo(access.node))
      .map(({ object, key, keyNode }) => ({ owner: this.shapeOf(object), key, keyNode }));
  }

  /** Whether an access is the method of a call, as in `lines.map(…)`. */
  isCalled({ node }: Access): boolean {
    return node.parent?.name === "CallExpression" && isFirstChild(node);
  }
}
