import {
  Copy,
  CopyPlus,
  CornerRightDown,
  Ellipsis,
  EyeOff,
  History,
  Maximize,
  Network,
  PanelRight,
  Pencil,
  Pin,
  Play,
  Plus,
  Spline,
  SquareDashed,
  StepForward,
  StickyNote,
  Trash2,
  Workflow,
} from "lucide-react";
import { IconButton, Menu, MenuSeparator } from "@/components/ui";
import { selectedKeys } from "@/lib/editor";
import { CommandMenuItem as Item } from "./command-controls";
import { COMMANDS } from "./commands";
import { useEditor, useEditorState } from "./editor-context";

/** What can be done with the selection, or with the canvas when there is none. */
export function SelectionMenuItems() {
  const size = useEditorState((state) => state.selected.size);
  const steps = useEditorState((state) => selectedKeys(state).length);
  const copyable = useEditorState(COMMANDS.copy.enabled);
  if (size === 0) {
    return (
      <>
        <Item command={COMMANDS.add} icon={<Plus />} />
        <Item command={COMMANDS.addNote} icon={<StickyNote />} />
        <MenuSeparator />
        <Item command={COMMANDS.selectAll} icon={<SquareDashed />} />
        <Item command={COMMANDS.tidy} icon={<Network className="-rotate-90" />} />
        <Item command={COMMANDS.turn} icon={<CornerRightDown />} />
        <Item command={COMMANDS.fit} icon={<Maximize />} />
      </>
    );
  }
  return (
    <>
      {size === 1 && steps === 1 && (
        <>
          <Item command={COMMANDS.open} icon={<PanelRight />} />
          <Item command={COMMANDS.runToHere} icon={<Play />} />
          <Item command={COMMANDS.runAlone} icon={<StepForward />} />
          <Item command={COMMANDS.runWithLast} icon={<History />} />
          <MenuSeparator />
          <Item command={COMMANDS.rename} icon={<Pencil />} />
          <Item command={COMMANDS.connect} icon={<Spline />} />
        </>
      )}
      {steps > 0 && (
        <>
          <Item command={COMMANDS.pin} icon={<Pin />} />
          <Item command={COMMANDS.disable} icon={<EyeOff />} />
          <Item command={COMMANDS.extract} icon={<Workflow />} />
          <MenuSeparator />
        </>
      )}
      {copyable && (
        <>
          <Item command={COMMANDS.copy} icon={<Copy />} shortcut="Mod+C" />
          <Item command={COMMANDS.duplicate} icon={<CopyPlus />} />
        </>
      )}
      <Item command={COMMANDS.delete} icon={<Trash2 />} danger />
    </>
  );
}

interface StepMenuButtonProps {
  stepKey: string;
  size?: "sm" | "md";
  onOpenChange?(open: boolean): void;
}

export function StepMenuButton({ stepKey, size, onOpenChange }: StepMenuButtonProps) {
  const editor = useEditor();
  return (
    <Menu
      trigger={<IconButton label="Step menu" size={size} icon={<Ellipsis />} />}
      onOpenChange={(open) => {
        if (open) editor.select([stepKey]);
        onOpenChange?.(open);
      }}
    >
      <SelectionMenuItems />
    </Menu>
  );
}
