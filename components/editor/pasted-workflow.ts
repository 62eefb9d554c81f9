import { toast } from "@/components/ui";
import { remove, type EditorSession } from "@/lib/editor";
import { paste } from "@/lib/editor/clipboard/paste";
import { allSteps, findStep, isTrigger, triggerOf } from "@/lib/flow/graph";
import { describeReport } from "@/lib/flow/import-report";
import type { Json } from "@/lib/flow/json";
import type { Flow, Position } from "@/lib/flow/schema";
import { addToReport, convertExport, showReport } from "./import-reports";
import { canvasView } from "./panels";

/** Adds the nodes of an n8n export to the canvas, and their report to the flow's checklist. */
export async function pasteWorkflow(editor: EditorSession, source: Json, inside: string | null, position: Position) {
  const { flow: whole, report } = await convertExport(source);
  const { flow: current, flowId } = editor.store.getState();
  const [only, other] = current.steps;
  // A blank flow takes the workflow's own trigger.
  const isBlank = only && !other && isTrigger(only) && Object.keys(only.config).length === 0;
  const hasOwnTrigger = report.some(({ step }) => step === triggerOf(whole)?.key);
  const withoutTrigger = (one: Flow) => remove(one, new Set([triggerOf(one)?.key ?? ""]));
  const before = isBlank ? withoutTrigger(current) : current;
  const clip = isBlank || hasOwnTrigger ? whole : withoutTrigger(whole);
  const { flow, ids, remarks } = paste(before, clip, inside, position);
  const refusal = editor.edit(() => flow, { select: ids, quiet: true });
  if (refusal) throw new Error(refusal);
  const [first = ""] = ids;
  canvasView()?.reveal(first);

  // A key that was taken has changed, and the names have not.
  const added = allSteps(flow).filter(({ step }) => !findStep(before, step.key));
  const entries = report.map((entry) => {
    const { name, kind } = findStep(clip, entry.step ?? "")?.step ?? {};
    return { ...entry, step: added.find(({ step }) => step.name === name && step.kind === kind)?.step.key ?? null };
  });
  toast.info(`Pasted from n8n: ${describeReport(entries)}`, { description: remarks.join("\n") || undefined });
  if (entries.some(({ message }) => message)) {
    addToReport(flowId, entries);
    showReport(flowId);
  }
  return first;
}
