import { ChevronLeft, ChevronRight, CircleX } from "lucide-react";
import { cn, formatCount, IconButton, plural } from "@/components/ui";
import type { RunStep } from "@/lib/sdk";

interface PassStepperProps {
  loopKey: string;
  record: RunStep | undefined;
  shown: number;
  onShow(index: number): void;
  className?: string;
}

/** Picks one of a loop's passes. People count them from 1. */
export function PassStepper({ loopKey, record, shown, onShow, className }: PassStepperProps) {
  const { passCount: count = 0, failedPasses = [] } = record ?? {};
  if (count === 0) return null;
  const show = (index: number) => onShow(Math.max(0, Math.min(count - 1, index)));
  const nextFailed = failedPasses.find((index) => index > shown) ?? failedPasses[0];
  return (
    <div
      role="group"
      aria-label={`Passes of ${loopKey}`}
      className={cn("flex shrink-0 cursor-default items-center text-2xs text-muted tabular-nums", className)}
      onClick={(event) => event.stopPropagation()}
    >
      {nextFailed !== undefined && (
        <IconButton
          size="sm"
          label={`Next of ${plural(failedPasses.length, "failed pass", "failed passes")}`}
          icon={<CircleX className="text-danger" />}
          onClick={() => show(nextFailed)}
        />
      )}
      <IconButton
        size="sm"
        label="Previous pass"
        icon={<ChevronLeft />}
        disabled={shown === 0}
        onClick={() => show(shown - 1)}
      />
      <input
        key={shown}
        aria-label="Pass shown"
        inputMode="numeric"
        defaultValue={shown + 1}
        style={{ width: `${String(count).length + 2}ch` }}
        className="mr-1 h-5 rounded border bg-surface text-center text-fg"
        onFocus={({ target }) => target.select()}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
        onBlur={({ target }) => {
          const typed = Number.parseInt(target.value.replaceAll(",", ""), 10);
          target.value = String(shown + 1);
          if (!Number.isNaN(typed) && typed !== shown + 1) show(typed - 1);
        }}
      />
      of {formatCount(count)}
      <IconButton
        size="sm"
        label="Next pass"
        icon={<ChevronRight />}
        disabled={shown === count - 1}
        onClick={() => show(shown + 1)}
      />
    </div>
  );
}
