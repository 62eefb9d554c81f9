"use client";

import { ChevronRight, Eraser } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { useStore } from "zustand";
import { DataView, isContainer, sizeOf } from "@/components/data-view";
import { IconButton, Popover } from "@/components/ui";
import type { Evaluation } from "@/lib/script/probe";
import { HEADING } from "./call-stack";
import { fieldNote } from "./field-note";
import { useDebugging } from "./use-debugging";

function Answer({ evaluation: { value, error } }: { evaluation: Evaluation }) {
  if (!value) return <p className="wrap-anywhere text-danger">{error}</p>;
  const { json, text, cut } = value;
  const isLong = isContainer(json) ? sizeOf(json) > 0 : typeof json === "string" && json.length > text.length;
  if (!isLong) return <p className="wrap-anywhere">{text}</p>;
  const trigger = (
    <button type="button" className="line-clamp-2 rounded-xs text-left wrap-anywhere hover:text-accent">
      {text}
    </button>
  );
  return (
    <Popover label="The whole value" side="top" trigger={trigger} className="flex h-72 w-md flex-col p-0">
      <DataView label="Value" value={json} noteOf={(path) => fieldNote(value, path)} className="flex-1" />
      {cut && <p className="border-t px-3 py-1.5 text-2xs text-faint">{cut}</p>}
    </Popover>
  );
}

export function Console() {
  const debugging = useDebugging();
  const entries = useStore(debugging.session, (state) => state.entries);
  const [text, setText] = useState("");
  /** How far back the arrow keys have gone in what was entered. */
  const back = useRef(0);
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => void log.current?.scrollTo({ top: log.current.scrollHeight }), [entries]);

  function onKeyDown(event: KeyboardEvent) {
    const change = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (change) {
      event.preventDefault();
      back.current = Math.min(Math.max(back.current + change, 0), entries.length);
      setText(entries[entries.length - back.current]?.expression ?? "");
    } else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey && text.trim()) {
      void debugging.enter(text.trim());
      back.current = 0;
      setText("");
    }
  }

  return (
    <div className="flex h-full flex-col">
      <div className="flex items-center justify-between pr-1.5">
        <h3 className={HEADING}>Console</h3>
        {entries.length > 0 && (
          <IconButton
            size="sm"
            label="Clear the console"
            icon={<Eraser />}
            onClick={() => debugging.session.setState({ entries: [] })}
          />
        )}
      </div>
      <div
        ref={log}
        role="log"
        aria-label="Console"
        tabIndex={entries.length > 0 ? 0 : undefined}
        className="min-h-0 overflow-y-auto font-mono text-xs leading-5 focus-inset"
      >
        {entries.map(({ id, expression, line, evaluation }) => (
          <div key={id} className="mx-3 border-b border-line/60 py-0.5">
            <p className="flex gap-2 text-faint">
              <span className="flex-1 wrap-anywhere">{expression}</span>
              {line && <span className="shrink-0 font-sans text-2xs leading-5">line {line}</span>}
            </p>
            <Answer evaluation={evaluation} />
          </div>
        ))}
      </div>
      <label className="mx-1 mb-1 flex h-6 shrink-0 items-center gap-1 rounded px-1 outline-accent focus-within:outline-1 hover:bg-hover">
        <ChevronRight className="size-3 text-accent" />
        <input
          aria-label="Evaluate here"
          placeholder="Evaluate here"
          autoComplete="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
          className="w-full min-w-0 font-mono text-xs outline-none placeholder:font-sans placeholder:text-faint"
        />
      </label>
    </div>
  );
}
