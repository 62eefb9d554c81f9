import type { AnyNode, MemberExpression } from "acorn";
import { analyze } from "eslint-scope";
import type { Path } from "@/lib/flow/json";
import type { ValueRule } from "@/lib/script/job";
import type { Parameter } from "@/lib/script/signature";
import { argumentReads } from "./signature";
import { constantText, isWithin, type SyntaxTree } from "./syntax-tree";

/** Provided names are globals, so whatever leads to the global object or to new code can read any of them. */
const OPEN_NAMES = new Set(["eval", "Function", "globalThis"]);
/** Through these a script reaches `Function`, or plants a getter that is handed the object around a path. */
const OPEN_WORDS = ["constructor", "prototype", "__proto__", "getPrototypeOf", "__defineGetter__"];

function keyOf({ computed, property }: MemberExpression): string | number | undefined {
  if (!computed) return property.type === "Identifier" ? property.name : undefined;
  return property.type === "Literal" && typeof property.value === "number" ? property.value : constantText(property);
}

/** Whether the object before the last dot is used itself: it is the `this` of a call, or is changed. */
function usesItsObject(member: AnyNode, tree: SyntaxTree): boolean {
  const parent = tree.parentOf(member);
  switch (parent?.type) {
    case "ChainExpression":
      return usesItsObject(parent, tree);
    case "CallExpression":
      return parent.callee === member;
    case "TaggedTemplateExpression":
      return parent.tag === member;
    case "AssignmentExpression":
    case "AssignmentPattern":
    case "ForInStatement":
    case "ForOfStatement":
      return parent.left === member;
    case "UnaryExpression":
      return parent.operator === "delete";
    case "Property":
      return tree.parentOf(parent)?.type === "ObjectPattern";
    default:
      return parent?.type === "UpdateExpression" || parent?.type === "ArrayPattern" || parent?.type === "RestElement";
  }
}

function pathFrom(root: AnyNode, name: string, tree: SyntaxTree): Path {
  const path: (string | number)[] = [name];
  for (let node = root, outer = tree.parentOf(node); ; node = outer, outer = tree.parentOf(node)) {
    if (outer?.type !== "MemberExpression" || outer.object !== node) return path;
    const key = keyOf(outer);
    if (key === undefined || key === "length" || usesItsObject(outer, tree)) return path;
    path.push(key);
  }
}

/** Every name and constant text in a script. */
export const wordsOf = ({ nodes }: SyntaxTree): Set<string> =>
  new Set(nodes.flatMap((node) => (node.type === "Identifier" ? node.name : (constantText(node) ?? []))));

/** The paths under free names that a script can read, or `"all"`. It errs towards more. */
export function readsOf(tree: SyntaxTree, rule: ValueRule, parameters?: Parameter[]): Path[] | "all" {
  const isOpen = (node: AnyNode) => {
    // Outside a class, `this` may be the global object.
    if (node.type === "ThisExpression") return !isWithin(tree, node, ["ClassBody"]);
    const word = node.type === "Identifier" ? node.name : constantText(node);
    return word !== undefined && OPEN_WORDS.includes(word) && tree.parentOf(node)?.type !== "MethodDefinition";
  };
  if (tree.nodes.some(isOpen)) return "all";

  let references;
  try {
    const program = tree.program as Parameters<typeof analyze>[0];
    references = analyze(program, { ecmaVersion: 2025, sourceType: "module", ignoreEval: true }).globalScope?.through;
  } catch {
    // It knows only standard modules, with their imports at the top level, and it recurses.
  }
  if (!references || references.some(({ identifier }) => OPEN_NAMES.has(identifier.name))) return "all";

  const paths = references.map(({ identifier }) => pathFrom(identifier as AnyNode, identifier.name, tree));
  if (rule.byName) paths.push(...argumentReads(parameters));
  else if (rule.entry && tree.nodes.some((node) => takesArguments(node, rule, tree))) paths.push(["context"]);
  return [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()];
}

/** The entry function is handed `context`. Only one declared with no parameters is known not to look at it. */
function takesArguments(node: AnyNode, { entry }: ValueRule, { parentOf }: SyntaxTree): boolean {
  if (node.type === "ExportDefaultDeclaration" || node.type === "ExportSpecifier") return true;
  if (node.type !== "Identifier") return false;
  const parent = parentOf(node);
  if (node.name === entry) return !(parent?.type === "FunctionDeclaration" && parent.params.length === 0);
  return node.name === "arguments";
}
