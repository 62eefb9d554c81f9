// A callback's or a loop's pattern is unpacked before its first moment. If that throws, it gets a moment afterwards,
// in which the value that it choked on is `item`. Otherwise the throw would seem to belong to the pass before.
import type { AnyNode, ArrowFunctionExpression, ForOfStatement } from "acorn";
import { LEAVE, NOTE_THROW } from "./calls";
import { wholeOf } from "./statements";
import { CALL, HOOKS, type Writer } from "./writer";

const isPattern = (node: AnyNode | undefined): node is AnyNode =>
  node?.type === "ObjectPattern" || node?.type === "ArrayPattern";

function markCallback(writer: Writer, node: ArrowFunctionExpression) {
  const parent = writer.tree.parentOf(node);
  const pattern = node.params.find(isPattern);
  if (!pattern || node.async || parent?.type !== "CallExpression" || parent.callee === node) return;
  const mark = writer.site(pattern, node, "item");
  const onThrow = `(item,__runnelError)=>{const ${CALL}=${HOOKS}.enter();try{${mark};throw __runnelError${LEAVE}}`;
  writer.around(node, `${HOOKS}.unpacking(`, `,${node.params.findIndex(isPattern)},${onThrow})`);
}

function markLoop(writer: Writer, node: ForOfStatement) {
  const { left, right, body } = node;
  const pattern = left.type === "VariableDeclaration" ? left.declarations[0]?.id : left;
  if (!isPattern(pattern) || node.await) return;
  const mark = writer.site(pattern, writer.tree.parentOf(node) ?? node, "item");
  const item = `${HOOKS}.unpacked(__runnelList,__runnelPass,__runnelError)`;
  const onThrow = `}catch(__runnelError){for(const item of ${item})${mark};throw __runnelError}`;
  writer.around(right, "(__runnelList=(", "))");
  writer.around(body, "{__runnelPass++;try{", `${NOTE_THROW}}`);
  writer.around(wholeOf(writer, node), "{let __runnelList,__runnelPass=0;try{", `${onThrow}}`);
}

export function markPatterns(writer: Writer, node: AnyNode): void {
  if (node.type === "ArrowFunctionExpression") markCallback(writer, node);
  else if (node.type === "ForOfStatement") markLoop(writer, node);
}
