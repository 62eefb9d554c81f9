import type { ReactNode } from "react";
import { IconButton, MenuItem } from "@/components/ui";
import { isEnabled, runCommand, type Command } from "./commands";
import { useEditor, useEditorState } from "./editor-context";

interface ControlProps {
  command: Command;
  icon: ReactNode;
}

export function CommandButton({ command, icon }: ControlProps) {
  const editor = useEditor();
  const enabled = useEditorState((state) => isEnabled(command, state));
  return (
    <IconButton
      label={command.label}
      shortcut={command.keys?.[0]}
      icon={icon}
      disabled={!enabled}
      onClick={() => runCommand(command, editor)}
    />
  );
}

export function CommandMenuItem({
  command,
  ...props
}: ControlProps & { danger?: boolean; description?: string; shortcut?: string }) {
  const editor = useEditor();
  const enabled = useEditorState((state) => isEnabled(command, state));
  const label = useEditorState((state) => command.labelNow?.(state) ?? command.label);
  return (
    // Once the menu has handed the focus back, so that the command can send it elsewhere.
    <MenuItem
      shortcut={command.keys?.[0]}
      disabled={!enabled}
      onSelect={() => setTimeout(runCommand, 20, command, editor)}
      {...props}
    >
      {label}
    </MenuItem>
  );
}
