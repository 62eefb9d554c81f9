import {
  parse,
  parseExpressionAt,
  tokenizer,
  tokTypes,
  type AnyNode,
  type Options,
  type Pattern,
  type Program,
} from "acorn";
import { stepError } from "@/lib/flow/step-error";
import type { Place } from "./positions";

export interface SyntaxTree {
  program: Program;
  /** Every node, each after its parent. */
  nodes: AnyNode[];
  parentOf(node: AnyNode): AnyNode | undefined;
}

// A script and not a module, because pasted code assigns to names that it never declares.
const OPTIONS: Options = {
  ecmaVersion: 2025,
  sourceType: "script",
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
  ranges: true,
};

/** Read as a program, `{ a: 1 }` would be a block. */
function parseExpression(code: string): Program {
  const { start, end } = parseExpressionAt(code, 0, { ...OPTIONS, preserveParens: true });
  for (const token of tokenizer(" ".repeat(end) + code.slice(end), OPTIONS)) {
    if (token.type !== tokTypes.semi)
      throw Object.assign(new SyntaxError("Expected one expression"), { pos: token.start });
  }
  const expression = parseExpressionAt(code, 0, OPTIONS);
  const body = [{ type: "ExpressionStatement" as const, start, end, expression }];
  return { type: "Program", sourceType: "script", start: 0, end: code.length, body };
}

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === "string";

/** Throws a `StepError` that says where the code stops making sense. */
export function parseTree(code: string, isExpression: boolean, place: Place): SyntaxTree {
  let program: Program;
  try {
    program = isExpression ? parseExpression(code) : parse(code, OPTIONS);
  } catch (error) {
    if (!(error instanceof SyntaxError && "pos" in error)) throw error;
    const offset = Number(error.pos);
    const problem = error.message.replace(/ \(\d+:\d+\)$/, "");
    const isCutShort = offset >= code.length && problem === "Unexpected token";
    const at = place(isCutShort ? code.trimEnd().length : offset);
    throw stepError("syntax", `SyntaxError: ${isCutShort ? "Unexpected end of input" : problem}`, at);
  }

  const nodes: AnyNode[] = [program];
  const parents = new Map<AnyNode, AnyNode>();
  function adopt(parent: AnyNode, child: unknown) {
    if (!isNode(child)) return;
    nodes.push(child);
    parents.set(child, parent);
  }
  for (const node of nodes) {
    for (const field of Object.values(node)) {
      if (Array.isArray(field)) for (const item of field) adopt(node, item);
      else adopt(node, field);
    }
  }
  return { program, nodes, parentOf: (node) => parents.get(node) };
}

export function isWithin({ parentOf }: SyntaxTree, node: AnyNode, types: readonly AnyNode["type"][]): boolean {
  for (let outer = parentOf(node); outer; outer = parentOf(outer)) if (types.includes(outer.type)) return true;
  return false;
}

export const isInFunction = (tree: SyntaxTree, node: AnyNode): boolean =>
  isWithin(tree, node, ["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"]);

/** Whether an identifier is the `b` of `a.b` or of `{ b: 1 }`, and so no variable. */
export function isPropertyName({ parentOf }: SyntaxTree, node: AnyNode): boolean {
  const parent = parentOf(node);
  if (parent?.type === "MemberExpression") return parent.property === node && !parent.computed;
  return parent !== undefined && "key" in parent && "computed" in parent && parent.key === node && !parent.computed;
}

/** The text of `"a"` or of a template with nothing inserted. */
export function constantText(node: AnyNode): string | undefined {
  if (node.type === "Literal" && typeof node.value === "string") return node.value;
  if (node.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked ?? undefined;
  return undefined;
}

/** The names that a declaration's pattern binds. */
export function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => namesIn(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    default:
      return [];
  }
}
