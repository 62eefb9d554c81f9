// Only the run that looks for a value's origin has these.
import type { AnyNode, MemberExpression } from "acorn";
import { namesIn } from "@/lib/script/prepare/syntax-tree";
import { assignedBy } from "./scopes";
import { HOOKS, type Writer } from "./writer";

const CHANGES_ITS_OBJECT = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|add|delete|clear|set.*)$/;
const CHANGES_ITS_ARGUMENT = /^(assign|defineProperty|defineProperties|deleteProperty|merge|set|unset|defaults)$/;

const methodOf = (node: AnyNode) =>
  node.type === "MemberExpression" && node.property.type === "Identifier" ? node.property.name : "";

/** Putting a call around it would end its optional chain early. */
function isInChain(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return node.optional || isInChain(node.object);
  return node.type === "CallExpression" && (node.optional || isInChain(node.callee));
}

function isChanged(member: MemberExpression, { tree }: Writer): boolean {
  const parent = tree.parentOf(member);
  switch (parent?.type) {
    case "CallExpression":
      return parent.callee === member && CHANGES_ITS_OBJECT.test(methodOf(member));
    case "AssignmentExpression":
    case "AssignmentPattern":
      return parent.left === member;
    case "UnaryExpression":
      return parent.operator === "delete";
    case "Property":
      return parent.value === member && tree.parentOf(parent)?.type === "ObjectPattern";
    default:
      return parent?.type === "UpdateExpression" || parent?.type === "ArrayPattern";
  }
}

export function markWrites(writer: Writer, node: AnyNode): void {
  const touch = (target: AnyNode) => writer.around(target, `${HOOKS}.touch((`, "))");
  const names = assignedBy(node);
  if (names.length > 0) writer.around(node, `${HOOKS}.wrote((`, `),{${names.join()}},${writer.scopeOf(node)})`);
  else if (node.type === "CatchClause")
    writer.after(node.body.start + 1, `${writer.wrote(namesIn(node.param ?? null), node)};`);
  else if (node.type === "ObjectExpression" || node.type === "ArrayExpression")
    writer.around(node, `${HOOKS}.made((`, "))");
  else if (node.type === "MemberExpression") {
    if (node.object.type !== "Super" && isChanged(node, writer) && !isInChain(node.object)) touch(node.object);
  } else if (node.type === "CallExpression" && CHANGES_ITS_ARGUMENT.test(methodOf(node.callee))) {
    const [first] = node.arguments;
    if (first && first.type !== "SpreadElement") touch(first);
  }
}
