"use client";

import { Check, ChevronDown } from "lucide-react";
import { Select as Radix } from "radix-ui";
import { memo, type ReactNode } from "react";
import { shallow } from "zustand/shallow";
import { cn } from "./cn";
import { useFieldControl } from "./field";
import { CONTROL, FLOATING, LIST_ITEM } from "./styles";
import { useSteady } from "./use-steady";

export interface SelectOption<Value extends string = string> {
  /** Never the empty string. */
  value: Value;
  label: string;
  icon?: ReactNode;
  description?: string;
  /** A line of code under the description. */
  example?: string;
  /** Disables the option, and is shown in place of its description. */
  disabledReason?: string;
}

interface SelectProps<Value extends string> {
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
  options: readonly SelectOption<Value>[];
  /** The accessible name, when there is no `Field` around it. */
  label?: string;
  placeholder?: string;
  /** Shown in place of the chosen option, with the label as its tooltip. */
  icon?: ReactNode;
  /** `ghost` has no border and takes only the width that it needs, for toolbars. */
  variant?: "outline" | "ghost";
  size?: "sm" | "md";
  disabled?: boolean;
  className?: string;
}

const GHOST =
  "rounded-md font-medium text-muted hover:bg-active hover:text-fg disabled:opacity-55 aria-expanded:bg-active";

const looksSame = ({ options, ...rest }: SelectProps<string>, { options: others, ...next }: SelectProps<string>) =>
  shallow(rest, next) && options.length === others.length && options.every((one, at) => shallow(one, others[at]));

export function Select<Value extends string>({ onChange, ...props }: SelectProps<Value>) {
  return <Picker {...props} onChange={useSteady((value: string) => onChange(value as Value))} />;
}

/** It renders all its options even while it is closed, which would be much of the cost of a key press in the inspector. */
const Picker = memo(function Picker(props: SelectProps<string>) {
  const { value, onChange, options, label, placeholder = "Choose…", icon, variant, size, disabled, className } = props;
  return (
    <Radix.Root value={value ?? ""} onValueChange={onChange} disabled={disabled}>
      <Radix.Trigger
        aria-label={label}
        title={icon ? label : undefined}
        {...useFieldControl()}
        className={cn(
          variant === "ghost" ? GHOST : CONTROL,
          "inline-flex items-center justify-between gap-1.5 px-2 text-left data-placeholder:text-faint",
          size === "sm" ? "h-6 text-xs" : "h-7",
          className,
        )}
      >
        {icon}
        <span className={icon ? "sr-only" : "truncate"}>
          <Radix.Value placeholder={placeholder} />
        </span>
        {!icon && <ChevronDown className="text-faint" />}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          collisionPadding={8}
          aria-label={label}
          className={cn(
            FLOATING,
            "max-h-[min(28rem,var(--radix-select-content-available-height))] max-w-96 min-w-(--radix-select-trigger-width)",
          )}
        >
          <Radix.Viewport className="p-1">
            {options.map((option) => (
              <Option key={option.value} {...option} />
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}, looksSame);

function Option({ value, label, icon, description, example, disabledReason }: SelectOption) {
  const note = disabledReason ?? description;
  return (
    <Radix.Item value={value} textValue={label} disabled={!!disabledReason} className={cn(LIST_ITEM, "items-start")}>
      <div className="min-w-0 flex-1">
        <Radix.ItemText>
          <span className="flex items-center gap-1.5">
            {icon}
            <span className="truncate">{label}</span>
          </span>
        </Radix.ItemText>
        {note && <div className="text-xs text-faint">{note}</div>}
        {example && !disabledReason && <code className="block truncate font-mono text-2xs text-muted">{example}</code>}
      </div>
      <span className="mt-0.75 w-3.5 text-accent">
        <Radix.ItemIndicator>
          <Check />
        </Radix.ItemIndicator>
      </span>
    </Radix.Item>
  );
}
