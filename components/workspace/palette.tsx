import { PanelLeftClose, PanelLeftOpen } from "lucide-react";
import { useState } from "react";
import { cn, IconButton, SearchInput, Tooltip, useStored } from "@/components/ui";
import { triggerOf } from "@/lib/flow/graph";
import type { StepDefinition } from "@/lib/steps/define-step";
import { addKind, groupKinds, KIND_DRAG_TYPE, NO_KIND_FOUND } from "@/components/editor/add-kind";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { KindIcon } from "@/components/editor/kind-icon";

function Kind({ definition, narrow, onAdd }: { definition: StepDefinition; narrow: boolean; onAdd(): void }) {
  const { kind, label, description } = definition;
  return (
    <Tooltip side="right" content={narrow ? `${label}: ${description}` : description}>
      {/* Not a button element, which Firefox does not let people drag. */}
      <div
        role="button"
        tabIndex={0}
        aria-label={label}
        draggable
        onDragStart={({ dataTransfer }) => dataTransfer.setData(KIND_DRAG_TYPE, kind)}
        onClick={onAdd}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          onAdd();
        }}
        className="flex h-7 cursor-grab items-center gap-2 rounded-md px-1.5 focus-inset select-none hover:bg-hover"
      >
        <KindIcon kind={kind} />
        {!narrow && label}
      </div>
    </Tooltip>
  );
}

/** While `isFolded` it is a strip of icons, whatever the person chose. */
export function Palette({ isFolded }: { isFolded: boolean }) {
  const editor = useEditor();
  const [search, setSearch] = useState("");
  const [wasNarrowed, setNarrow] = useStored("editor.narrow-palette", false);
  const narrow = wasNarrowed || isFolded;
  const triggerKey = useEditorState((state) => triggerOf(state.flow)?.key);
  const asked = narrow ? "" : search;
  const groups = groupKinds(asked);
  function add(kind: string) {
    setSearch("");
    if (kind === "trigger" && triggerKey !== undefined) editor.open(triggerKey);
    else addKind(editor, kind, undefined, asked);
  }
  return (
    <aside
      aria-label="Palette"
      className={cn("flex shrink-0 flex-col gap-2 border-r bg-surface p-2", narrow ? "w-12.25" : "w-44")}
    >
      {!narrow && (
        <SearchInput
          label="Search steps"
          value={search}
          onChange={setSearch}
          onKeyDown={(event) => {
            const best = groups[0]?.kinds[0];
            if (event.key !== "Enter" || !search || !best) return;
            event.preventDefault();
            add(best.kind);
          }}
        />
      )}
      <div className={cn("min-h-0 flex-1 overflow-y-auto", narrow && "divide-y [scrollbar-width:none]")}>
        {groups.map(({ heading, kinds }) => (
          <div key={heading ?? ""} role="group" aria-label={heading} className="py-1 first:pt-0">
            {heading && !narrow && <p className="px-1.5 py-1 text-2xs font-medium text-faint">{heading}</p>}
            {kinds.map((definition) => (
              <Kind key={definition.kind} {...{ definition, narrow }} onAdd={() => add(definition.kind)} />
            ))}
          </div>
        ))}
        {groups.length === 0 && <p className="px-1.5 py-2 text-xs text-faint">{NO_KIND_FOUND}</p>}
      </div>
      <IconButton
        label={narrow ? "Widen the palette" : "Narrow the palette"}
        tooltipSide="right"
        icon={narrow ? <PanelLeftOpen /> : <PanelLeftClose />}
        className={cn("ml-0.5", isFolded && "hidden")}
        onClick={() => setNarrow(!narrow)}
      />
    </aside>
  );
}
