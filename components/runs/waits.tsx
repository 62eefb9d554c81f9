import { Hourglass } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { useHasRole } from "@/components/account/use-role";
import { Button, formatCount, RelativeTime, toastError } from "@/components/ui";
import type { WaitKind } from "@/lib/flow/waiting";
import type { RunDetail, RunWait } from "@/lib/sdk";
import { AnswerDialog, useAnswer } from "./answer-dialog";
import { runHref } from "./links";

const WORDS: Record<WaitKind, { what: string; due?: string }> = {
  wait: { what: "waits", due: "goes on" },
  retry: { what: "failed", due: "tries again" },
  callback: { what: "waits for a callback", due: "times out" },
  approval: { what: "waits for an approval", due: "times out" },
  flow: { what: "waits for its sub-flow" },
};

export const waitId = ({ step, passes, since }: RunWait): string => `${step} ${passes} ${since}`;

/** One line that says what a step waits for. */
export function WaitText({ wait: { step, passes, kind, until, question } }: { wait: RunWait }) {
  const { what, due } = WORDS[kind];
  return (
    <>
      <span className="font-mono text-fg">{step}</span>
      {passes.length > 0 && ` in pass ${passes.map((index) => formatCount(index + 1)).join(" › ")}`} {what}
      {question?.title && ` of “${question.title}”`}
      {until && (
        <>
          , and {due} <RelativeTime at={until} />
        </>
      )}
    </>
  );
}

/** What a person can do about a wait. */
export function WaitAction({ runId, wait }: { runId: string; wait: RunWait }) {
  const [isOpen, setIsOpen] = useState(false);
  const { mutate, isPending } = useAnswer(runId, wait);
  const mayAnswer = useHasRole("editor");
  const { kind, childRunId, question } = wait;
  if (childRunId)
    return (
      <Button size="sm" asChild>
        <Link href={runHref(childRunId)}>Open its run</Link>
      </Button>
    );
  if (!mayAnswer || (kind === "approval" && !question)) return null;
  if (kind === "wait" || kind === "retry") {
    const skip = () => mutate(() => ({}), { onError: (error) => toastError("Could not skip the wait", error) });
    return (
      <Button size="sm" loading={isPending} onClick={skip}>
        {kind === "wait" ? "Skip the wait" : "Try now"}
      </Button>
    );
  }
  return (
    <>
      <Button size="sm" variant="primary" onClick={() => setIsOpen(true)}>
        Answer
      </Button>
      {isOpen && <AnswerDialog runId={runId} wait={wait} onClose={() => setIsOpen(false)} />}
    </>
  );
}

export const RunWaits = ({ run: { id, waits } }: { run: RunDetail }) =>
  waits && (
    <ul aria-label="What the run waits for" className="max-h-32 shrink-0 overflow-y-auto border-b bg-warning-soft">
      {waits.map((wait) => (
        <li key={waitId(wait)} className="flex min-h-9 items-center gap-2 px-5 py-1 text-xs text-muted">
          <Hourglass className="text-warning" />
          <span className="line-clamp-2 min-w-0 flex-1">
            <WaitText wait={wait} />
          </span>
          <WaitAction runId={id} wait={wait} />
        </li>
      ))}
    </ul>
  );
