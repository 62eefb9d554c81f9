import { Check, CloudOff, GitCompareArrows } from "lucide-react";
import { Button, Chip, Popover } from "@/components/ui";
import { COMMANDS, runCommand } from "@/components/editor/commands";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { openDialog } from "@/components/editor/panels";

function Trouble() {
  const editor = useEditor();
  const save = useEditorState((state) => state.save);
  if (save.status === "conflict") {
    return (
      <Chip tone="danger" icon={<GitCompareArrows />} onClick={() => openDialog("conflict")}>
        Not saved: changed elsewhere
      </Chip>
    );
  }
  if (!("message" in save)) return null;
  const waiting = save.status === "offline";
  const isSafe = waiting && save.keptLocally;
  return (
    <Popover
      label="Saving"
      align="end"
      className="space-y-2"
      trigger={
        <Chip tone={isSafe ? "warning" : "danger"} icon={<CloudOff />}>
          {isSafe ? "Offline: kept in this browser" : "Not saved"}
        </Chip>
      }
    >
      <p className="font-medium">{save.message}</p>
      <p className="text-xs text-muted">
        {save.keptLocally
          ? "Your edits are kept in this browser."
          : "This browser has no room for your edits, so keep this tab open."}
        {waiting && " They will be saved when the server returns."}
      </p>
      <div className="flex gap-2 pt-1">
        <Button size="sm" onClick={() => runCommand(COMMANDS.save, editor)}>
          Try now
        </Button>
        <Button size="sm" onClick={() => runCommand(COMMANDS.export, editor)}>
          Download the flow
        </Button>
      </div>
    </Popover>
  );
}

export function SaveIndicator() {
  const status = useEditorState((state) => state.save.status);
  return (
    <div
      role="status"
      aria-label="Save state"
      className="flex items-center gap-1 px-1 text-xs whitespace-nowrap text-faint"
    >
      {status === "saved" && (
        <>
          <Check />
          Saved
        </>
      )}
      {(status === "unsaved" || status === "saving") && "Saving…"}
      <Trouble />
    </div>
  );
}
