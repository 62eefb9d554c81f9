"use client";

import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Textarea } from "@/components/ui";
import { updateFlow } from "@/lib/editor";
import { Setting, SETTING_LINES } from "@/components/fields/setting";
import { Connections } from "./connections";
import { FailureFlow } from "./failure-flow";
import { RunAs } from "./run-as";
import { StoredValues } from "./stored-values";
import { Variables } from "./variables";

/** The open flow's own settings. Each change is an edit like any other, so there is nothing to confirm. */
export function FlowSettings() {
  const editor = useEditor();
  const description = useEditorState((state) => state.flow.description ?? "");
  const describe = (text: string) =>
    editor.edit((flow) => updateFlow(flow, { description: text || undefined }), { coalesce: "description" });
  return (
    <div className={SETTING_LINES}>
      <Setting label="Description">
        <Textarea
          placeholder="What this flow does, for the list of flows"
          value={description}
          onChange={({ target }) => describe(target.value)}
        />
      </Setting>
      <Variables />
      <Connections />
      <RunAs />
      <FailureFlow />
      <StoredValues />
    </div>
  );
}
