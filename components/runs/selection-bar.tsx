import { useMutation } from "@tanstack/react-query";
import { Square, StepForward } from "lucide-react";
import { api } from "@/components/account/api";
import { Button, formatCount, toastError } from "@/components/ui";
import type { RunSummary } from "@/lib/sdk";
import { canRetry, findMatching, retryable } from "@/lib/sdk/run-batches";
import type { Batch } from "./batch-dialog";
import { listFilterOf, type Filters } from "./filters";
import type { Selection } from "./use-selection";

const isGoing = ({ finishedAt }: RunSummary) => finishedAt === null;

const STATUSES = { retry: ["failed", "cancelled"], cancel: ["queued", "running", "waiting"] };

interface SelectionBarProps {
  selection: Selection;
  filters: Filters;
  /** Other runs match too. */
  hasMore: boolean;
  onBatch(batch: Batch): void;
}

export function SelectionBar({ selection, filters, hasMore, onBatch }: SelectionBarProps) {
  const { isAll, runs } = selection;
  const { mutate, isPending, variables } = useMutation({
    async mutationFn(verb: Batch["verb"]): Promise<Batch> {
      const isWanted = verb === "retry" ? canRetry : isGoing;
      const found = isAll
        ? await findMatching(api.runs.list, listFilterOf(filters, new Date()), isWanted)
        : { runs: runs.filter(isWanted), hasMore: false };
      const chosen = verb === "retry" ? retryable(found.runs) : found.runs;
      return { verb, ids: chosen.map(({ id }) => id), hasMore: found.hasMore };
    },
    onSuccess: onBatch,
    onError: (error) => toastError("Could not find the runs", error),
  });
  if (!isAll && runs.length === 0) return null;

  const press = (verb: Batch["verb"], isWanted: (run: RunSummary) => boolean) => ({
    disabled: isAll ? !!filters.status && !STATUSES[verb].includes(filters.status) : !runs.some(isWanted),
    loading: isPending && variables === verb,
    onClick: () => mutate(verb),
  });
  return (
    <div
      role="group"
      aria-label="Selection"
      className="flex min-h-11 shrink-0 flex-wrap items-center gap-1.5 border-t py-1.5 pr-3 pl-5"
    >
      <span role="status" className="mr-1 text-xs font-medium">
        {isAll ? "All runs that match" : `${formatCount(runs.length)} selected`}
      </span>
      {!isAll && hasMore && (
        <Button size="sm" variant="ghost" onClick={selection.selectAll}>
          Select all that match
        </Button>
      )}
      <Button size="sm" variant="ghost" className="mr-auto" onClick={selection.clear}>
        Clear
      </Button>
      <Button icon={<Square />} {...press("cancel", isGoing)}>
        Cancel runs
      </Button>
      <Button variant="primary" icon={<StepForward />} {...press("retry", canRetry)}>
        Retry
      </Button>
    </div>
  );
}
