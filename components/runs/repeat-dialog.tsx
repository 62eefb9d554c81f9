import { Button, Dialog, formatCount, plural } from "@/components/ui";
import { SCRIPT_ACTIONS } from "@/lib/actions";
import { isJsonObject, valueAt } from "@/lib/flow/json";
import type { Call } from "@/lib/flow/record";
import { actionOf } from "@/lib/recording/player";
import { headlineOf } from "@/lib/recording/read-call";
import type { StepCalls } from "@/lib/sdk";
import { awaitAnswer } from "@/lib/steps/answer";
import { flowCall } from "@/lib/steps/flow/call";
import { takeNewItems } from "@/lib/steps/new-items/take";

const LINES_SHOWN = 12;

export interface Repeat {
  step: string;
  request: string;
  count: number;
}

/** A call that is not known to be harmless, or to have been turned down, counts. */
function hasChanged(call: Call): boolean {
  if (call.refused || Number(valueAt(call.result, ["status"])) >= 400) return false;
  const action = [...SCRIPT_ACTIONS, takeNewItems, awaitAnswer].find(({ name }) => name === actionOf(call));
  return !action || !isJsonObject(call.args) || action.changes({ method: "GET", ...call.args } as never);
}

/** What a run changed outside, and so would change again. */
export function repeatedCalls(steps: StepCalls[]): Repeat[] {
  const repeats = new Map<string, Repeat>();
  for (const { step, calls } of steps) {
    for (const { verb, target } of calls.filter(hasChanged).map(headlineOf)) {
      const request = verb === flowCall.name ? "All that its sub-flow did" : `${verb} ${target.split("?")[0]}`.trim();
      const known = repeats.get(`${step} ${request}`) ?? { step, request, count: 0 };
      repeats.set(`${step} ${request}`, { ...known, count: known.count + 1 });
    }
  }
  return [...repeats.values()];
}

interface RepeatDialogProps {
  repeats: Repeat[];
  onClose(): void;
  onRunAgain(): void;
  /** Given when the run can go on from its failure. */
  onRetry?(): void;
}

export function RepeatDialog({ repeats, onClose, onRunAgain, onRetry }: RepeatDialogProps) {
  const total = repeats.reduce((sum, { count }) => sum + count, 0);
  const closing = (act: () => void) => () => (onClose(), act());
  return (
    <Dialog
      open
      role="alertdialog"
      onOpenChange={onClose}
      title={`Repeat ${plural(total, "request")}?`}
      description={`This run has already made these changes, and running it again makes them once more.${onRetry ? " A retry goes on from the step that failed, and repeats none that finished." : ""}`}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant={onRetry ? undefined : "primary"} onClick={closing(onRunAgain)}>
            Repeat anyway
          </Button>
          {onRetry && (
            <Button variant="primary" onClick={closing(onRetry)}>
              Retry from the failed step
            </Button>
          )}
        </>
      }
    >
      <ul aria-label="Requests" className="divide-y rounded-md border text-xs">
        {repeats.slice(0, LINES_SHOWN).map(({ step, request, count }) => (
          <li key={`${step} ${request}`} className="flex h-8 items-center gap-3 px-3">
            <span className="shrink-0 font-medium">{step}</span>
            <span className="flex-1 truncate font-mono text-muted">{request}</span>
            {count > 1 && <span className="text-faint tabular-nums">{formatCount(count)} times</span>}
          </li>
        ))}
        {repeats.length > LINES_SHOWN && (
          <li className="px-3 py-2 text-faint">And {formatCount(repeats.length - LINES_SHOWN)} more</li>
        )}
      </ul>
    </Dialog>
  );
}
