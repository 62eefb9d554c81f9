import type { SyntaxNode } from "@lezer/common";
import type { Analysis } from "./analysis";

/** A step that a script names, as in `$("Name")`, `$items("Name")`, `$node["Name"]` or `$node.Name`. */
export interface Reference {
  /** The text, or the name after the dot. */
  node: SyntaxNode;
  /** Absent when it is worked out as the script runs. */
  label?: string;
}

export function labelIn(script: Analysis, node: SyntaxNode | null | undefined): string | undefined {
  const text = script.textOf(node);
  if (node?.name === "PropertyName") return text;
  if (!node?.name.endsWith("String") || node.getChild("Interpolation") || /\\[^"'`\\]/.test(text)) return undefined;
  return text.slice(1, -1).replace(/\\(.)/g, "$1");
}

export function referencesIn(script: Analysis): Reference[] {
  const names = script.all("VariableName").filter((node) => !script.scopeOf(node));
  const members = script.accesses().flatMap(({ node, key }) => (key === "$node" ? node : []));
  return [...names.filter((node) => /^\$(items|node)?$/.test(script.textOf(node))), ...members].flatMap((use) => {
    const next = use.nextSibling;
    const isMember = use.parent?.name === "MemberExpression";
    const node =
      next?.name === "ArgList"
        ? next.firstChild?.nextSibling
        : isMember && (use.parent?.getChild("PropertyName") ?? use.parent?.getChild("[")?.nextSibling);
    return node && node.name === ")" ? [] : { node: node || use, label: labelIn(script, node || undefined) };
  });
}
