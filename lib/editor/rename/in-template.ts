import { placeholdersIn } from "@/lib/flow/template-syntax";
import { newMeaning, type Findings, type Renaming } from "./holders";
import { findInScript } from "./in-script";

/** `ownsBareName`: whether `{{key}}` means the renamed step here, and not a variable of the same name. */
export function findInTemplate(template: string, renaming: Renaming, ownsBareName: boolean): Findings {
  const { step, to, isVisible, isJoined } = renaming;
  const holders = ["steps", "$steps", "$links", ...(isJoined ? ["last_output"] : [])];
  const found: Findings = { splices: [], doubts: [] };
  const placeholders = placeholdersIn(template);
  for (const { start, code } of placeholders) {
    if (code === undefined) continue;
    const search = { from: step.key, to, holders, spread: ownsBareName ? "steps" : undefined };
    // The bracket keeps an object from being read as a block. It stands where the second brace does.
    const { splices, doubts } = findInScript(`(${code}\n)`, "javascript", search);
    found.splices.push(...splices.map((one) => ({ ...one, start: one.start + start + 1, end: one.end + start + 1 })));
    found.doubts.push(...doubts.map((one) => ({ ...one, at: one.at + start + 1 })));
  }
  for (const term of placeholders.flatMap(({ terms }) => terms)) {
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
