// Things that V8 does for every script, and for which QuickJS has no hook or no cheap way. On V8 they do nothing.
import type { AnyNode } from "acorn";
import type MagicString from "magic-string";
import { LAST_MATCH_NAMES } from "@/lib/script/last-match-names";
import { FRAME } from "./frame";
import { surround } from "./surround";
import type { SyntaxTree } from "./syntax-tree";

/** Whether wrapping this in a call would end an optional chain early, or change what `new` applies to. */
function mustStayBare(tree: SyntaxTree, node: AnyNode & { type: "MemberExpression" }): boolean {
  let inner: AnyNode = node.object;
  while (inner.type === "MemberExpression" || inner.type === "CallExpression") {
    if (inner.optional && !node.optional) return true;
    inner = inner.type === "MemberExpression" ? inner.object : inner.callee;
  }
  let outer: AnyNode = node;
  while (tree.parentOf(outer)?.type === "MemberExpression") outer = tree.parentOf(outer) as AnyNode;
  const parent = tree.parentOf(outer);
  return node.object.type === "Super" || (parent?.type === "NewExpression" && parent.callee === outer);
}

/** Gives the function to call with each node. */
export function keepLikeV8(tree: SyntaxTree, text: MagicString): (node: AnyNode) => void {
  const namesStack = tree.nodes.some((node) => node.type === "Identifier" && node.name === "stack");
  const withMessage = (node: AnyNode) => surround(text, node, ` ${FRAME}.withMessage((`, "))");
  let readsLastMatch = false;
  return (node) => {
    // An error's `stack` holds only frames in QuickJS, so a script that logs or sends it would lose the message.
    if (node.type === "CatchClause" && node.param?.type === "Identifier")
      text.appendLeft(node.body.start + 1, `${FRAME}.withMessage(${node.param.name});`);
    if (
      namesStack &&
      node.type === "NewExpression" &&
      node.callee.type === "Identifier" &&
      node.callee.name.endsWith("Error")
    )
      withMessage(node);
    // QuickJS spreads nothing of a string into an object. A script may have its own `Object`.
    if (node.type === "SpreadElement" && tree.parentOf(node)?.type === "ObjectExpression")
      surround(text, node.argument, "({}).constructor((", "))");
    if (node.type !== "MemberExpression") return;
    const name = !node.computed && node.property.type === "Identifier" ? node.property.name : undefined;
    if (name === "stack" && !mustStayBare(tree, node)) withMessage(node.object);

    if (readsLastMatch || node.object.type !== "Identifier" || node.object.name !== "RegExp") return;
    readsLastMatch = name === undefined || LAST_MATCH_NAMES.includes(name);
    if (readsLastMatch) text.prepend('/./.constructor.input="";');
  };
}
