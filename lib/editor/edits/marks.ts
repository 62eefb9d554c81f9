import { isTrigger } from "@/lib/flow/graph";
import type { Flow, Step } from "@/lib/flow/schema";
import type { EditorState } from "../state";
import { isUnchanged } from "../subject";
import { patch } from "./fields";
import { mapSteps } from "../graphs";

/** The selected steps that can be disabled or pinned: all but the trigger. */
export const markable = ({ selected, placed }: EditorState): Step[] =>
  [...selected].flatMap((id) => placed.get(id)?.step ?? []).filter((step) => !isTrigger(step));

/** Disables the steps, or enables them if all are disabled. */
export function toggleDisabled(flow: Flow, steps: Step[]): Flow {
  const disabled = steps.every((step) => step.disabled) ? undefined : true;
  const keys = new Set(steps.map(({ key }) => key));
  return mapSteps(flow, (step) => (keys.has(step.key) ? patch(step, { disabled }) : step));
}

/** Pins each step to its latest output, or unpins them if all are pinned. */
export function togglePinned(flow: Flow, steps: Step[], results: EditorState["results"]): Flow {
  const unpin = steps.every((step) => step.pinned);
  const keys = new Set(steps.map(({ key }) => key));
  return mapSteps(flow, (step) => {
    if (!keys.has(step.key)) return step;
    if (unpin) return patch(step, { pinned: undefined });
    if (step.pinned) return step;
    const { record, run } = results.get(step.key) ?? {};
    if (record?.status !== "succeeded") throw new Error(`"${step.key}" has no output to pin yet. Run it first.`);
    if (run && !isUnchanged(run.flow, flow, step.key))
      throw new Error(`The output of "${step.key}" is from before the latest edit. Run it again first.`);
    return { ...step, pinned: { output: record.output } };
  });
}
