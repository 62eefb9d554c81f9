import type { SyntaxNode } from "@lezer/common";
import type { Analysis } from "../completion/analysis";
import { freeNames, topLevelReturns } from "./script-facts";

const OWN_NAMES = `$ $input $json $binary $node $items $item $itemIndex $now $today $vars $execution $workflow $prevNode
  $runIndex $getWorkflowStaticData $jmespath`.split(/\s+/);
const LIST_CALL = /\.(all|map|flatMap|filter|slice|sort|reverse|concat)$|^(Object\.values|Array\.from|Promise\.all)$/;

const returnedBy = (script: Analysis) => topLevelReturns(script).flatMap((node) => node.firstChild?.nextSibling ?? []);

/** `isPlain` is for a script that reads no other style's names or variables, where weaker signs count too. */
export function isForN8n(script: Analysis, isPlain: boolean): boolean {
  const free = freeNames(script);
  if (OWN_NAMES.some((name) => free.has(name))) return true;
  const returned = returnedBy(script);
  if (returned.length === 0) return false;
  const readsJson = script.accesses().some((access) => access.key === "json" && !script.isCalled(access));
  if (readsJson && (free.has("items") || free.has("item"))) return true;
  const buildsItems = returned.some(
    (node) =>
      /^\{\s*json:\s*\{/.test(script.textOf(node)) || (isList(script, node) && /\{\s*json\s*[:,}]/.test(script.code)),
  );
  return isPlain && (buildsItems || ["items", "DateTime"].some((name) => free.has(name)));
}

function isList(script: Analysis, node: SyntaxNode | null | undefined, depth = 0): boolean {
  if (node?.name === "AwaitExpression") return isList(script, node.lastChild, depth);
  if (node?.name === "CallExpression") return LIST_CALL.test(script.textOf(node.firstChild));
  if (node?.name !== "VariableName" || depth > 5) return node?.name === "ArrayExpression";
  const declared = script.all("VariableDefinition").find((one) => script.textOf(one) === script.textOf(node));
  return isList(script, declared?.parent?.getChild("Equals")?.nextSibling, depth + 1);
}

/** Whether a script reads only the current item and returns one, as those written to run for each item do. */
export function isForEach(script: Analysis): boolean {
  const free = freeNames(script);
  const members = script.accesses().filter(({ object }) => /^\$(input$|\()/.test(script.textOf(object)));
  const readsAll = members.some(({ object, key }) => script.textOf(object) === "$input" && key !== "item");
  if (readsAll || free.has("items") || returnedBy(script).some((node) => isList(script, node))) return false;
  return (
    members.some(({ key }) => key === "item") ||
    ["$json", "$binary", "$itemIndex", "item"].some((name) => free.has(name))
  );
}
