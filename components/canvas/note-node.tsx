import { NodeResizeControl, type NodeProps } from "reactflow";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { canvasView, usePanels } from "@/components/editor/panels";
import { cn } from "@/components/ui";
import { updateNote } from "@/lib/editor/edits/notes";
import { noteId } from "@/lib/editor/ids";
import type { CanvasNode } from "./elements";
import { NOTE_PAPER } from "./note-paper";
import { NoteText } from "./note-text";

function focusAtEnd(field: HTMLTextAreaElement | null) {
  field?.focus({ preventScroll: true });
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function NoteNode({ id, selected }: NodeProps<CanvasNode>) {
  const editor = useEditor();
  const text = useEditorState((state) => state.flow.notes?.find((note) => noteId(note) === id)?.text ?? "");
  const readOnly = useReadOnly();
  const editing = usePanels((panels) => panels.editingNote === id && !readOnly);
  const look = cn(NOTE_PAPER, selected && "border-accent ring-3 ring-accent/20");
  return (
    <>
      {editing ? (
        <textarea
          ref={focusAtEnd}
          aria-label="Note"
          placeholder="Write a note"
          value={text}
          onChange={({ target }) =>
            editor.edit((flow) => updateNote(flow, id, { text: target.value }), { coalesce: id })
          }
          onKeyDown={({ key }) => key === "Escape" && canvasView()?.focus()}
          onBlur={() => usePanels.setState({ editingNote: null })}
          className={cn(look, "nodrag nowheel block resize-none outline-none placeholder:text-faint")}
        />
      ) : (
        <div
          role="note"
          className={cn(look, "overflow-hidden", !text && "text-faint")}
          onDoubleClick={() => usePanels.setState({ editingNote: id })}
        >
          {text ? <NoteText text={text} /> : "Double-click to write"}
        </div>
      )}
      {selected && !readOnly && (
        <NodeResizeControl
          minWidth={96}
          minHeight={40}
          className="size-2.5 rounded-xs border border-accent bg-surface"
          onResize={(_event, { width, height }) =>
            void editor.edit((flow) => updateNote(flow, id, { size: { width, height } }), { coalesce: `size of ${id}` })
          }
        />
      )}
    </>
  );
}
