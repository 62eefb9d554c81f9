import { ChevronDown, History, Play, Square, StepForward } from "lucide-react";
import { Button, Menu, MenuLabel, MenuSeparator, Tooltip } from "@/components/ui";
import { selectedKeys } from "@/lib/editor";
import { CommandMenuItem as Item } from "@/components/editor/command-controls";
import { COMMANDS } from "@/components/editor/commands";
import { useEditor, useEditorState } from "@/components/editor/editor-context";

export function RunMenu() {
  const editor = useEditor();
  const running = useEditorState((state) => state.run?.status === "running");
  const key = useEditorState((state) => (state.selected.size === 1 ? selectedKeys(state)[0] : undefined));
  return (
    <div className="flex">
      <Tooltip
        content={running ? COMMANDS.stop.label : "Run the flow on its Input ctx"}
        shortcut={running ? undefined : "Mod+Enter"}
      >
        <Button
          className="w-24 rounded-r-none"
          icon={running ? <Square className="text-danger" /> : <Play />}
          // The second click of a double click on Run would land on Stop.
          onClick={({ detail }) => detail > 1 || (running ? editor.cancelRun() : editor.run())}
        >
          {running ? "Stop run" : "Run flow"}
        </Button>
      </Tooltip>
      <Menu
        trigger={
          <Button aria-label="Other ways to run" icon={<ChevronDown />} className="-ml-px w-6 rounded-l-none px-0" />
        }
      >
        <Item command={COMMANDS.run} icon={<Play />} description="Every step, on the Input ctx" />
        <MenuSeparator />
        <MenuLabel>{key ?? "Select a step to test it"}</MenuLabel>
        <Item command={COMMANDS.runToHere} icon={<Play />} description="Previous mode: its ancestors first" />
        <Item command={COMMANDS.runAlone} icon={<StepForward />} description="Node mode: on the Input ctx" />
        <Item command={COMMANDS.runWithLast} icon={<History />} description="Alone, on what it saw in the latest run" />
      </Menu>
    </div>
  );
}
