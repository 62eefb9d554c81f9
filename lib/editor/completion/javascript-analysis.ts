import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/javascript";
import { fieldOf, hasArrays, itemsOf, UNKNOWN, type ScopeName, type Shape } from "../shapes/shape";
import { Analysis, childrenOf, contains, isFirstChild, type Access, type FieldRead } from "./analysis";

const typescriptParser = parser.configure({ dialect: "ts" });

const KEEPS_ITEMS = new Set(["filter", "slice", "sort", "toSorted", "reverse", "toReversed", "all"]);
const GIVES_ITEM = new Set(["find", "findLast", "at", "first", "last", "itemMatching"]);
const PASSES_ITEM_FIRST = new Set(["map", "flatMap", "filter", "find", "findLast", "some", "every", "forEach"]);
const FUNCTIONS = /^(Script|ArrowFunction|Function(Expression|Declaration)|MethodDeclaration|Property)$/;
const BLOCKS = /^(Block|ForStatement|CatchClause|SwitchBody)$/;

/** The node that a declared name is seen in. `var` reaches out of blocks. */
function reachOf(definition: SyntaxNode): SyntaxNode {
  let declaration = definition.parent as SyntaxNode;
  if (declaration.name === "FunctionDeclaration") declaration = declaration.parent as SyntaxNode;
  while (declaration.name.includes("Pattern")) declaration = declaration.parent as SyntaxNode;
  const isHoisted = declaration.getChild("var") !== null;
  let scope = declaration;
  while (scope.parent && !FUNCTIONS.test(scope.name) && (isHoisted || !BLOCKS.test(scope.name))) scope = scope.parent;
  return scope;
}

/** Enough inference to explain a failure. Completion has the TypeScript service. */
export class JavaScriptAnalysis extends Analysis {
  private readonly definitions = new Map<string, SyntaxNode[]>();

  constructor(code: string, names: readonly ScopeName[]) {
    super(code, typescriptParser.parse(code), names);
    for (const node of this.all("VariableDefinition")) {
      const name = this.textOf(node);
      if (!this.definitions.get(name)?.push(node)) this.definitions.set(name, [node]);
    }
  }

  declares(name: string): boolean {
    return this.definitions.has(name);
  }

  protected declarations(): [string, SyntaxNode][] {
    return this.all("VariableDefinition").map((node) => [this.textOf(node), reachOf(node)]);
  }

  accessOf(node: SyntaxNode): Access | undefined {
    const object = node.firstChild;
    if (node.name !== "MemberExpression" || !object) return undefined;
    const property = node.getChild("PropertyName");
    const keyNode = property ?? node.getChild("[")?.nextSibling;
    const key = property ? this.textOf(property) : this.literalOf(keyNode);
    return keyNode && key !== undefined ? { node, object, key, keyNode, dotted: property !== null } : undefined;
  }

  override fieldReads(): FieldRead[] {
    return [...super.fieldReads(), ...this.all("PatternProperty").flatMap((node) => this.destructured(node) ?? [])];
  }

  /** `key` or `key: …` in an object pattern. */
  private destructured(property: SyntaxNode): FieldRead | undefined {
    const keyNode = property.firstChild;
    const isName = keyNode?.name === "PropertyName" || keyNode?.name === "VariableDefinition";
    const key = isName ? this.textOf(keyNode) : this.literalOf(keyNode);
    return keyNode && key !== undefined ? { owner: this.shapeOf(property.parent), key, keyNode } : undefined;
  }

  protected infer(node: SyntaxNode): Shape {
    switch (node.name) {
      case "VariableName":
        return this.variable(node);
      case "VariableDefinition":
      case "ObjectPattern":
        return this.definition(node);
      case "ParenthesizedExpression":
        return this.shapeOf(node.firstChild?.nextSibling);
      case "MemberExpression": {
        const access = this.accessOf(node);
        const object = this.shapeOf(node.firstChild);
        // In the `n8n` style, `$input` and `$("Name")` stand for their items.
        if (access?.key === "item" && hasArrays(object)) return itemsOf(object);
        return access ? fieldOf(object, access.key) : itemsOf(object);
      }
      case "CallExpression": {
        const label = this.literalOf(node.getChild("ArgList")?.firstChild?.nextSibling);
        if (label && ["$", "$items"].includes(this.textOf(node.firstChild))) return fieldOf(this.provided("$"), label);
        const method = node.firstChild && this.accessOf(node.firstChild);
        if (method && KEEPS_ITEMS.has(method.key)) return this.shapeOf(method.object);
        return method && GIVES_ITEM.has(method.key) ? itemsOf(this.shapeOf(method.object)) : UNKNOWN;
      }
      default:
        return UNKNOWN;
    }
  }

  private variable(node: SyntaxNode): Shape {
    const name = this.textOf(node);
    const definition = this.definitions.get(name)?.findLast((candidate) => contains(reachOf(candidate), node));
    return definition ? this.shapeOf(definition) : this.provided(name);
  }

  private definition(node: SyntaxNode): Shape {
    const { parent } = node;
    const field = parent?.name === "PatternProperty" && this.destructured(parent);
    if (field) return fieldOf(field.owner, field.key);
    if (parent?.name === "ForOfSpec") return itemsOf(this.shapeOf(parent.getChild("of")?.nextSibling));
    if (parent?.name === "ParamList") return this.parameter(node, parent);
    // Only constants: anything else may be assigned again.
    if (parent?.name !== "VariableDeclaration" || !parent.getChild("const")) return UNKNOWN;
    return node.nextSibling?.name === "Equals" ? this.shapeOf(node.nextSibling.nextSibling) : UNKNOWN;
  }

  private parameter(node: SyntaxNode, list: SyntaxNode): Shape {
    const call = list.parent?.parent?.parent;
    const method = call?.name === "CallExpression" && call.firstChild && this.accessOf(call.firstChild);
    if (!method || isFirstChild(list.parent as SyntaxNode)) return UNKNOWN;
    const position = childrenOf(list).filter(({ name, from }) => name === "," && from < node.from).length;
    const isItem = method.key === "reduce" ? position === 1 : position === 0 && PASSES_ITEM_FIRST.has(method.key);
    return isItem ? itemsOf(this.shapeOf(method.object)) : UNKNOWN;
  }
}
