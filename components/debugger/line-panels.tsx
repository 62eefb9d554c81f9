"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { LineSpot } from "@/components/code-editor";
import { Button, formatCount, IconButton, Input, Popover } from "@/components/ui";
import { passAt } from "@/lib/editor/debugger/shown";
import { passesOf } from "@/lib/trace/lines";
import { Slider } from "./slider";
import { useDebugger, useDebugging } from "./use-debugging";

interface LinePanelProps {
  spot: LineSpot;
  onClose(): void;
  /** Takes the focus back, unless the person put it elsewhere. */
  onReturn(): void;
}

function LinePanel({ spot, onClose, onReturn, ...props }: LinePanelProps & { label: string; children: ReactNode }) {
  const { left, top } = spot;
  return (
    <Popover
      {...props}
      open
      onOpenChange={onClose}
      sideOffset={2}
      className="nokey flex w-96 items-center gap-1.5 p-1.5 text-xs"
      trigger={<button type="button" disabled aria-hidden style={{ left, top }} className="fixed size-0" />}
      onOpenAutoFocus={(event) => {
        event.preventDefault();
        (event.currentTarget as HTMLElement).querySelector("input")?.focus();
      }}
      onCloseAutoFocus={(event) => {
        event.preventDefault();
        if (document.activeElement === document.body) onReturn();
      }}
    />
  );
}

export function ConditionPanel(props: LinePanelProps) {
  const { line } = props.spot;
  const debugging = useDebugging();
  const saved = useDebugger((state) => state.breakpoints.find((one) => one.line === line)?.condition);
  const [text, setText] = useState(saved ?? "");
  function save() {
    debugging.setBreakpoint(line, { condition: text.trim() || undefined });
    props.onClose();
  }
  return (
    <LinePanel {...props} label={`Breakpoint on line ${line}`}>
      <span className="shrink-0 pl-1.5 text-muted">Stop when</span>
      <Input
        mono
        aria-label="Condition"
        placeholder="an expression is true"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          // The focus goes back to the code, where the key would make a new line.
          event.preventDefault();
          save();
        }}
      />
      <Button variant="primary" onClick={save}>
        Set
      </Button>
    </LinePanel>
  );
}

/** Goes to one of the times that a line ran. `shown` is the pass that its value was of. */
export function PassPanel({ shown = 1, ...props }: LinePanelProps & { shown?: number }) {
  const { line } = props.spot;
  const debugging = useDebugging();
  const trace = useDebugger((state) => state.traced?.trace);
  const moment = useDebugger((state) => state.moment);
  const passes = useMemo(() => (trace ? passesOf(trace, line) : []), [trace, line]);
  const [typed, setTyped] = useState<string>();
  const pass = moment === undefined ? shown : Math.max(1, passAt(passes, moment));
  const count = formatCount(passes.length);
  const show = (wanted: number) => debugging.goTo(passes[Math.min(Math.max(wanted, 1), passes.length) - 1] ?? 0);
  return (
    <LinePanel {...props} label={`Passes of line ${line}`}>
      <span className="pl-1.5 text-muted">Pass</span>
      <Input
        aria-label="Pass"
        inputMode="numeric"
        value={typed ?? pass}
        style={{ width: `${count.length + 3}ch` }}
        className="h-6 shrink-0 px-0 text-center text-xs tabular-nums"
        onFocus={({ target }) => target.select()}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          const digits = target.value.replace(/\D/g, "");
          setTyped(digits);
          if (digits) show(Number(digits));
        }}
        onKeyDown={(event) => {
          const change = { ArrowUp: 1, ArrowDown: -1, Enter: 0 }[event.key];
          if (change === undefined) return;
          event.preventDefault();
          setTyped(undefined);
          show(pass + change);
          if (change === 0) props.onClose();
        }}
      />
      <span className="mr-1.5 shrink-0 text-muted">of {count}</span>
      <Slider
        label="Passes"
        value={pass - 1}
        count={passes.length}
        valueText={`Pass ${pass} of ${count}`}
        onChange={(index) => show(index + 1)}
      />
      <div className="flex">
        <IconButton size="sm" label="Previous pass" icon={<ChevronLeft />} onClick={() => show(pass - 1)} />
        <IconButton size="sm" label="Next pass" icon={<ChevronRight />} onClick={() => show(pass + 1)} />
      </div>
    </LinePanel>
  );
}
