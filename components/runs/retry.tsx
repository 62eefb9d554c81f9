import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ChevronDown, CircleCheck, StepForward } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { api, runQuery } from "@/components/account/api";
import { Badge, Button, Menu, MenuItem, toastError } from "@/components/ui";
import type { RunRetry, RunSummary } from "@/lib/sdk";
import { canRetry } from "@/lib/sdk/run-batches";
import { runHref } from "./links";

export function useRetry({ id }: RunSummary, tabOf?: string) {
  const [router, client] = [useRouter(), useQueryClient()];
  return useMutation({
    mutationFn: (version: RunRetry["version"]) => api.runs.retry(id, { version, wait: false, passes: false }),
    onSuccess(retry) {
      void client.invalidateQueries({ queryKey: runQuery(id).queryKey });
      router.push(runHref(retry.id, tabOf));
    },
    onError: (error) => toastError("Could not retry the run", error),
  });
}

/** It asks for a version only when another one is live. */
export function Retry({ run, tabOf, liveVersion }: { run: RunSummary; tabOf?: string; liveVersion?: number }) {
  const { mutate, isPending } = useRetry(run, tabOf);
  if (!canRetry(run)) return null;
  const look = { variant: "primary", icon: <StepForward />, loading: isPending } as const;
  if (liveVersion === undefined || liveVersion === run.version)
    return (
      <Button {...look} title="Go on from the step that failed" onClick={() => mutate("same")}>
        Retry
      </Button>
    );
  return (
    <Menu
      trigger={
        <Button {...look}>
          Retry
          <ChevronDown />
        </Button>
      }
    >
      <MenuItem description={`Version ${liveVersion}, from the step that failed.`} onSelect={() => mutate("live")}>
        On the live version
      </MenuItem>
      <MenuItem description="The same steps, from the one that failed." onSelect={() => mutate("same")}>
        On the same version
      </MenuItem>
    </Menu>
  );
}

/** Where a run stands in its line of retries. */
export function RetryBadge({ run }: { run: RunSummary }) {
  const { retryOf, lastRetry } = run;
  if (!lastRetry) return retryOf ? <Badge>Retry</Badge> : null;
  if (lastRetry.status === "succeeded")
    return (
      <Badge tone="success" icon={<CircleCheck />}>
        Recovered
      </Badge>
    );
  return canRetry(run) ? <Badge>Retried</Badge> : <Badge tone="accent">Retrying</Badge>;
}

export function RetryLinks({ run, tabOf }: { run: RunSummary; tabOf?: string }) {
  return (
    <>
      {run.lastRetry && (
        <Link href={runHref(run.lastRetry.id, tabOf)} title="Open its last retry" className="flex rounded">
          <RetryBadge run={run} />
        </Link>
      )}
      {run.retryOf && (
        <Link href={runHref(run.retryOf, tabOf)} className="rounded text-accent hover:underline">
          Continues a failed run
        </Link>
      )}
    </>
  );
}
