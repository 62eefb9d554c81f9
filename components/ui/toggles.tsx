"use client";

import { Check } from "lucide-react";
import { Checkbox as RadixCheckbox, Switch as RadixSwitch } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { useFieldControl } from "./field";

interface ToggleProps {
  checked: boolean;
  onChange(checked: boolean): void;
  /** The accessible name, when there are no children and no `Field` around it. */
  label?: string;
  disabled?: boolean;
  className?: string;
  children?: ReactNode;
}

const labelled = (control: ReactNode, { children, className }: ToggleProps) =>
  children ? (
    <label className={cn("inline-flex items-center gap-2 select-none", className)}>
      {control}
      {children}
    </label>
  ) : (
    control
  );

const radixProps = ({ checked, onChange, label, disabled }: ToggleProps) => ({
  checked,
  disabled,
  "aria-label": label,
  onCheckedChange: (next: unknown) => onChange(next === true),
});

export function Switch(props: ToggleProps) {
  return labelled(
    <RadixSwitch.Root
      {...useFieldControl()}
      {...radixProps(props)}
      className="h-4 w-7 shrink-0 rounded-full bg-faint/60 p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent"
    >
      <RadixSwitch.Thumb className="block size-3 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3" />
    </RadixSwitch.Root>,
    props,
  );
}

export function Checkbox(props: ToggleProps) {
  return labelled(
    <RadixCheckbox.Root
      {...useFieldControl()}
      {...radixProps(props)}
      className="grid size-4 shrink-0 place-items-center rounded border border-faint/70 bg-surface text-on-accent disabled:opacity-50 aria-checked:border-accent aria-checked:bg-accent"
    >
      <RadixCheckbox.Indicator>
        <Check strokeWidth={3} className="size-3" />
      </RadixCheckbox.Indicator>
    </RadixCheckbox.Root>,
    props,
  );
}
