import { Dialog, Field, Textarea } from "@/components/ui";
import { updateFlow } from "@/lib/editor";
import { useEditor, useEditorState } from "./editor-context";
import { openDialog } from "./panels";

export function FlowSettingsDialog() {
  const editor = useEditor();
  const description = useEditorState((state) => state.flow.description ?? "");
  return (
    <Dialog open onOpenChange={() => openDialog(null)} title="Flow settings">
      <Field label="Description">
        <Textarea
          value={description}
          onChange={({ target }) =>
            editor.edit((flow) => updateFlow(flow, { description: target.value || undefined }), {
              coalesce: "description",
            })
          }
        />
      </Field>
    </Dialog>
  );
}
