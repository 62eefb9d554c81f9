// What scripts read in the styles whose names are not plain data.
import type { Flow } from "@/lib/flow/schema";
import { variableMap, type Scope } from "@/lib/flow/scope";
import { stepsByLabel } from "@/lib/script/n8n/labels";
import type { CodeConfig } from "@/lib/steps/code/config";
import type { Analysis } from "../completion/analysis";
import { mainOf } from "../completion/signature";
import { placeOf } from "../hints";
import { isMadeMember } from "../completion/n8n-names";
import { referencesIn } from "../completion/n8n-references";
import { shapeOf } from "../shapes/shape";
import type { Read } from "./reads";

type Found = Omit<Read, "field">;

/** `fieldReads` are those that any script has. */
export function n8nReads(script: Analysis, flow: Flow, stepKey: string, fieldReads: Found[]): Found[] {
  const labels = stepsByLabel(flow, stepKey);
  const isTested = script.accesses().some(({ key }) => key === "isExecuted");
  const steps = referencesIn(script).flatMap(({ node, label }): Found | [] => {
    const key = label === undefined ? undefined : labels.get(label)?.[0]?.key;
    if (label === undefined || (key && isTested)) return [];
    return {
      from: "steps",
      key: key ?? label,
      name: label,
      isGuarded: false,
      line: placeOf(script.code, node.from).line,
    };
  });
  return [...steps, ...fieldReads.filter(({ key, from }) => typeof from === "string" || !isMadeMember(key, from))];
}

/** A parameter that nothing else fills must be a field of the previous step's output. */
export function argumentReads(script: Analysis, { input }: CodeConfig, scope: Scope): Found[] {
  const others = { ...variableMap(scope), ...input };
  const open = mainOf(script)?.parameters.filter(({ name, isOptional }) => !isOptional && !Object.hasOwn(others, name));
  return (open ?? []).map(({ name, node }) => ({
    from: shapeOf(scope.lastOutput),
    key: name,
    name,
    isGuarded: false,
    line: placeOf(script.code, node.from).line,
  }));
}
