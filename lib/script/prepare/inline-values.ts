import type { AnyNode } from "acorn";
import type MagicString from "magic-string";
import { FRAME } from "./frame";
import type { Place } from "./positions";
import { surround } from "./surround";
import { namesIn, type SyntaxTree } from "./syntax-tree";

const isName = (node: AnyNode, name: string) => node.type === "Identifier" && node.name === name;

const isLogCall = (node: AnyNode): boolean =>
  node.type === "CallExpression" &&
  (isName(node.callee, "log") || (node.callee.type === "MemberExpression" && isName(node.callee.object, "console")));

/** Makes one node report its value, if it is a top-level statement or a log call. */
export function traceNode(tree: SyntaxTree, node: AnyNode, text: MagicString, place: Place): void {
  const lineOf = ({ end }: AnyNode) => place(end - 1)?.line ?? 0;
  const report = (value: AnyNode) => surround(text, value, ` ${FRAME}.evaluated(${lineOf(node)},(`, "))");
  const parent = tree.parentOf(node);

  if (node.type === "CallExpression" && isLogCall(node)) {
    const last = node.arguments.at(-1);
    // The call's own brackets are found from outside, since an argument's node leaves out brackets around it.
    const opening = /^(?:[\s)]|\?\.|\/\*[^]*?\*\/|\/\/.*)*\(/.exec(text.original.slice(node.callee.end, node.end));
    if (!last || !opening) return;
    text
      .appendLeft(node.callee.end + opening[0].length, `...${FRAME}.logged(${lineOf(node)},`)
      .appendLeft(node.end, ")");
  } else if (parent !== tree.program && parent?.type !== "ExportNamedDeclaration") {
    return;
  } else if (node.type === "VariableDeclaration") {
    const names = node.declarations.flatMap(({ id, init }) => (init ? namesIn(id) : []));
    if (names.length) text.appendLeft(node.end, `;${FRAME}.declared(${lineOf(node)},{${names.join()}});`);
  } else if (node.type === "ExpressionStatement") {
    if (!node.directive && !isLogCall(node.expression)) report(node.expression);
  } else if (node.type === "ReturnStatement" && node.argument) {
    report(node.argument);
  }
}
