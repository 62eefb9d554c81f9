import { PanelLeftClose, PanelLeftOpen } from "lucide-react";
import { useState } from "react";
import { cn, IconButton, SearchInput, Tooltip, useStored } from "@/components/ui";
import { triggerOf } from "@/lib/flow/graph";
import { KIND_DRAG_TYPE, NO_KIND_FOUND } from "@/components/editor/add-kind";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { KindIcon } from "@/components/editor/kind-icon";
import { groupChoices, type Choice } from "@/components/editor/step-choices";
import { useAddStep } from "@/components/resources/use-add-step";

function Kind({ choice, narrow, onAdd }: { choice: Choice; narrow: boolean; onAdd(): void }) {
  const { id, kind, label, description } = choice;
  return (
    <Tooltip side="right" content={narrow ? `${label}: ${description}` : description}>
      {/* Not a button element, which Firefox does not let people drag. */}
      <div
        role="button"
        tabIndex={0}
        aria-label={label}
        draggable
        onDragStart={({ dataTransfer }) => dataTransfer.setData(KIND_DRAG_TYPE, id)}
        onClick={onAdd}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          onAdd();
        }}
        className="flex min-h-7 cursor-grab items-center gap-2 rounded-md px-1.5 py-1 leading-4 focus-inset select-none hover:bg-hover"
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
  const addStep = useAddStep();
  const [search, setSearch] = useState("");
  const [wasNarrowed, setNarrow] = useStored("editor.narrow-palette", false);
  const narrow = wasNarrowed || isFolded;
  const triggerKey = useEditorState((state) => triggerOf(state.flow)?.key);
  const asked = narrow ? "" : search;
  const groups = groupChoices(asked);
  function add(kind: string) {
    setSearch("");
    if (kind === "trigger" && triggerKey !== undefined) editor.open(triggerKey);
    else addStep(kind, undefined, asked);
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
            const best = groups[0]?.choices[0];
            if (event.key !== "Enter" || !search || !best) return;
            event.preventDefault();
            add(best.id);
          }}
        />
      )}
      <div className={cn("min-h-0 flex-1 overflow-y-auto", narrow && "divide-y [scrollbar-width:none]")}>
        {groups.map(({ heading, choices }) => (
          <div key={heading ?? ""} role="group" aria-label={heading} className="py-1 first:pt-0">
            {heading && !narrow && <p className="px-1.5 py-1 text-2xs font-medium text-faint">{heading}</p>}
            {choices.map((choice) => (
              <Kind key={choice.id} {...{ choice, narrow }} onAdd={() => add(choice.id)} />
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
