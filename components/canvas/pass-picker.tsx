import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { PassStepper } from "./pass-stepper";
import { formatCount } from "@/components/ui";

/** Which of a loop's passes its steps show. */
export function PassPicker({ loopKey }: { loopKey: string }) {
  const editor = useEditor();
  const running = useEditorState((state) => state.running.has(loopKey));
  const record = useEditorState((state) => state.results.get(loopKey)?.record);
  const shown = useEditorState((state) => state.shownPasses.get(loopKey) ?? 0);
  if (running) return <span className="text-2xs text-muted tabular-nums">Pass {formatCount(shown + 1)}</span>;
  return (
    <PassStepper
      {...{ loopKey, record, shown }}
      onShow={(index) => editor.showPass(loopKey, index)}
      className="nodrag"
    />
  );
}
