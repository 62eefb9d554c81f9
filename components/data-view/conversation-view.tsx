import { ChevronRight, Sparkles, Wrench } from "lucide-react";
import { useMemo, useState } from "react";
import { Badge, cn, formatCount, formatDuration } from "@/components/ui";
import { jsonToText } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";
import { conversationOf, type Line, type ToolLine } from "@/lib/steps/agent/conversation";
import { DataView } from "./data-view";

const OUTCOMES = {
  done: <Badge tone="success">Done</Badge>,
  failed: <Badge tone="danger">Failed</Badge>,
  "not run": <Badge tone="warning">Not run</Badge>,
};
const FIGURES = "shrink-0 text-2xs font-normal text-faint tabular-nums";
const TEXT = "mt-0.5 whitespace-pre-wrap wrap-anywhere";

const tokensOf = (input: number, output: number) => `${formatCount(input)} tokens in, ${formatCount(output)} out`;

function ToolCall({ name, input, outcome, result, durationMs, approvedBy }: ToolLine) {
  const [isOpen, setOpen] = useState(false);
  const title = (text: string) => <span className="pl-1.5 text-xs font-medium text-muted">{text}</span>;
  return (
    <li className="overflow-hidden rounded-lg border">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex h-8 w-full items-center gap-2 px-2 text-left text-xs focus-inset hover:bg-sunken"
      >
        <ChevronRight className={cn("shrink-0 text-faint transition-transform", isOpen && "rotate-90")} />
        <Wrench className="shrink-0 text-faint" />
        <span className="truncate font-mono font-medium">{name}</span>
        <span className="min-w-0 flex-1 truncate font-mono text-muted">{jsonToText(input).slice(0, 200)}</span>
        {OUTCOMES[outcome]}
        {durationMs !== undefined && <span className={FIGURES}>{formatDuration(durationMs)}</span>}
      </button>
      {approvedBy && <p className="px-2 pb-1.5 text-2xs text-faint">Approved by {approvedBy}</p>}
      {outcome !== "done" && result !== undefined && (
        <p className="line-clamp-3 px-2 pb-1.5 text-xs wrap-anywhere text-muted">{jsonToText(result)}</p>
      )}
      {isOpen && (
        <div className="grid border-t @xl:grid-cols-2">
          <DataView label="Arguments" title={title("Arguments")} value={input} className="h-36 @xl:h-44 @xl:border-r" />
          {result !== undefined && (
            <DataView label="Result" title={title("Result")} value={result} className="h-44 @max-xl:border-t" />
          )}
        </div>
      )}
    </li>
  );
}

function Said({ line }: { line: Line }) {
  if (line.from === "tool") return <ToolCall {...line} />;
  if (line.from === "model")
    return (
      <li className="px-1">
        <p className="flex items-center gap-1.5 text-xs font-medium">
          <Sparkles className="text-accent" /> Model
          <span className={cn(FIGURES, "ml-auto")}>
            {tokensOf(line.inputTokens, line.outputTokens)}
            {line.durationMs !== undefined && ` · ${formatDuration(line.durationMs)}`}
          </span>
        </p>
        {line.text && <p className={TEXT}>{line.text}</p>}
      </li>
    );
  return (
    <li className="rounded-lg bg-sunken px-2.5 py-2">
      <p className="text-xs font-medium text-muted first-letter:uppercase">{line.from}</p>
      <p className={cn(TEXT, line.from === "failure" ? "text-danger" : line.from !== "prompt" && "text-muted")}>
        {line.text}
      </p>
    </li>
  );
}

export function ConversationView({ calls }: { calls: readonly Call[] }) {
  const lines = useMemo(() => conversationOf(calls), [calls]);
  const turns = lines.filter((line) => line.from === "model");
  const total = (name: "inputTokens" | "outputTokens") => turns.reduce((sum, turn) => sum + turn[name], 0);
  return (
    <div className="flex flex-col gap-2.5 p-3 pt-1">
      <ol aria-label="Conversation" className="flex flex-col gap-2.5">
        {lines.map((line, at) => (
          <Said key={at} line={line} />
        ))}
      </ol>
      {turns.length > 1 && (
        <p className={cn(FIGURES, "border-t px-1 pt-2 text-right")}>
          {turns.length} turns · {tokensOf(total("inputTokens"), total("outputTokens"))}
        </p>
      )}
    </div>
  );
}
