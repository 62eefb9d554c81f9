"use client";

import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { Tooltip } from "./tooltip";

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
  options: readonly { value: Value; label: string; icon?: ReactNode; disabled?: boolean }[];
  size?: "sm" | "md";
  /** Shows only the icons, with the labels as tooltips. */
  iconsOnly?: boolean;
  className?: string;
}

export function Segmented<Value extends string>(props: SegmentedProps<Value>) {
  const { label, value, onChange, options, size, iconsOnly, className } = props;
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value ?? null}
      onValueChange={(next) => onChange(next as Value)}
      className={cn(
        "inline-flex max-w-full shrink-0 rounded-md bg-active p-0.5",
        size === "sm" ? "h-6 max-md:*:h-5" : "h-7 max-md:*:h-6",
        "max-md:h-auto max-md:flex-wrap",
        className,
      )}
    >
      {options.map((option) => (
        <Tooltip key={option.value} content={iconsOnly && option.label}>
          <RadioGroup.Item
            value={option.value}
            disabled={option.disabled}
            aria-label={iconsOnly ? option.label : undefined}
            className={cn(
              "inline-flex flex-auto items-center justify-center gap-1.5 rounded text-xs font-medium whitespace-nowrap text-muted hover:text-fg disabled:opacity-45 aria-checked:bg-surface aria-checked:text-fg aria-checked:shadow-card dark:aria-checked:bg-line-strong",
              iconsOnly ? "px-1.5" : "px-2",
            )}
          >
            {option.icon}
            {!iconsOnly && option.label}
          </RadioGroup.Item>
        </Tooltip>
      ))}
    </RadioGroup.Root>
  );
}
