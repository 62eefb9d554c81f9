"use client";

import { Search } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";
import { useFieldControl } from "./field";
import { Kbd } from "./kbd";
import { CONTROL } from "./styles";

export function Input({ mono, className, ...props }: ComponentProps<"input"> & { mono?: boolean }) {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      {...useFieldControl()}
      className={cn(CONTROL, "h-7 px-2", mono && "font-mono text-xs", className)}
      {...props}
    />
  );
}

export function Textarea({ mono, className, ...props }: ComponentProps<"textarea"> & { mono?: boolean }) {
  return (
    <textarea
      spellCheck={!mono}
      {...useFieldControl()}
      className={cn(
        CONTROL,
        "field-sizing-content max-h-80 min-h-16 px-2 py-1.5",
        mono && "font-mono text-xs",
        className,
      )}
      {...props}
    />
  );
}

interface SearchInputProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  /** The accessible name, and the placeholder unless one is given. */
  label: string;
  value: string;
  onChange(value: string): void;
  shortcut?: string;
}

export function SearchInput({ label, value, onChange, shortcut, className, ...props }: SearchInputProps) {
  return (
    <div className={cn("relative flex h-7 min-w-0 items-center", className)}>
      <Search className="pointer-events-none absolute left-2 text-faint" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="peer h-full border-line pl-7 text-[length:inherit] [&::-webkit-search-cancel-button]:hidden"
        {...props}
      />
      {shortcut && !value && (
        <Kbd keys={shortcut} className="pointer-events-none absolute right-1.5 peer-focus:hidden max-md:hidden" />
      )}
    </div>
  );
}
