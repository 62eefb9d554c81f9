"use client";

import { ArrowLeftRight, ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Badge, Button, cn, EmptyState, formatCount, formatDuration, Segmented } from "@/components/ui";
import { valueAt } from "@/lib/flow/json";
import { formatBytes } from "@/lib/flow/limits";
import { MAX_RECORDED_BYTES, type Call } from "@/lib/flow/record";
import { answerOf, headlineOf, isHttp } from "@/lib/recording/read-call";
import { hasConversation } from "@/lib/steps/agent/conversation";
import { ConversationView } from "./conversation-view";
import { DataView } from "./data-view";

const PAGE = 200;
const VIEWS = [
  { value: "conversation", label: "Conversation" },
  { value: "list", label: "List" },
];

function Outcome({ call }: { call: Call }) {
  const { result, error, refused, tooLarge } = call;
  const status = isHttp(call) ? valueAt(result, ["status"]) : undefined;
  if (refused || (isHttp(call) && valueAt(result, ["refusal"]))) return <Badge tone="warning">Refused</Badge>;
  if (error !== undefined) return <Badge tone="danger">Failed</Badge>;
  if (typeof status === "number") return <Badge tone={status < 400 ? "success" : "danger"}>{status}</Badge>;
  if (result !== undefined) return <Badge tone="success">Done</Badge>;
  return <Badge>{tooLarge ? "Not kept" : "No answer"}</Badge>;
}

function whyNoAnswer({ error, tooLarge }: Call): string {
  if (error !== undefined) return typeof error === "string" ? error : error.message;
  if (tooLarge) return `From here on the run's calls were past the ${formatBytes(MAX_RECORDED_BYTES)} that it records.`;
  return "The step ended, or withdrew the call, before the answer came.";
}

function Exchange({ call }: { call: Call }) {
  const answer = useMemo(() => answerOf(call), [call]);
  const title = (text: string) => <span className="pl-1.5 text-xs font-medium text-muted">{text}</span>;
  return (
    <div className="grid border-t border-line/60 @xl:grid-cols-2">
      <DataView label="Request" title={title("Request")} value={call.args} className="h-40 @xl:h-56 @xl:border-r" />
      {answer === undefined ? (
        <p className={cn("px-3 py-2.5 text-xs wrap-anywhere", call.error ? "text-danger" : "text-muted")}>
          {whyNoAnswer(call)}
        </p>
      ) : (
        <DataView label="Answer" title={title("Answer")} value={answer} className="h-56 @max-xl:border-t" />
      )}
    </div>
  );
}

function Row({ call, number, startsOpen }: { call: Call; number: number; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const { verb, target } = headlineOf(call);
  return (
    <li className="border-b border-line/60">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex h-8 w-full items-center gap-2 pr-3 pl-2 text-left text-xs focus-inset hover:bg-sunken"
      >
        <ChevronRight className={cn("shrink-0 text-faint transition-transform", isOpen && "rotate-90")} />
        <span className="text-2xs text-faint tabular-nums">{number}</span>
        <span className="font-mono font-medium">{verb}</span>
        <span className="min-w-0 flex-1 truncate font-mono text-muted" title={target}>
          {target}
        </span>
        <Outcome call={call} />
        <span className="w-12 shrink-0 text-right text-2xs text-faint tabular-nums">
          {call.durationMs !== undefined && formatDuration(call.durationMs)}
        </span>
      </button>
      {isOpen && <Exchange call={call} />}
    </li>
  );
}

/** A step's calls, in order, over all its attempts. `note` says where they are from, and `empty` why there are none. */
export function CallsView({ calls = [], note, empty }: { calls?: readonly Call[]; note?: ReactNode; empty: string }) {
  const [count, setCount] = useState(PAGE);
  const [view, setView] = useState("conversation");
  if (calls.length === 0) return <EmptyState icon={<ArrowLeftRight />} title="No calls" description={empty} />;
  const isAgent = hasConversation(calls);
  const isList = !isAgent || view === "list";
  return (
    <div className="@container h-full overflow-y-auto">
      {note && <p className="border-b border-line/60 px-3 py-1.5 text-2xs text-faint">{note}</p>}
      {isAgent && (
        <Segmented size="sm" label="Show as" className="mx-3 my-2" options={VIEWS} value={view} onChange={setView} />
      )}
      {isList ? (
        <ol aria-label="Calls">
          {calls.slice(0, count).map((call, at) => (
            <Row key={at} call={call} number={at + 1} startsOpen={calls.length === 1} />
          ))}
        </ol>
      ) : (
        <ConversationView calls={calls} />
      )}
      {isList && calls.length > count && (
        <Button size="sm" variant="ghost" className="m-1.5" onClick={() => setCount(count + PAGE)}>
          Show more of the {formatCount(calls.length)}
        </Button>
      )}
    </div>
  );
}
