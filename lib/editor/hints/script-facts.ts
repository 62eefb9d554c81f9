import type { SyntaxNode } from "@lezer/common";
import { childrenOf, isAssignedTo, type Analysis } from "../completion/analysis";

const FUNCTIONS = /^(ArrowFunction|Function(Declaration|Expression|Definition)|MethodDeclaration|Property)$/;

export const statementsOf = (script: Analysis): SyntaxNode[] =>
  childrenOf(script.tree.topNode).filter(({ name }) => !name.endsWith("Comment") && name !== ";");

/** `total` in `{ total }`, which reads the variable. */
export const shorthandsOf = (script: Analysis): SyntaxNode[] =>
  script.all("PropertyDefinition").filter(({ parent, nextSibling }) => parent?.name === "Property" && !nextSibling);

export const isKeywordArgument = (name: SyntaxNode): boolean =>
  name.parent?.name === "ArgList" && name.nextSibling?.name === "AssignOp";

/** The names that the script reads from outside: where it reads them, none of its own is in scope. */
export function freeNames(script: Analysis): Set<string> {
  const uses = [...script.all("VariableName"), ...shorthandsOf(script)];
  const outer = uses.filter((node) => !script.scopeOf(node) && !isKeywordArgument(node));
  const assigned = new Set(outer.filter(isAssignedTo).map((node) => script.textOf(node)));
  return new Set(outer.map((node) => script.textOf(node)).filter((name) => !assigned.has(name)));
}

export const topLevelReturns = (script: Analysis): SyntaxNode[] =>
  script.all("ReturnStatement").filter((node) => {
    for (let outer = node.parent; outer; outer = outer.parent) if (FUNCTIONS.test(outer.name)) return false;
    return true;
  });

export const callsOf = (script: Analysis, ...callees: string[]): SyntaxNode[] =>
  script.all("CallExpression").filter((call) => callees.includes(script.textOf(call.firstChild)));

export const printCalls = (script: Analysis) =>
  callsOf(script, "print", "console.log", "sys.stdout.write", "process.stdout.write");
export const stringifyCalls = (script: Analysis) => callsOf(script, "JSON.stringify", "json.dumps");

/** The name that an error says is not defined, as QuickJS, V8 and Python word it. */
export const undefinedName = (message = ""): string | undefined =>
  /^(?:Reference|Name)Error: (?:name )?'?([^\s']+)'? is not defined/.exec(message)?.[1];

/** Whether a read is written as a test for a field that is only sometimes there. */
export const isGuarded = ({ code }: Analysis, access: SyntaxNode): boolean =>
  /^\s*(\?|\|\||&&|[!=]=)/.test(code.slice(access.to, access.to + 10)) ||
  /^(UnaryExpression|ParenthesizedExpression)$/.test(access.parent?.name ?? "");
