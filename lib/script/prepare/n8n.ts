// What a script in the `n8n` style needs. It errs towards more, and the guest refuses to read what was not sent.
import type { AnyNode } from "acorn";
import type { Path } from "@/lib/flow/json";
import { findLibrary } from "@/lib/script/library-catalog";
import { N8N_DATA, PLAIN_NAMES } from "@/lib/script/n8n/data";
import { constantText, type SyntaxTree } from "./syntax-tree";

const OPEN_WORDS = ["eval", "Function", "globalThis"];
const ITEM_WORDS = ["$input", "$json", "$binary", "$items", "$item", "items", "item", "getBinaryDataBuffer"];
const DATE_WORDS = ["DateTime", "Duration", "Interval", "$now", "$today", "luxon"];
const DATE_HELPERS = [
  "isoTime",
  "gmailItems",
  "readTime",
  "toDateTime",
  "dateTime",
  "format",
  "plus",
  "minus",
  "extract",
  "diffTo",
  "diffToNow",
  "isBetween",
  "isWeekend",
  "beginningOf",
  "endOfMonth",
];
const STEP_NAMES = ["$", "$items", "$node"];

type Words = ReadonlySet<string>;
const hasAny = (words: Words, wanted: string[]) => [...wanted, ...OPEN_WORDS].some((word) => words.has(word));

/** The labels in `$("A")`, `$items("A")`, `$node["A"]` and `$node.A`. `undefined` where one is worked out as it runs. */
function labelsAt({ parentOf }: SyntaxTree, name: AnyNode): (string | undefined)[] {
  const outer = parentOf(name);
  // As in `$item(0).$node`.
  const use = outer?.type === "MemberExpression" && outer.property === name ? outer : name;
  const parent = parentOf(use);
  if (parent?.type === "CallExpression" && parent.callee === use) return parent.arguments.slice(0, 1).map(constantText);
  if (parent?.type !== "MemberExpression" || parent.object !== use) return [undefined];
  const { property, computed } = parent;
  return [!computed && property.type === "Identifier" ? property.name : constantText(property)];
}

export function n8nReads(tree: SyntaxTree, words: Words): Path[] {
  const uses = tree.nodes.filter((node) => node.type === "Identifier" && STEP_NAMES.includes(node.name));
  const labels = new Set(hasAny(words, []) ? [undefined] : uses.flatMap((use) => labelsAt(tree, use)));
  const parts = [
    "items",
    "problem",
    "about",
    ...(hasAny(words, ["item", "itemMatching", "pairedItem"]) ? ["origins"] : []),
  ];
  const paths: Path[] = [
    ...["routing", "stepKey", "timeZone", ...PLAIN_NAMES.filter((name) => hasAny(words, [name]))].map((name) => [name]),
    [hasAny(words, ITEM_WORDS) ? "items" : "count"],
    ...(labels.has(undefined)
      ? [["steps"], ["aliases"]]
      : [...labels].flatMap((label) => parts.map((part) => ["steps", label as string, part]))),
  ];
  const others = ["item", "index", "collections"].filter((name) => words.has(name));
  return [...paths.map((path) => [N8N_DATA, ...path]), ...others.map((name) => [name])];
}

/** What must be at hand before the first line, since the script reaches it without waiting. */
export interface N8nNeeds {
  bundles: string[];
  staticData: boolean;
}

export const usesStaticData = (words: Words): boolean =>
  words.has("$getWorkflowStaticData") || words.has("getWorkflowStaticData");

export const n8nNeeds = (words: Words): N8nNeeds => ({
  bundles: [
    ...(hasAny(words, DATE_WORDS) || (words.has("n8n") && hasAny(words, DATE_HELPERS)) ? ["luxon"] : []),
    ...(words.has("n8n") ? ["n8n", ...(words.has("hash") ? ["node-crypto"] : [])] : []),
    ...(words.has("require") ? [...words].flatMap((word) => findLibrary(word) ?? []) : []),
  ],
  staticData: usesStaticData(words),
});
