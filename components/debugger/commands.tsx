import { ArrowDownToDot, ArrowUpFromDot, RedoDot, StepBack, StepForward, UndoDot } from "lucide-react";
import type { ReactNode } from "react";
import { toast, toastError } from "@/components/ui";
import type { Direction } from "@/lib/editor/debugger/across-steps";
import type { Debugging } from "@/lib/editor/debugger/debugging";
import type { MoveName } from "@/lib/editor/debugger/moves";
import type { Path } from "@/lib/flow/json";

export interface DebugCommand {
  label: string;
  icon: ReactNode;
  keys: string;
  /** `isHeld`: the key repeats, which must not race through the flow. */
  run(debugging: Debugging, isHeld?: boolean): void;
}

export const say = (text: string) => void toast(text, { id: "debugger", duration: 2500 });

function cross(debugging: Debugging, direction: Direction) {
  debugging.cross(direction).then(
    (hasMoved) => hasMoved || say(`No step ran ${direction === "forwards" ? "after" : "before"} this one`),
    (error: unknown) => toastError("The run could not be read", error),
  );
}

const stepping =
  (name: MoveName, direction: Direction): DebugCommand["run"] =>
  (debugging, isHeld) =>
    debugging.move(name) || isHeld || cross(debugging, direction);

export const COMMANDS: DebugCommand[] = [
  {
    label: "Continue backwards",
    icon: <StepBack />,
    keys: "Mod+Shift+F5",
    run: (debugging) => void debugging.resume("backwards"),
  },
  { label: "Step back", icon: <UndoDot />, keys: "Shift+F10", run: stepping("back", "backwards") },
  { label: "Step over", icon: <RedoDot />, keys: "F10", run: stepping("over", "forwards") },
  { label: "Step into", icon: <ArrowDownToDot />, keys: "F11", run: stepping("into", "forwards") },
  { label: "Step out", icon: <ArrowUpFromDot />, keys: "Shift+F11", run: stepping("out", "forwards") },
  { label: "Continue", icon: <StepForward />, keys: "F5", run: (debugging) => void debugging.resume("forwards") },
];

export const STOP_KEYS = "Shift+F5";

export async function goToOrigin(debugging: Debugging, path: Path, name: string) {
  if (!(await debugging.goToOrigin(path))) say(`No statement changed ${name} before this one`);
}
