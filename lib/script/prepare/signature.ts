import type { AnyNode, Function as FunctionNode, Identifier, Pattern } from "acorn";
import type { Path } from "@/lib/flow/json";
import type { Source } from "@/lib/script/job";
import { ALL_ARGUMENTS, HANDED_ARGUMENTS, type Named, type Parameter } from "@/lib/script/signature";
import type { Place } from "./positions";
import { constantText, isPropertyName, type SyntaxTree } from "./syntax-tree";

const isFunction = (node?: AnyNode | null): node is AnyNode & FunctionNode => /Function/.test(node?.type ?? "");

/** What the top level declares under a name. The default export is under `default`. */
function declared({ program }: SyntaxTree, name: string): AnyNode | undefined {
  const found = program.body.flatMap((statement): (AnyNode | null | undefined)[] => {
    if (statement.type === "ExportDefaultDeclaration" && name === "default") return [statement.declaration];
    const node = "declaration" in statement ? statement.declaration : statement;
    if (node?.type === "FunctionDeclaration") return node.id?.name === name ? [node] : [];
    if (node?.type !== "VariableDeclaration") return [];
    return node.declarations.filter(({ id }) => id.type === "Identifier" && id.name === name).map(({ init }) => init);
  });
  return found.at(-1) ?? undefined;
}

function findMain(tree: SyntaxTree): (AnyNode & FunctionNode) | undefined {
  const node = declared(tree, "main") ?? declared(tree, "default");
  const meant = node?.type === "Identifier" ? declared(tree, node.name) : node;
  return isFunction(meant) ? meant : undefined;
}

const usesOf = (tree: SyntaxTree, name: string) =>
  tree.nodes.filter((node) => node.type === "Identifier" && node.name === name && !isPropertyName(tree, node));

const isInside = (node: AnyNode, outer: AnyNode) => outer.start <= node.start && node.end <= outer.end;

/** Whether the script declares a function `main` that nothing else in it refers to. */
export function hasUncalledMain(tree: SyntaxTree): boolean {
  const main = declared(tree, "main");
  if (!isFunction(main)) return false;
  return usesOf(tree, "main").every((use) => {
    const parent = tree.parentOf(use);
    return isInside(use, main) || parent === tree.parentOf(main) || parent?.type.startsWith("Export");
  });
}

const keyOf = ({ key, computed }: { key: AnyNode; computed: boolean }) =>
  !computed && key.type === "Identifier" ? key.name : constantText(key);

function membersRead(tree: SyntaxTree, main: FunctionNode, { name }: Identifier): string[] | undefined {
  const uses = usesOf(tree, name).filter((use) => isInside(use, main.body));
  if (uses.length === 0) return undefined;
  return uses.flatMap((use) => {
    const parent = tree.parentOf(use);
    if (parent?.type === "MemberExpression") return keyOf({ key: parent.property, computed: parent.computed }) ?? [];
    if (parent?.type !== "VariableDeclarator" || parent.id.type !== "ObjectPattern") return [];
    return parent.id.properties.flatMap((part) => (part.type === "Property" && keyOf(part)) || []);
  });
}

/** The parameters of `main`, or `undefined` if there is none whose parameters can all be told by name. */
export function parametersOf(tree: SyntaxTree, { code, language }: Source, place: Place): Parameter[] | undefined {
  const main = findMain(tree);
  if (!main) return undefined;
  // Types are gone from the tree, so the two things that matter of them are read from the source.
  const typed = language === "typescript" ? code : "";
  const lines = typed.split(/\r\n?|\n/);
  const after = ({ start, name }: Identifier) => {
    const { line = 0, column = 1 } = place(start) ?? {};
    return lines[line - 1]?.slice(column - 1 + name.length) ?? "";
  };
  const optionalMembers = new Set(Array.from(typed.matchAll(/(?<![\w$])([\w$]+)["']?\?:/g), ([, name]) => name));

  function toParameter(pattern: Pattern): Parameter | undefined {
    const isOptional = pattern.type === "AssignmentPattern";
    const node = isOptional ? pattern.left : pattern;
    if (node.type === "Identifier") {
      const [, mark, date] = /^\s*(\?)?\s*(:\s*Date\s*(?![\w$[]))?/.exec(after(node)) ?? [];
      const members = membersRead(tree, main as FunctionNode, node);
      return { name: node.name, isOptional: isOptional || Boolean(mark), isDate: Boolean(date), members };
    }
    if (node.type !== "ObjectPattern") return undefined;
    const fields: Named[] = [];
    for (const part of node.properties) {
      if (part.type !== "Property") continue;
      const name = keyOf(part);
      if (name === undefined) return undefined;
      fields.push({ name, isOptional: part.value.type === "AssignmentPattern" || optionalMembers.has(name) });
    }
    return { fields, hasRest: fields.length < node.properties.length, isOptional };
  }

  const parameters = main.params.map(toParameter);
  return parameters.every((one) => one !== undefined) ? parameters : undefined;
}

export const argumentReads = (parameters: Parameter[] = []): Path[] =>
  parameters.flatMap((parameter) => {
    if ("name" in parameter) return [[ALL_ARGUMENTS, parameter.name]];
    const paths = parameter.fields.map(({ name }) => [ALL_ARGUMENTS, name]);
    return parameter.hasRest ? [...paths, [HANDED_ARGUMENTS]] : paths;
  });
