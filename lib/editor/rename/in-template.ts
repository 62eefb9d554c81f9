import { parseTemplate } from "@/lib/flow/template-syntax";
import { newMeaning, type Findings, type Renaming } from "./holders";

/** `ownsBareName`: whether `{{key}}` means the renamed step here, and not a variable of the same name. */
export function findInTemplate(template: string, renaming: Renaming, ownsBareName: boolean): Findings {
  const { step, to, isVisible, isJoined } = renaming;
  const holders = ["steps", "$steps", ...(isJoined ? ["last_output"] : [])];
  const found: Findings = { splices: [], doubts: [] };
  for (const term of parseTemplate(template).flatMap((part) => (typeof part === "string" ? [] : part.terms))) {
    if (!("path" in term)) continue;
    const root = String(term.path[0]);
    const at = holders.includes(root) ? 1 : 0;
    const span = term.spans[at];
    if (span && term.path[at] === step.key && (at === 1 || ownsBareName)) {
      const written = template.slice(span.start, span.end);
      // After `??`, these words are values.
      const isLiteral = at === 0 && ["true", "false", "null"].includes(to);
      if (isLiteral && term.path.length === 1) {
        found.splices.push({ ...span, text: `steps.${to}` });
        continue;
      }
      const text = written.includes(step.key) ? written.replace(step.key, to) : `["${to}"]`;
      found.splices.push({ ...span, text });
    } else if (span && root === to && isVisible && !step.outputVariable) {
      found.doubts.push({ at: span.start, reason: newMeaning(`{{${to}}}`) });
    }
  }
  return found;
}
