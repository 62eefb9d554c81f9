import type { SyntaxNode } from "@lezer/common";
import type { ValueRule } from "@/lib/script/job";
import { childrenOf, isAssignedTo, type Analysis } from "../completion/analysis";

const FUNCTIONS = /^(ArrowFunction|Function(Declaration|Expression|Definition)|MethodDeclaration|Property)$/;

export const statementsOf = (script: Analysis): SyntaxNode[] =>
  childrenOf(script.tree.topNode).filter(({ name }) => !name.endsWith("Comment") && name !== ";");

/** The names that the script reads and does not itself give a value. */
export function freeNames(script: Analysis): Set<string> {
  const nodes = script.all("VariableName");
  const assigned = new Set(nodes.filter(isAssignedTo).map((node) => script.textOf(node)));
  const names = new Set(nodes.map((node) => script.textOf(node)));
  return new Set([...names].filter((name) => !assigned.has(name) && !script.declares(name)));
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

function sets(script: Analysis, name: string): boolean {
  const isNamed = (node: SyntaxNode) => script.textOf(node) === name;
  // In Python a declaration is an assignment; in JavaScript only one at the top counts.
  if (script.all("VariableName").some((node) => isNamed(node) && isAssignedTo(node))) return true;
  const definitions = script.all("VariableDefinition").filter(isNamed);
  if (definitions.length === 0) return script.declares(name);
  return definitions.some(
    (node) => !/^(Block|ParamList)$/.test(node.parent?.parent?.name ?? "") && node.parent?.name !== "ParamList",
  );
}

/** Whether the script has what it takes to give a value by this rule. */
export const givesValue = (script: Analysis, { returns, variable, entry, prints }: ValueRule): boolean =>
  Boolean(
    (returns && topLevelReturns(script).length > 0) ||
    (variable && sets(script, variable)) ||
    (entry && sets(script, entry)) ||
    (prints && printCalls(script).length > 0),
  );

/** The name that an error says is not defined, as QuickJS, V8 and Python word it. */
export const undefinedName = (message = ""): string | undefined =>
  /^(?:Reference|Name)Error: (?:name )?'?([^\s']+)'? is not defined/.exec(message)?.[1];
