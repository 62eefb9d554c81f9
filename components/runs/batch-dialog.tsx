import { useMutation, useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import { useEffect, useRef, useState } from "react";
import { api } from "@/components/account/api";
import { Button, Dialog, formatCount, Notice, plural, Segmented } from "@/components/ui";
import type { BatchProgress } from "@/lib/sdk";
import { runHref } from "./links";

export interface Batch {
  verb: "retry" | "cancel";
  ids: string[];
  /** More runs match than one batch takes. */
  hasMore: boolean;
}

const WORDS = {
  retry: {
    ask: "Retry",
    done: "Retried",
    effect: "Each goes on from the step that failed. Finished steps and requests are not repeated.",
    none: "None of these runs has failed without recovering.",
  },
  cancel: {
    ask: "Cancel",
    done: "Cancelled",
    effect: "What they have done stays done, and a cancelled run can be retried.",
    none: "All of these runs have ended.",
  },
};

const VERSIONS = [
  { value: "same", label: "The version that failed" },
  { value: "live", label: "The live version" },
] as const;

const REFUSALS_SHOWN = 5;

/** Asks, and then shows how far the batch has come. Closing it stops the batch. */
export function BatchDialog({
  batch,
  tabOf,
  onClose,
}: {
  batch: Batch;
  tabOf?: string;
  onClose(hasRun: boolean): void;
}) {
  const { verb, ids, hasMore } = batch;
  const words = WORDS[verb];
  const client = useQueryClient();
  const [version, setVersion] = useState<"same" | "live">("same");
  const [{ done, refused }, onProgress] = useState<BatchProgress>({ total: ids.length, done: 0, refused: [] });
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);
  const { mutate, isIdle, isPending, error } = useMutation({
    mutationFn() {
      const options = { signal: (stopper.current = new AbortController()).signal, onProgress };
      return verb === "retry" ? api.runs.retryEach(ids, { version, ...options }) : api.runs.cancelEach(ids, options);
    },
    onSettled: () => void client.invalidateQueries({ queryKey: ["runs"] }),
  });
  const close = () => onClose(!isIdle);
  const runs = plural(ids.length, "run");
  const isAsking = isIdle && ids.length > 0;

  return (
    <Dialog
      open
      size="sm"
      onOpenChange={close}
      title={ids.length === 0 ? `Nothing to ${verb}` : `${words.ask} ${runs}${isIdle ? "?" : ""}`}
      description={ids.length === 0 ? words.none : words.effect}
      footer={
        <>
          <Button onClick={isPending ? () => stopper.current?.abort() : close}>
            {isPending ? "Stop" : isAsking ? "Back" : "Done"}
          </Button>
          {isAsking && (
            <Button variant={verb === "retry" ? "primary" : "danger"} onClick={() => mutate()}>
              {words.ask} {runs}
            </Button>
          )}
        </>
      }
    >
      <div className="flex flex-col gap-3 text-xs">
        {hasMore && <Notice tone="warning">These are the newest that match. Do this again for the rest.</Notice>}
        {isAsking && verb === "retry" && (
          <Segmented label="Version" options={VERSIONS} value={version} onChange={setVersion} />
        )}
        {!isIdle && (
          <>
            <div className="h-1.5 overflow-hidden rounded-full bg-active">
              <div className="h-full bg-accent" style={{ width: `${(100 * (done + refused.length)) / ids.length}%` }} />
            </div>
            <p role="status" className="text-muted tabular-nums">
              {words.done} {formatCount(done)} of {runs}.
              {refused.length > 0 && ` ${formatCount(refused.length)} refused:`}
            </p>
          </>
        )}
        {refused.slice(0, REFUSALS_SHOWN).map(({ id, message }) => (
          <Link key={id} href={runHref(id, tabOf)} className="rounded text-danger hover:underline">
            {message}
          </Link>
        ))}
        {error && <Notice tone="danger">The batch stopped. {error.message}</Notice>}
      </div>
    </Dialog>
  );
}
