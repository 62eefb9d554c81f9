import { useState } from "react";
import { Segmented } from "@/components/ui";
import type { Changes, ConfigForm } from "../config-form";
import { Setting } from "@/components/fields/setting";

export interface Mode {
  value: string;
  label: string;
  help?: string;
  /** The fields that belong to it, with the values that they start from. */
  fields: Changes;
}

/** A choice between sets of fields. Only one set is in the flow, and the others come back with their mode. */
export function ModeSwitch({
  form,
  label,
  modes,
  value,
}: {
  form: ConfigForm;
  label: string;
  modes: Mode[];
  value: string;
}) {
  const [left, setLeft] = useState<Changes>({});

  function switchTo(next: string) {
    const kept = { ...left, ...form.written };
    setLeft(kept);
    const changes = modes.flatMap((mode) =>
      Object.entries(mode.fields).map(([name, first]) => [
        name,
        mode.value === next ? (kept[name] ?? first) : undefined,
      ]),
    );
    form.change(Object.fromEntries(changes) as Changes);
  }

  return (
    <Setting label={label} help={modes.find((mode) => mode.value === value)?.help} group>
      <Segmented {...{ label, value }} options={modes} onChange={switchTo} className="self-start" />
    </Setting>
  );
}
