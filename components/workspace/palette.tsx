import { PanelLeftClose, PanelLeftOpen } from "lucide-react";
import { useState } from "react";
import { cn, IconButton, SearchInput, Tooltip, useStored } from "@/components/ui";
import { triggerOf } from "@/lib/flow/graph";
import { addKind, findKinds, KIND_DRAG_TYPE, NO_KIND_FOUND } from "@/components/editor/add-kind";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { KindIcon } from "@/components/editor/kind-icon";

export function Palette({ isCramped }: { isCramped: boolean }) {
  const editor = useEditor();
  const [search, setSearch] = useState("");
  const [wasNarrowed, setNarrow] = useStored("editor.narrow-palette", false);
  const narrow = wasNarrowed || isCramped;
  const triggerKey = useEditorState((state) => triggerOf(state.flow)?.key);
  const kinds = findKinds(narrow ? "" : search);
  function add(kind: string) {
    setSearch("");
    if (kind === "trigger" && triggerKey !== undefined) editor.open(triggerKey);
    else addKind(editor, kind, undefined, search);
  }
  return (
    <aside
      aria-label="Palette"
      className={cn("flex shrink-0 flex-col gap-2 border-r bg-surface p-2", narrow ? "w-12" : "w-44")}
    >
      {!narrow && (
        <SearchInput
          label="Search steps"
          value={search}
          onChange={setSearch}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !search || !kinds[0]) return;
            event.preventDefault();
            add(kinds[0].kind);
          }}
        />
      )}
      <ul className="min-h-0 flex-1 overflow-y-auto">
        {kinds.map(({ kind, label, description }) => (
          <li key={kind}>
            <Tooltip side="right" content={narrow ? `${label}: ${description}` : description}>
              {/* Not a button element, which Firefox does not let people drag. */}
              <div
                role="button"
                tabIndex={0}
                aria-label={label}
                draggable
                onDragStart={({ dataTransfer }) => dataTransfer.setData(KIND_DRAG_TYPE, kind)}
                onClick={() => add(kind)}
                onKeyDown={(event) => {
                  if (event.key !== "Enter" && event.key !== " ") return;
                  event.preventDefault();
                  add(kind);
                }}
                className="flex h-8 cursor-grab items-center gap-2 rounded-md px-1.5 focus-inset select-none hover:bg-hover"
              >
                <KindIcon kind={kind} />
                {!narrow && label}
              </div>
            </Tooltip>
          </li>
        ))}
        {kinds.length === 0 && <li className="px-1.5 py-2 text-xs text-faint">{NO_KIND_FOUND}</li>}
      </ul>
      <IconButton
        label={narrow ? "Widen the palette" : "Narrow the palette"}
        tooltipSide="right"
        icon={narrow ? <PanelLeftOpen /> : <PanelLeftClose />}
        className={cn("ml-0.5", isCramped && "hidden")}
        onClick={() => setNarrow(!narrow)}
      />
    </aside>
  );
}
