// Keeps track of which call is running. Nothing here awaits, so promises settle in the order that they did.
import type { AnyNode, BlockStatement } from "acorn";
import { namesIn } from "@/lib/script/prepare/syntax-tree";
import { isFunction, type FunctionNode } from "./scopes";
import { showValue } from "./statements";
import { CALL, HOOKS, type Writer } from "./writer";

export const NOTE_THROW = `}catch(__runnelError){throw ${HOOKS}.threw(${CALL},__runnelError)}`;
export const LEAVE = `${NOTE_THROW}finally{${HOOKS}.leave(${CALL})}`;
const UP_TO_ARROW = /^(?:\/\*[^]*?\*\/|\/\/.*|[^=])*?=>/;

function declaredFunction(node: AnyNode): string[] {
  if (node.type === "LabeledStatement") return declaredFunction(node.body);
  return node.type === "FunctionDeclaration" ? namesIn(node.id) : [];
}

function markFunction(writer: Writer, node: FunctionNode) {
  const { body, params } = node;
  const enter = `const ${CALL}=${HOOKS}.enter();${writer.wrote(params.flatMap(namesIn), node)};`;
  if (body.type !== "BlockStatement") {
    showValue(writer, body, writer.site(body, node));
    // Brackets around the body are not part of its node.
    const from = params.at(-1)?.end ?? node.start;
    writer.after(
      from + (UP_TO_ARROW.exec(writer.source.slice(from, body.start))?.[0].length ?? 0),
      `{${enter}try{return(`,
    );
    return writer.after(node.end, `)${LEAVE}}`);
  }
  const start = body.body.findLast((one) => "directive" in one)?.end ?? body.start + 1;
  if (writer.hasSharedName(node, body.body.flatMap(declaredFunction))) return writer.after(start, `;${enter}`);
  writer.after(start, `;${enter}try{`);
  writer.before(body.end - 1, LEAVE);
}

/** A `catch` or `finally` has moments of its own, which would hide the one that threw. */
function noteThrows(writer: Writer, block: BlockStatement) {
  writer.after(block.start + 1, "try{");
  writer.before(block.end - 1, NOTE_THROW);
}

export function markCalls(writer: Writer, node: AnyNode): void {
  if (isFunction(node)) markFunction(writer, node);
  else if (node.type === "TryStatement") {
    noteThrows(writer, node.block);
    if (node.handler && node.finalizer) noteThrows(writer, node.handler.body);
  } else if (node.type === "AwaitExpression" || node.type === "YieldExpression") {
    if (node.argument) writer.around(node.argument, `${HOOKS}.away(${CALL},(`, "))");
    writer.around(node, `${HOOKS}.back(${CALL},(${node.argument ? "" : `${HOOKS}.away(${CALL}),`}`, "))");
  }
}
