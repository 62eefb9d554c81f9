// The signature of a script's `main`, read from code that may be half written.
import type { SyntaxNode } from "@lezer/common";
import { childrenOf, type Analysis } from "./analysis";

export interface MainParameter {
  name: string;
  node: SyntaxNode;
  /** These two are as the source writes them. */
  type?: string;
  initial?: string;
  isOptional: boolean;
  /** It is a field of the one object that JavaScript takes apart. */
  isField?: boolean;
}

export interface Main {
  node: SyntaxNode;
  parameters: MainParameter[];
  /** `**kwargs`, or `{ ...rest }`. */
  takesRest: boolean;
}

function findMain(script: Analysis): SyntaxNode | undefined {
  const isTopLevel = (node: SyntaxNode | null) =>
    /^(Script|ExportDeclaration|DecoratedStatement)$/.test(node?.parent?.name ?? "") && !node?.parent?.parent?.parent;
  const named = (name: string) =>
    [...script.all("VariableDefinition"), ...script.all("def").flatMap(({ nextSibling }) => nextSibling ?? [])]
      .filter((node) => script.textOf(node) === name && isTopLevel(node.parent))
      .map(({ parent }) => (parent?.name === "VariableDeclaration" ? parent.getChild("Equals")?.nextSibling : parent))
      .at(-1);
  const exported = script.all("default").find(({ parent }) => parent?.name === "ExportDeclaration")?.nextSibling;
  const found = named("main") ?? exported;
  const meant = found?.name === "VariableName" ? named(script.textOf(found)) : found;
  return meant?.getChild("ParamList") ? meant : undefined;
}

/** The parts of each parameter. */
function splitAtCommas(list: SyntaxNode | null): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [[]];
  for (const child of childrenOf(list)) {
    if (child.name === ",") groups.push([]);
    else if (!/^[()]$|Comment$/.test(child.name)) groups.at(-1)?.push(child);
  }
  return groups;
}

function toParameter(script: Analysis, [node, ...parts]: SyntaxNode[]): MainParameter | [] {
  if (!node || !/^(Variable(Name|Definition)|PropertyName)$/.test(node.name)) return [];
  const part = (pattern: RegExp) => parts.find(({ name }) => pattern.test(name));
  const type = script.textOf(part(/^Type(Def|Annotation)$/)).replace(/^:\s*/, "") || undefined;
  const initial = script.textOf(part(/^(Equals|AssignOp)$/)?.nextSibling) || undefined;
  return { name: script.textOf(node), node, type, initial, isOptional: Boolean(initial ?? part(/^Optional$/)) };
}

function fieldsOf(script: Analysis, [pattern, annotation]: SyntaxNode[]): MainParameter[] {
  const members = annotation?.getChild("ObjectType")?.getChildren("PropertyType") ?? [];
  return (pattern?.getChildren("PatternProperty") ?? []).flatMap((property) =>
    [toParameter(script, childrenOf(property))].flat().map((field) => {
      const member = members.find(({ firstChild }) => script.textOf(firstChild) === field.name);
      const type = script.textOf(member?.getChild("TypeAnnotation")).replace(/^:\s*/, "") || undefined;
      return { ...field, type, isField: true, isOptional: field.isOptional || Boolean(member?.getChild("Optional")) };
    }),
  );
}

export function mainOf(script: Analysis): Main | undefined {
  const node = findMain(script);
  if (!node) return undefined;
  const groups = splitAtCommas(node.getChild("ParamList"));
  const opensRest = (first?: SyntaxNode | null) => ["**", "..."].includes(script.textOf(first));
  return {
    node,
    parameters: groups.flatMap((parts) =>
      parts[0]?.name === "ObjectPattern" ? fieldsOf(script, parts) : toParameter(script, parts),
    ),
    takesRest: groups.some(
      ([first]) => opensRest(first) || first?.getChildren("PatternProperty").some((one) => opensRest(one.firstChild)),
    ),
  };
}
