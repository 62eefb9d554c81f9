import type { AnyNode, Function as AnyFunction } from "acorn";
import { namesIn, type SyntaxTree } from "@/lib/script/prepare/syntax-tree";
import type { Scope } from "@/lib/script/probe";

export type FunctionNode = AnyNode & AnyFunction;

export const isFunction = (node: AnyNode | undefined): node is FunctionNode =>
  node?.type === "FunctionDeclaration" ||
  node?.type === "FunctionExpression" ||
  node?.type === "ArrowFunctionExpression";

const BLOCKS = new Set([
  ...["BlockStatement", "StaticBlock", "SwitchStatement", "CatchClause"],
  ...["ForStatement", "ForInStatement", "ForOfStatement"],
]);

/** A script that runs for each item is given these anew each time, so they are shown as its variables. */
const CURRENT_ITEM = ["$json", "item"];

/** The variables that an assignment or an update writes. */
export function assignedBy(node: AnyNode): string[] {
  if (node.type === "AssignmentExpression") return namesIn(node.left);
  return node.type === "UpdateExpression" && node.argument.type === "Identifier" ? [node.argument.name] : [];
}

export function findScopes({ nodes, parentOf }: SyntaxTree) {
  const scopes: Scope[] = [];
  const openers: AnyNode[] = [];
  const indexes = new Map<AnyNode | undefined, number>();
  /** The scope that a node opens, or else lies in. */
  const scopeOf = (node: AnyNode | undefined) => indexes.get(node) ?? -1;
  const ownerOf = (node: AnyNode | undefined) => scopes[scopeOf(node)]?.owner ?? 0;
  const declare = (scope: number, names: string[]) => scopes[scope]?.names.push(...names);
  /** By function, the functions that its inner blocks declare, which sloppy code hoists. */
  const hoisted = new Map<number, string[]>();

  for (const node of nodes) {
    const parent = parentOf(node);
    const isOwner = !parent || isFunction(node);
    if (isOwner || (BLOCKS.has(node.type) && !isFunction(parent))) {
      indexes.set(node, scopes.length);
      scopes.push({ names: [], parent: scopeOf(parent), owner: isOwner ? scopes.length : ownerOf(parent) });
      openers.push(node);
    } else indexes.set(node, scopeOf(parent));

    if (isFunction(node)) declare(scopeOf(node), node.params.flatMap(namesIn));
    if (node.type === "CatchClause") declare(scopeOf(node), namesIn(node.param ?? null));
    if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration")
      declare(scopeOf(parent), namesIn(node.id));
    if (node.type === "FunctionDeclaration" && scopeOf(parent) !== ownerOf(parent))
      hoisted.set(ownerOf(parent), [...(hoisted.get(ownerOf(parent)) ?? []), ...namesIn(node.id)]);
    if (node.type === "VariableDeclarator" && parent?.type === "VariableDeclaration")
      declare(parent.kind === "var" ? ownerOf(node) : scopeOf(node), namesIn(node.id));
  }

  function isDeclared(name: string, scope: number): boolean {
    for (let one = scopes[scope]; one; one = scopes[one.parent]) if (one.names.includes(name)) return true;
    return false;
  }
  for (const node of nodes) {
    declare(
      0,
      assignedBy(node).filter((name) => !isDeclared(name, scopeOf(node))),
    );
    if (node.type === "Identifier" && CURRENT_ITEM.includes(node.name) && !isDeclared(node.name, scopeOf(node)))
      declare(0, [node.name]);
    if (node.type === "ThisExpression" && ownerOf(node) > 0 && !scopes[ownerOf(node)]?.names.includes("this"))
      scopes[ownerOf(node)]?.names.unshift("this");
  }

  return {
    scopes,
    scopeOf,
    ownerOf,
    functionAround: (node: AnyNode) => openers[ownerOf(node)],
    /** Whether a function declared in this one's body shares its name. In a block, that would mean something else. */
    hasSharedName(node: FunctionNode, declared: string[]): boolean {
      const all = [...(scopes[scopeOf(node)]?.names ?? []), ...(hoisted.get(scopeOf(node)) ?? [])];
      return declared.some((name) => all.indexOf(name) !== all.lastIndexOf(name));
    },
  };
}
