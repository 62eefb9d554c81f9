import { memo, useState, type KeyboardEvent } from "react";
import { cn, formatDateTime } from "@/components/ui";
import type { Judgement, Verdict } from "@/lib/editor/real-inputs/judge";
import type { RealInput } from "@/lib/sdk/real-inputs";

/** Each has a shape of its own too, so that none is told from another by colour alone. */
const LOOKS: Record<Verdict | "succeeded" | "failed", { label: string; className: string }> = {
  succeeded: { label: "Succeeded", className: "rounded-[2px] bg-line-strong" },
  failed: { label: "Failed", className: "rounded-full bg-danger" },
  same: { label: "Gives the same", className: "rounded-[2px] bg-success/40" },
  fixed: { label: "Now passes", className: "rounded-[2px] bg-success" },
  changed: { label: "Gives another output", className: "scale-80 rotate-45 rounded-[1px] bg-warning" },
  broken: { label: "Now fails", className: "rounded-full border-[3px] border-danger" },
  failing: { label: "Still fails", className: "rounded-full bg-danger" },
  unknown: { label: "Cannot be judged in the browser", className: "rounded-[2px] border border-faint" },
};

const MOVES: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

interface CellsProps {
  inputs: readonly RealInput[];
  judgements: readonly (Judgement | undefined)[];
  chosen: number;
  /** The others are dimmed. */
  marked?: readonly number[];
  onChoose(at: number): void;
}

/** One stop for Tab, with the arrow keys inside. */
export const Cells = memo(function Cells({ inputs, judgements, chosen, marked, onChoose }: CellsProps) {
  const [focused, setFocused] = useState(0);
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const move = MOVES[event.key];
    if (move === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const at = Math.min(Math.max(focused + move, 0), inputs.length - 1);
    (event.currentTarget.children[at] as HTMLElement).focus();
  }
  return (
    <div
      role="toolbar"
      aria-label="Inputs"
      className="-mx-px flex max-h-17.5 flex-wrap overflow-y-auto"
      onKeyDown={onKeyDown}
    >
      {inputs.map(({ runId, passes, createdAt, error }, at) => {
        const judgement = judgements[at];
        const { label, className } = LOOKS[judgement?.verdict ?? (error ? "failed" : "succeeded")];
        const pass = passes.length > 0 ? `, pass ${passes.map((index) => index + 1).join(".")}` : "";
        const name = `${label}: ${formatDateTime(createdAt)}${pass}`;
        const message = (judgement ? judgement.error : error)?.message.slice(0, 300);
        return (
          <button
            key={`${runId} ${passes}`}
            type="button"
            aria-label={name}
            aria-pressed={at === chosen}
            title={message ? `${name}\n${message}` : name}
            tabIndex={at === Math.min(focused, inputs.length - 1) ? 0 : -1}
            onFocus={() => setFocused(at)}
            onClick={() => onChoose(at)}
            className={cn(
              "grid size-3.5 place-items-center rounded-[3px] ring-inset hover:bg-active aria-pressed:ring-1 aria-pressed:ring-fg",
              marked && !marked.includes(at) && "opacity-25",
            )}
          >
            <span className={cn("size-2.5", className)} />
          </button>
        );
      })}
    </div>
  );
});
