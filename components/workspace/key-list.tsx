import { Dialog, Kbd } from "@/components/ui";
import { COMMANDS as DEBUG_COMMANDS, STOP_KEYS } from "@/components/debugger/commands";
import { ALL_COMMANDS, COMMANDS } from "@/components/editor/commands";
import { openDialog } from "@/components/editor/panels";

interface Row {
  label: string;
  keys: string;
}

/** What the browser or the pointer does, and so is no command. */
const OTHERS: Record<string, Row[]> = {
  Steps: [
    { label: "Copy", keys: "Mod+C" },
    { label: "Cut", keys: "Mod+X" },
    { label: "Paste steps or code", keys: "Mod+V" },
  ],
  Debugger: [
    ...DEBUG_COMMANDS,
    { label: "Toggle breakpoint", keys: "F9" },
    { label: "Stop debugging", keys: STOP_KEYS },
  ],
  Canvas: [
    { label: "Select several", keys: "Shift+Drag" },
    { label: "Zoom", keys: "Mod+Scroll" },
  ],
};
const SHOWN_AS = new Map<unknown, string>([
  [COMMANDS.walk, "Arrows"],
  [COMMANDS.nudge, "Shift+Arrows"],
]);

const rowsOf = (group: string): Row[] => [
  ...ALL_COMMANDS.filter((command) => command.group === group).flatMap((command) =>
    command.keys?.[0] ? { label: command.label, keys: SHOWN_AS.get(command) ?? command.keys[0] } : [],
  ),
  ...(OTHERS[group] ?? []),
];

export function KeyList() {
  return (
    <Dialog
      open
      onOpenChange={() => openDialog(null)}
      title="Keyboard shortcuts"
      size="lg"
      className="grid grid-cols-2 gap-x-10 gap-y-4"
    >
      {["Steps", "Canvas", "Flow", "Run", "Debugger"].map((group) => (
        <section key={group}>
          <h3 className="mb-1 text-xs font-medium text-faint">{group}</h3>
          <dl>
            {rowsOf(group).map(({ label, keys }) => (
              <div key={label} className="flex h-6 items-center justify-between gap-4">
                <dt>{label}</dt>
                <dd className="flex">
                  <Kbd keys={keys} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}
