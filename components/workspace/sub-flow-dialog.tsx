import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/components/account/api";
import { useEditor } from "@/components/editor/editor-context";
import { canvasView, openDialog } from "@/components/editor/panels";
import { Setting } from "@/components/fields/setting";
import { FormDialog } from "@/components/resources/form-dialog";
import { Button, Dialog, Input, Notice } from "@/components/ui";
import type { EditorState } from "@/lib/editor";
import { extractSubFlow, type Extraction } from "@/lib/editor/sub-flow/extract";
import type { Flow } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";

const TITLE = "Move to a sub-flow";
const close = () => openDialog(null);

function plan({ flow, selected }: EditorState): { flow: Flow; extraction: Extraction } | { refusal: string } {
  try {
    return { flow, extraction: extractSubFlow(flow, selected) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

function MoveForm({ flow, extraction }: { flow: Flow; extraction: Extraction }) {
  const editor = useEditor();
  const client = useQueryClient();
  const { child, takes, gives, callKey, withCall } = extraction;
  const [name, setName] = useState(`${flow.name}: ${callKey}`);

  async function move() {
    const title = name.trim();
    if (!title) throw new Error("Give the sub-flow a name.");
    const { id } = await api.flows.create({ ...child, name: title });
    try {
      await api.flows.publish(id, { note: `Moved out of ${flow.name}` });
      if (editor.store.getState().flow !== flow)
        throw new Error("The flow has changed meanwhile. Select the steps again.");
      const refusal = editor.edit(() => withCall(id, title), { select: [callKey], quiet: true });
      if (refusal) throw new Error(refusal);
    } catch (error) {
      await api.flows.delete(id);
      throw error;
    }
    void client.invalidateQueries({ queryKey: ["flows"] });
    canvasView()?.reveal(callKey);
  }

  const handed = (label: string, first: string, paths: string[]) => (
    <Setting label={label} group>
      <p className="text-xs text-muted">{[first, ...paths].join(", ")}</p>
    </Setting>
  );
  return (
    <FormDialog
      title={TITLE}
      description="The steps become a flow of their own, which is published so that this one can call it."
      action="Move"
      isChanged={false}
      onSubmit={move}
      onClose={close}
    >
      <Setting label="Name">
        <Input value={name} onChange={({ target }) => setName(target.value)} />
      </Setting>
      {handed("It takes", "The previous output", takes)}
      {handed("It gives back", "Its output", gives)}
      {flow.tests?.length ? (
        <Notice tone="warning" className="w-full">
          This flow's tests have no recording of the call. Run the flow afterwards, and save them again.
        </Notice>
      ) : null}
    </FormDialog>
  );
}

export function SubFlowDialog() {
  const editor = useEditor();
  const [planned] = useState(() => plan(editor.store.getState()));
  if ("extraction" in planned) return <MoveForm {...planned} />;
  return (
    <Dialog open onOpenChange={close} title={TITLE} footer={<Button onClick={close}>Close</Button>}>
      <Notice tone="warning">{planned.refusal}</Notice>
    </Dialog>
  );
}
