import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, RotateCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, flowQuery } from "@/components/account/api";
import { Button, Menu, MenuItem, toastError } from "@/components/ui";
import type { RunAgain as Choice, RunDetail } from "@/lib/sdk";
import { canRetry } from "@/lib/sdk/run-batches";
import { runHref } from "./links";
import { RepeatDialog, repeatedCalls, type Repeat } from "./repeat-dialog";
import { Retry, useRetry } from "./retry";

export function RunAgain({ run, tabOf }: { run: RunDetail; tabOf?: string }) {
  const router = useRouter();
  const canGoLive = !!run.flowId && run.mode === "flow";
  const live = useQuery({ ...flowQuery(run.flowId ?? ""), enabled: canGoLive }).data?.published;
  const retry = useRetry(run, tabOf);
  const [asked, setAsked] = useState<{ choice: Choice["with"]; repeats: Repeat[] }>();
  const start = useMutation({
    mutationFn: (choice: Choice["with"]) => api.runs.again(run.id, { with: choice, wait: false }),
    onSuccess: ({ id }) => router.push(runHref(id, tabOf)),
    onError: (error) => toastError("Could not start the run", error),
  });
  const { mutate, isPending } = useMutation({
    async mutationFn(choice: Choice["with"]) {
      const repeats = repeatedCalls(await api.runs.calls(run.id));
      if (repeats.length > 0) setAsked({ choice, repeats });
      else start.mutate(choice);
    },
    onError: (error) => toastError("Could not start the run", error),
  });
  const asItWas =
    run.version === null
      ? "The same steps on the same input, with today's saved scripts and tools."
      : `Version ${run.version} with its own scripts and tools, on the same input.`;
  return (
    <>
      <Retry run={run} tabOf={tabOf} liveVersion={live?.version} />
      <Menu
        trigger={
          <Button icon={<RotateCw />} loading={isPending || start.isPending || retry.isPending}>
            Run again
            <ChevronDown className="text-faint" />
          </Button>
        }
      >
        <MenuItem description={`${asItWas} Requests are sent again.`} onSelect={() => mutate("original")}>
          As it was
        </MenuItem>
        {canGoLive && (
          <MenuItem
            disabled={!live}
            description={
              live ? `Version ${live.version}, which triggers run now, on the same input.` : "Nothing is published."
            }
            onSelect={() => mutate("live")}
          >
            With the live version
          </MenuItem>
        )}
        <MenuItem
          disabled={!run.flowId}
          description="The saved draft on the same input, to try a fix. Pinned steps run too."
          onSelect={() => mutate("draft")}
        >
          With the current draft
        </MenuItem>
      </Menu>
      {asked && (
        <RepeatDialog
          repeats={asked.repeats}
          onClose={() => setAsked(undefined)}
          onRunAgain={() => start.mutate(asked.choice)}
          onRetry={canRetry(run) ? () => retry.mutate(asked.choice === "live" ? "live" : "same") : undefined}
        />
      )}
    </>
  );
}
