import { X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { TONES, type Tone } from "./styles";

interface Look {
  tone?: Tone;
  icon?: ReactNode;
}

/** A state or a count, to read. */
export function Badge({ tone = "neutral", icon, className, children, ...props }: ComponentProps<"span"> & Look) {
  return (
    <span
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded-[5px] px-1.5 text-2xs font-medium whitespace-nowrap [&>svg]:size-3",
        TONES[tone],
        className,
      )}
      {...props}
    >
      {icon}
      {children}
    </span>
  );
}

/** A setting's state, such as "Network: off", that opens the setting when pressed. */
export function Chip({ tone, icon, className, children, ...props }: ComponentProps<"button"> & Look) {
  return (
    <button
      type="button"
      className={cn(
        "inline-flex h-6 shrink-0 items-center gap-1 rounded-full border px-2 text-xs whitespace-nowrap transition-colors hover:border-line-strong [&>svg]:size-3",
        tone && tone !== "neutral" ? [TONES[tone], "border-transparent"] : "text-muted hover:text-fg",
        className,
      )}
      {...props}
    >
      {icon}
      {children}
    </button>
  );
}

export function Tag({ text, onRemove }: { text: string; onRemove(): void }) {
  return (
    <Badge className="max-w-full pr-0.5 font-mono font-normal text-fg">
      <span className="truncate">{text}</span>
      <button
        type="button"
        aria-label={`Remove ${text}`}
        onClick={onRemove}
        className="rounded p-0.5 text-faint hover:text-fg"
      >
        <X className="size-3" />
      </button>
    </Badge>
  );
}
