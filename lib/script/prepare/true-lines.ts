// QuickJS places two common errors on a neighbouring line. These additions do nothing but bring them to their own.
import type { AnyNode } from "acorn";
import type MagicString from "magic-string";
import { FRAME } from "./frame";
import { surround } from "./surround";
import { namesIn, type SyntaxTree } from "./syntax-tree";

const STATEMENT_LISTS = new Set<unknown>(["Program", "BlockStatement", "SwitchCase"]);

function opensWithPattern(node: AnyNode): boolean {
  if (node.type === "ExportNamedDeclaration" && node.declaration) return opensWithPattern(node.declaration);
  if (node.type === "ForOfStatement") return opensWithPattern(node.left);
  return node.type === "VariableDeclaration" && node.declarations.some(({ id }) => id.type !== "Identifier");
}

function assignedName(node: AnyNode): string | undefined {
  const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
  return target && target.type === "Identifier" ? target.name : undefined;
}

/** Gives the function to call with each node. */
export function keepLinesTrue(tree: SyntaxTree, text: MagicString): (node: AnyNode) => void {
  const constants = new Set<unknown>(
    tree.nodes.flatMap((node) =>
      node.type === "VariableDeclaration" && node.kind === "const"
        ? node.declarations.flatMap(({ id }) => namesIn(id))
        : [],
    ),
  );
  return (node) => {
    // A failed destructuring takes the place of the last expression before it.
    if (opensWithPattern(node) && STATEMENT_LISTS.has(tree.parentOf(node)?.type)) text.prependRight(node.start, ";0;");
    // Assigning to a constant always throws, so what follows is dropped as dead and its last line is taken. A branch keeps it.
    if (node.type === "ExpressionStatement" && constants.has(assignedName(node.expression)))
      surround(text, node.expression, ` ${FRAME}&&(`, ")");
  };
}
