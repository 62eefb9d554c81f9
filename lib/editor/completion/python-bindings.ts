import type { SyntaxNode } from "@lezer/common";
import { childrenOf, contains, type Analysis } from "./analysis";

/** A place where a Python script gives a name a value. */
export interface Binding {
  name: string;
  node: SyntaxNode;
  /** The expression that it is taken from, where that is known. */
  source?: SyntaxNode;
  /** It takes each item of `source` in turn. */
  iterates?: boolean;
  /** Its position in each tuple that is unpacked to reach it, outermost first. */
  unpack: number[];
  /** For an import: the dotted name of what was imported. */
  imported?: string;
  /** It is seen only inside this comprehension, lambda or function. */
  within?: SyntaxNode;
  /** It is seen from this offset on. */
  after: number;
}

type Details = Omit<Binding, "name" | "node" | "unpack">;

const isPunctuation = ({ name }: SyntaxNode) => !/^[A-Z]/.test(name) || name === "TypeDef";

/** The arguments of a call that are given by position. */
export const argumentsOf = (call: SyntaxNode): SyntaxNode[] =>
  childrenOf(call.getChild("ArgList")).filter(
    (node) => !isPunctuation(node) && ![node, node.prevSibling, node.nextSibling].some((n) => n?.name === "AssignOp"),
  );

function targets(script: Analysis, nodes: SyntaxNode[], details: Details, unpack: number[] = []): Binding[] {
  const parts = nodes.filter((node) => !isPunctuation(node));
  return parts.flatMap((node, at) => {
    const path = parts.length > 1 ? [...unpack, at] : unpack;
    if (node.name === "VariableName") return [{ ...details, name: script.textOf(node), node, unpack: path }];
    return node.name === "TupleExpression" ? targets(script, childrenOf(node), details, path) : [];
  });
}

function enclosingFunction(node: SyntaxNode): SyntaxNode | undefined {
  let outer = node.parent;
  while (outer && outer.name !== "FunctionDefinition") outer = outer.parent;
  return outer ?? undefined;
}

function assignment(script: Analysis, statement: SyntaxNode): Binding[] {
  const sides: SyntaxNode[][] = [[]];
  for (const child of childrenOf(statement)) {
    if (child.name === "AssignOp") sides.push([]);
    else sides.at(-1)?.push(child);
  }
  const value = sides.pop() ?? [];
  const source = value.length === 1 ? value[0] : undefined;
  const details = { source, after: statement.to, within: enclosingFunction(statement) };
  return sides.flatMap((side) => targets(script, side, details));
}

/** A `for` of a statement or of a comprehension. */
function loop(script: Analysis, keyword: SyntaxNode): Binding[] {
  const names = [];
  let next = keyword.nextSibling;
  for (; next && next.name !== "in"; next = next.nextSibling) names.push(next);
  const source = next?.nextSibling ?? undefined;
  const owner = keyword.parent as SyntaxNode;
  const reach =
    owner.name === "ForStatement"
      ? { after: source?.to ?? owner.to, within: enclosingFunction(owner) }
      : { after: owner.from, within: owner };
  return targets(script, names, { source, iterates: true, ...reach });
}

/** A lambda given to `sorted`, `map` or `list.sort` takes the items of the list beside it. */
function listBeside(lambda: SyntaxNode): SyntaxNode | undefined {
  const call = lambda.parent?.parent;
  if (lambda.name !== "LambdaExpression" || call?.name !== "CallExpression") return undefined;
  return argumentsOf(call).find(({ name }) => name !== "LambdaExpression") ?? call.firstChild?.firstChild ?? undefined;
}

function parameters(script: Analysis, list: SyntaxNode): Binding[] {
  const within = list.parent as SyntaxNode;
  const names = list.getChildren("VariableName").filter((node) => node.prevSibling?.name !== "AssignOp");
  const source = names.length === 1 ? listBeside(within) : undefined;
  return names.flatMap((node) => targets(script, [node], { within, after: list.to, source, iterates: true }));
}

function imports(script: Analysis, statement: SyntaxNode): Binding[] {
  const keyword = statement.getChild("import");
  const from = statement.getChild("from");
  if (!keyword) return [];
  const prefix = from ? `${script.code.slice(from.to, keyword.from).trim()}.` : "";
  const clauses: SyntaxNode[][] = [[]];
  for (let node = keyword.nextSibling; node; node = node.nextSibling) {
    if (node.name === ",") clauses.push([]);
    else if (node.name === "VariableName") clauses.at(-1)?.push(node);
  }
  return clauses.flatMap((words) => {
    const alias = words.find((word) => word.prevSibling?.name === "as");
    const path = alias ? words.slice(0, -1) : words.slice(0, 1);
    const imported = prefix + path.map((word) => script.textOf(word)).join(".");
    return targets(script, alias ? [alias] : path, { imported, after: statement.to });
  });
}

export function findBindings(script: Analysis): Binding[] {
  const named = [
    ...["def", "class"].flatMap((keyword) => script.all(keyword)),
    ...script.all("as").filter(({ parent }) => parent?.name !== "ImportStatement"),
  ];
  return [
    ...script.all("AssignStatement").flatMap((node) => assignment(script, node)),
    ...script.all("for").flatMap((node) => loop(script, node)),
    ...script.all("ParamList").flatMap((node) => parameters(script, node)),
    ...script.all("ImportStatement").flatMap((node) => imports(script, node)),
    ...named.flatMap(({ nextSibling, to }) => targets(script, nextSibling ? [nextSibling] : [], { after: to })),
  ].sort((a, b) => a.after - b.after);
}

export const isSeenAt = (binding: Binding, node: SyntaxNode): boolean =>
  binding.after <= node.from &&
  (!binding.within || contains(binding.within, node)) &&
  !(binding.source && contains(binding.source, node));
