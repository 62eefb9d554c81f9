import { Popover } from "radix-ui";
import { useState } from "react";
import { cn, FLOATING } from "@/components/ui";
import type { Placement } from "@/lib/editor";
import { triggerOf } from "@/lib/flow/graph";
import { NO_KIND_FOUND } from "@/components/editor/add-kind";
import { CommandGroup, CommandItem, CommandList } from "@/components/editor/command-list";
import { useEditorState } from "@/components/editor/editor-context";
import { KindIcon } from "@/components/editor/kind-icon";
import { canvasView, usePanels } from "@/components/editor/panels";
import { groupChoices } from "@/components/editor/step-choices";
import { useAddStep } from "@/components/resources/use-add-step";

const close = () => usePanels.setState({ picker: null });

function Kinds({ placement }: { placement: Placement }) {
  const addStep = useAddStep();
  const [search, setSearch] = useState("");
  const needsTrigger = useEditorState((state) => !triggerOf(state.flow));
  const takesTrigger = needsTrigger && ("before" in placement || ("inside" in placement && placement.inside === null));
  const groups = groupChoices(search, ({ kind }) => kind !== "trigger" || takesTrigger);
  function add(kind: string) {
    close();
    addStep(kind, placement, search);
  }
  return (
    <CommandList
      label="Add a step"
      placeholder="Add a step…"
      empty={NO_KIND_FOUND}
      shouldFilter={false}
      onSearch={setSearch}
    >
      {groups.map(({ heading, choices }) => (
        <CommandGroup key={heading ?? ""} heading={heading}>
          {choices.map(({ id, kind, label, description }) => (
            <CommandItem key={id} value={id} onSelect={() => add(id)}>
              <KindIcon kind={kind} className="size-6" />
              <span className="min-w-0">
                {label}
                <span className="block truncate text-xs text-faint">{description}</span>
              </span>
            </CommandItem>
          ))}
        </CommandGroup>
      ))}
    </CommandList>
  );
}

/** Asks which kind of step to add, where it will go. */
export function StepPicker() {
  const picker = usePanels((panels) => panels.picker);
  if (!picker) return null;
  return (
    <Popover.Root open onOpenChange={close}>
      <Popover.Anchor className="fixed" style={{ left: picker.at.x, top: picker.at.y }} />
      <Popover.Portal>
        <Popover.Content
          aria-label="Add a step"
          side="right"
          align="start"
          sideOffset={12}
          collisionPadding={8}
          onCloseAutoFocus={() => document.activeElement === document.body && canvasView()?.focus()}
          className={cn(FLOATING, "w-96")}
        >
          <Kinds placement={picker.placement} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
