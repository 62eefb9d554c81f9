import { cn, formatCount } from "@/components/ui";
import type { Json } from "@/lib/flow/json";
import { colourOf, previewOf } from "./values";

const MAX_CHARACTERS = 50_000;

/** A value with nothing inside it. Text keeps its line breaks. */
export function TextView({ value, label }: { value: Json; label: string }) {
  const isText = typeof value === "string";
  return (
    <div role="group" aria-label={label} tabIndex={0} className="h-full overflow-auto px-3 py-1.5 text-xs focus-inset">
      <pre className={cn("leading-5 wrap-anywhere whitespace-pre-wrap", colourOf(value))}>
        {isText ? `"${value.slice(0, MAX_CHARACTERS)}"` : previewOf(value)}
      </pre>
      {isText && value.length > MAX_CHARACTERS && (
        <p className="mt-2 text-faint">
          These are the first {formatCount(MAX_CHARACTERS)} of {formatCount(value.length)} characters. Copy or download
          it to see them all.
        </p>
      )}
    </div>
  );
}
