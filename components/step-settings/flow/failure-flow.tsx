import { useQuery } from "@tanstack/react-query";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { allFlowsQuery } from "@/components/resources/all-flows";
import { Select, type SelectOption } from "@/components/ui";
import { updateFlow } from "@/lib/editor";
import { messageOf } from "@/lib/flow/step-error";
import { Setting, withNote } from "@/components/fields/setting";

const NONE = "none";

export function FailureFlow() {
  const editor = useEditor();
  const flowId = useEditorState((state) => state.flowId);
  const chosen = useEditorState((state) => state.flow.onFailure);
  const { data: flows, error } = useQuery(allFlowsQuery);
  const others = (flows ?? []).filter(({ id }) => id !== flowId || id === chosen);
  const isUnlisted = chosen !== undefined && !others.some(({ id }) => id === chosen);
  const options: SelectOption[] = [
    { value: NONE, label: "None" },
    ...(chosen && isUnlisted ? [{ value: chosen, label: flows ? "A flow that is not here" : "…" }] : []),
    ...others.map(({ id, name, published }) => ({
      value: id,
      label: name,
      description: published ? `Version ${published.version} runs` : "Not published, so its draft runs",
    })),
  ];
  const frame = {
    label: "Failure flow",
    help: "Runs when a webhook or scheduled run of this flow fails, with flowName, error and runUrl in its input. Open it, and it has a sample.",
  };
  const warning = error
    ? `The flows could not be listed. ${messageOf(error)}`
    : flows && isUnlisted && "That flow was deleted or is on another server, so nothing runs. Choose another.";
  return (
    <Setting {...withNote(frame, "warning", warning)}>
      <Select
        options={options}
        value={chosen || NONE}
        onChange={(id) => editor.edit((flow) => updateFlow(flow, { onFailure: id === NONE ? undefined : id }))}
      />
    </Setting>
  );
}
