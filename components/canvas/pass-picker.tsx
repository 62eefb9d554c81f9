import { ChevronLeft, ChevronRight, CircleX } from "lucide-react";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { formatCount, IconButton, plural } from "@/components/ui";

/** Which of a loop's passes its steps show. People count passes from 1. */
export function PassPicker({ loopKey }: { loopKey: string }) {
  const editor = useEditor();
  const running = useEditorState((state) => state.running.has(loopKey));
  const record = useEditorState((state) => state.results.get(loopKey)?.record);
  const shown = useEditorState((state) => state.shownPasses.get(loopKey) ?? 0);
  if (running) return <span className="text-2xs text-muted tabular-nums">Pass {formatCount(shown + 1)}</span>;
  const { passCount: count = 0, failedPasses = [] } = record ?? {};
  if (count === 0) return null;
  const show = (index: number) => void editor.showPass(loopKey, Math.max(0, Math.min(count - 1, index)));
  const nextFailed = failedPasses.find((index) => index > shown) ?? failedPasses[0];
  return (
    <div
      role="group"
      aria-label={`Passes of ${loopKey}`}
      className="nodrag flex shrink-0 cursor-default items-center text-2xs text-muted tabular-nums"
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
