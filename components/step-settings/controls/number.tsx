import { Input } from "@/components/ui";
import { Setting, withNote } from "@/components/fields/setting";
import { readNumber, writeText } from "../text/values";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

export function NumberControl(props: ControlProps) {
  const { frame, value, initial, placeholder = writeText(initial) } = props;
  const { typed, refusal, type } = useTyped(props, { write: writeText, read: readNumber });
  const inUse = writeText(value ?? initial) || "The default";
  return (
    <Setting {...withNote(frame, "error", refusal && `${refusal} ${inUse} is in use.`)} width="short">
      <Input
        inputMode="decimal"
        className="tabular-nums"
        value={typed}
        placeholder={placeholder}
        onChange={({ target }) => type(target.value)}
      />
    </Setting>
  );
}
