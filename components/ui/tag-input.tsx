"use client";

import { useId, useState, type KeyboardEvent } from "react";
import { Tag } from "./badge";
import { cn } from "./cn";
import { useFieldControl } from "./field";
import { CONTROL_GROUP } from "./styles";

interface TagInputProps {
  value: readonly string[];
  onChange(value: string[]): void;
  /** The accessible name, when there is no `Field` around it. */
  label?: string;
  placeholder?: string;
  suggestions?: readonly string[];
  /** Says what is wrong with an entry. A refused entry stays in the box. */
  validate?(entry: string): string | undefined;
}

/** Entries are added with Enter or a comma, or on leaving the box. A pasted list is split. */
export function TagInput({ value, onChange, label, placeholder, suggestions, validate }: TagInputProps) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();
  const listId = useId();

  function commit() {
    const entries = text.split(/[\s,]+/).filter(Boolean);
    const refused = entries.filter((entry) => validate?.(entry));
    if (refused.length < entries.length)
      onChange([...new Set([...value, ...entries.filter((entry) => !refused.includes(entry))])]);
    setText(refused.join(", "));
    setProblem(refused[0] && validate?.(refused[0]));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" || event.key === ",") {
      event.preventDefault();
      commit();
    } else if (event.key === "Backspace" && !text && value.length > 0) onChange(value.slice(0, -1));
  }

  return (
    <div>
      <div className={cn(CONTROL_GROUP, "flex min-h-7 flex-wrap gap-1 p-0.75", problem && "border-danger")}>
        {value.map((entry) => (
          <Tag key={entry} text={entry} onRemove={() => onChange(value.filter((other) => other !== entry))} />
        ))}
        <input
          aria-label={label}
          {...useFieldControl()}
          list={suggestions && listId}
          value={text}
          placeholder={placeholder}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          onBlur={commit}
          className="h-5 min-w-28 flex-1 px-1 outline-none placeholder:text-faint"
        />
      </div>
      <datalist id={listId}>
        {suggestions?.map((entry) => !value.includes(entry) && <option key={entry} value={entry} />)}
      </datalist>
      {problem && (
        <p role="alert" className="mt-1.5 text-xs text-danger">
          {problem}
        </p>
      )}
    </div>
  );
}
