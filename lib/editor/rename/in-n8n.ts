import { findStep } from "@/lib/flow/graph";
import type { Flow, Step } from "@/lib/flow/schema";
import { labelOf, stepsByLabel } from "@/lib/script/n8n/labels";
import { analyse } from "../completion/analyse";
import type { Findings } from "./holders";
import { referencesIn } from "../completion/n8n-references";

/** The flow on each side of a change to a step's name or key. */
export interface Relabelling {
  before: Flow;
  after: Flow;
  rekey(key: string): string;
}

const sole = (steps: Step[] | undefined) => (steps?.length === 1 ? steps[0] : undefined);

/** Keeps each label on the step that it meant, also one of another step that the new name would take over. */
export function findLabels(code: string, readerKey: string, { before, after, rekey }: Relabelling): Findings {
  const [old, now] = [stepsByLabel(before, readerKey), stepsByLabel(after, rekey(readerKey))];
  const script = analyse(code, "javascript");
  const found: Findings = { splices: [], doubts: [] };
  for (const { node, label } of referencesIn(script)) {
    if (label === undefined) {
      found.doubts.push({ at: node.from, reason: "It reads a step whose name is worked out as it runs." });
      continue;
    }
    const meant = sole(old.get(label));
    const step = meant && findStep(after, rekey(meant.key))?.step;
    if (!step || sole(now.get(label)) === step) continue;
    const text = JSON.stringify(labelOf(now, step));
    const dot = node.name === "PropertyName" && node.prevSibling;
    if (dot) found.splices.push({ start: dot.from, end: node.to, text: `${dot.name === "?." ? "?." : ""}[${text}]` });
    else {
      const keepsQuotes = code[node.from] === "'" && !/['\\]/.test(text);
      found.splices.push({ start: node.from, end: node.to, text: keepsQuotes ? `'${text.slice(1, -1)}'` : text });
    }
  }
  return found;
}
