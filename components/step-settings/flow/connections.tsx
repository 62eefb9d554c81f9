import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { useResources } from "@/components/resources/kinds";
import { NamePicker } from "@/components/resources/name-picker";
import { updateFlow } from "@/lib/editor";
import { namedConnections } from "@/lib/editor/edits/connections";
import { addressOf } from "@/lib/flow/connection-types";
import { Setting } from "@/components/fields/setting";

export function Connections() {
  const editor = useEditor();
  const listed = useEditorState((state) => state.flow.connections) ?? [];
  const { items = [] } = useResources("connections");

  const choose = (names: string[]) =>
    editor.edit((flow) => {
      const needed = listed.find((name) => namedConnections(flow).has(name) && !names.includes(name));
      if (needed) throw new Error(`A step uses ${needed}, so it stays in the list.`);
      return updateFlow(flow, { connections: names.length > 0 ? names : undefined });
    });

  return (
    <Setting
      label="Connections"
      help="Those that steps use are listed for you. Scripts in the Main style see the list in context, without credentials."
    >
      <NamePicker
        placeholder="Add a connection"
        empty="There are no connections to choose from"
        options={items.map((one) => ({ value: one.name, description: addressOf(one) }))}
        value={listed}
        onChange={choose}
      />
    </Setting>
  );
}
