import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { updateConfig } from "@/lib/editor";
import { problemAt } from "@/lib/engine/problem";
import type { JsonObject } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import { configOf } from "@/lib/steps";
import type { ConfigForm } from "./config-form";

export function useStepForm(step: Step): ConfigForm {
  const editor = useEditor();
  const id = `${useEditorState((state) => state.flowId)}/${step.key}`;
  const problems = useEditorState((state) => state.problemsByStep.get(step.key)) ?? [];
  return {
    step,
    id,
    written: step.config,
    config: configOf(step) as JsonObject,
    // Beside its field, a message need not open by naming the step and the field.
    problems: problems.map((problem) => ({
      ...problem,
      message: problem.message.replace(problemAt(step.key, { ...problem, message: "" }).message, ""),
    })),
    change: (changes) =>
      editor.edit((flow) => updateConfig(flow, step.key, changes), {
        coalesce: `${id}/${Object.keys(changes).join()}`,
        quiet: true,
      }),
  };
}
