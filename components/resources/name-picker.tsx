import { ChevronDown } from "lucide-react";
import { useRef } from "react";
import { cn, CONTROL_GROUP, Menu, MenuItem, Tag, useFieldControl } from "@/components/ui";

interface NamePickerProps {
  value: readonly string[];
  onChange(value: string[]): void;
  options: readonly { value: string; label?: string; description?: string }[];
  placeholder: string;
  /** What the list says when it has nothing to offer. */
  empty: string;
}

/** Several names out of a list. */
export function NamePicker({ value, onChange, options, placeholder, empty }: NamePickerProps) {
  const button = useRef<HTMLButtonElement>(null);
  const left = options.filter((option) => !value.includes(option.value));

  function remove(name: string) {
    // The pressed button goes with its tag.
    button.current?.focus();
    onChange(value.filter((other) => other !== name));
  }

  const control = useFieldControl();
  const trigger = (
    <button
      ref={button}
      type="button"
      id={control.id}
      aria-describedby={control["aria-describedby"]}
      className="flex h-5 min-w-max flex-1 items-center justify-between gap-1 px-1 text-left text-faint outline-none"
    >
      {placeholder}
      <ChevronDown />
    </button>
  );
  return (
    <div className={cn(CONTROL_GROUP, "flex min-h-7 flex-wrap gap-1 p-0.75")}>
      {value.map((name) => (
        <Tag
          key={name}
          text={options.find((option) => option.value === name)?.label ?? name}
          onRemove={() => remove(name)}
        />
      ))}
      <Menu align="start" trigger={trigger} aria-labelledby={control.id}>
        {left.map(({ value: name, label = name, description }) => (
          <MenuItem key={name} description={description} onSelect={() => onChange([...value, name])}>
            {label}
          </MenuItem>
        ))}
        {left.length === 0 && (
          <MenuItem disabled onSelect={() => undefined}>
            {options.length > 0 ? "All are chosen" : empty}
          </MenuItem>
        )}
      </Menu>
    </div>
  );
}
