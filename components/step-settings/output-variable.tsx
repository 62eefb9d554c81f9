import { useEditor } from "@/components/editor/editor-context";
import { updateStep } from "@/lib/editor";
import { writePath } from "@/lib/editor/completion/notation";
import { TEMPLATE_ROOTS, type Step } from "@/lib/flow/schema";
import { variableName } from "@/lib/flow/scope";
import { TextControl } from "./controls/text";
import { withNote } from "@/components/fields/setting";

export function OutputVariable({ step }: { step: Step }) {
  const editor = useEditor();
  const name = variableName(step);
  const template = writePath([name], "template");
  const isTaken = TEMPLATE_ROOTS.some((root) => root === name);
  const frame = {
    name: "outputVariable",
    label: "Output variable",
    help: !isTaken && `Later steps can read this step's output as ${template}.`,
  };
  return (
    <TextControl
      frame={withNote(frame, "warning", isTaken && `${template} already means something else in templates.`)}
      placeholder={step.key}
      value={step.outputVariable}
      onChange={(value) =>
        editor.edit((flow) => updateStep(flow, step.key, { outputVariable: value as string | undefined }), {
          coalesce: `${step.key}/outputVariable`,
          quiet: true,
        })
      }
    />
  );
}
