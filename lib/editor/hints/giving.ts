// How surely a script gives its value in one way or another. Only names of the top level count.
import type { SyntaxNode } from "@lezer/common";
import type { ValueRule } from "@/lib/script/job";
import { isAssignedTo, isFirstChild, type Analysis } from "../completion/analysis";
import { isKeywordArgument, printCalls, shorthandsOf, topLevelReturns } from "./script-facts";

const SURENESS = {
  not: 0,
  /** Any script may log. */
  prints: 1,
  /** The script declares the name and goes on to use it, as it would any variable of its own. */
  declaresAndUses: 2,
  assignsAndUses: 3,
  declares: 4,
  assigns: 5,
  returns: 6,
};

/** `output.total = 1`, `output.push(1)` and `console.log(output)` take nothing from `output` for the script's own use. */
function onlyFillsOrLogs(script: Analysis, use: SyntaxNode): boolean {
  let node = use;
  while (node.parent?.name === "MemberExpression" && isFirstChild(node)) node = node.parent;
  const isMethod = node !== use && isFirstChild(node) && node.parent?.name === "CallExpression";
  if (isAssignedTo(node) || (isMethod && node.parent?.parent?.name === "ExpressionStatement")) return true;
  return /^(console\.\w+|log|print)$/.test(
    script.textOf(node.parent?.name === "ArgList" ? node.parent.prevSibling : null),
  );
}

function surenessOf(script: Analysis, name: string): number {
  const isMeant = (node: SyntaxNode) =>
    script.textOf(node) === name && !script.scopeOf(node)?.parent && !isKeywordArgument(node);
  const uses = [...script.all("VariableName"), ...shorthandsOf(script)].filter(isMeant);
  const isDeclared = script.all("VariableDefinition").some(isMeant);
  if (!isDeclared && !uses.some((use) => isAssignedTo(use) || script.scopeOf(use))) return SURENESS.not;
  const isUsed = uses.some((use) => !onlyFillsOrLogs(script, use));
  if (isDeclared) return isUsed ? SURENESS.declaresAndUses : SURENESS.declares;
  return isUsed ? SURENESS.assignsAndUses : SURENESS.assigns;
}

const exportsFunction = (script: Analysis) =>
  script.all("default").some(({ nextSibling }) => /Function/.test(nextSibling?.name ?? ""));

/** Higher when it is surer that the script means to give its value by this rule, and 0 when it gives none that way. */
export const sureness = (script: Analysis, { returns, variable, entry, prints }: ValueRule): number =>
  Math.max(
    returns && topLevelReturns(script).length > 0 ? SURENESS.returns : SURENESS.not,
    variable ? surenessOf(script, variable) : SURENESS.not,
    entry ? surenessOf(script, entry) : SURENESS.not,
    entry && exportsFunction(script) ? SURENESS.declares : SURENESS.not,
    prints && printCalls(script).length > 0 ? SURENESS.prints : SURENESS.not,
  );
