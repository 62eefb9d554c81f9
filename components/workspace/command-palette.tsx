import { useRouter } from "next/navigation";
import { useState } from "react";
import { Kbd } from "@/components/ui";
import { connect, selectedKeys } from "@/lib/editor";
import { connectionRefusal } from "@/lib/editor/edits/edges";
import { OUT_PORT, triggerOf } from "@/lib/flow/graph";
import { definitionOf, portsOf } from "@/lib/steps";
import { CommandDialog, CommandGroup, CommandItem } from "@/components/editor/command-list";
import { ALL_COMMANDS, COMMANDS, isEnabled, runCommand, type Command } from "@/components/editor/commands";
import { useEditor } from "@/components/editor/editor-context";
import { KindIcon } from "@/components/editor/kind-icon";
import { canvasView, openDialog } from "@/components/editor/panels";
import { CHOICES } from "@/components/editor/step-choices";
import { useAddStep } from "@/components/resources/use-add-step";

const KEYS_ONLY: Command[] = [COMMANDS.commands, COMMANDS.walk, COMMANDS.nudge, COMMANDS.back, COMMANDS.add];

const close = () => openDialog(null);

/** Once the dialog has let go of the focus, so that the action can take it. */
const closingThen = (action: () => void) => () => {
  close();
  requestAnimationFrame(action);
};

export function CommandPalette() {
  const editor = useEditor();
  const addStep = useAddStep();
  const [search, setSearch] = useState("");
  const router = useRouter();
  const [state] = useState(editor.store.getState);
  const commands = ALL_COMMANDS.filter((command) => !KEYS_ONLY.includes(command) && isEnabled(command, state));
  const pages = { Runs: `/flows/${state.flowId}/runs`, Versions: `/flows/${state.flowId}/versions`, "All flows": "/" };
  function goTo(key: string) {
    editor.open(key);
    canvasView()?.reveal(key, true);
  }
  return (
    <CommandDialog label="Commands" placeholder="Run a command or find a step…" onSearch={setSearch} onClose={close}>
      {["Run", "Steps", "Canvas", "Flow"].map((group) => (
        <CommandGroup key={group} heading={group} hidden={!commands.some((command) => command.group === group)}>
          {commands
            .filter((command) => command.group === group)
            .map((command) => (
              <CommandItem
                key={command.label}
                value={command.label}
                onSelect={closingThen(() => runCommand(command, editor))}
              >
                {command.labelNow?.(state) ?? command.label}
                {command.keys?.[0] && <Kbd keys={command.keys[0]} className="ml-auto" />}
              </CommandItem>
            ))}
        </CommandGroup>
      ))}
      <CommandGroup heading="Go to">
        {[...state.placed.values()].map(({ step }) => (
          <CommandItem
            key={step.key}
            value={`${step.key} step`}
            keywords={[step.name ?? ""]}
            onSelect={closingThen(() => goTo(step.key))}
          >
            <KindIcon kind={step.kind} />
            <span className="truncate">{step.name || step.key}</span>
            <span className="ml-auto text-xs text-faint">{definitionOf(step).label}</span>
          </CommandItem>
        ))}
        {Object.entries(pages).map(([label, href]) => (
          <CommandItem key={label} value={label} onSelect={closingThen(() => router.push(href))}>
            {label}
          </CommandItem>
        ))}
      </CommandGroup>
      <CommandGroup heading="Add">
        {CHOICES.filter(({ kind, preset }) =>
          preset ? search.trim().length > 2 : kind !== "trigger" || !triggerOf(state.flow),
        ).map(({ id, kind, label, keywords }) => (
          <CommandItem key={id} value={`Add ${label}`} keywords={keywords} onSelect={closingThen(() => addStep(id))}>
            <KindIcon kind={kind} />
            Add {label}
          </CommandItem>
        ))}
      </CommandGroup>
    </CommandDialog>
  );
}

/** Draws an edge from the selected step without a pointer. */
export function ConnectDialog() {
  const editor = useEditor();
  const [state] = useState(editor.store.getState);
  const from = state.placed.get(selectedKeys(state)[0] ?? "");
  if (!from) return null;
  const { key } = from.step;
  const targets = [...state.placed.values()].filter((to) => !connectionRefusal(from, to));
  return (
    <CommandDialog label="Connect" placeholder={`Connect ${key} to…`} onClose={close}>
      {portsOf(from.step).map((port) => (
        <CommandGroup key={port} heading={port === OUT_PORT ? "Next" : `On ${port}`} hidden={targets.length === 0}>
          {targets.map(({ step }) => (
            <CommandItem
              key={step.key}
              value={`${step.key} ${port}`}
              onSelect={closingThen(() => editor.edit((flow) => connect(flow, key, step.key, port)))}
            >
              <KindIcon kind={step.kind} />
              {step.key}
            </CommandItem>
          ))}
        </CommandGroup>
      ))}
    </CommandDialog>
  );
}
