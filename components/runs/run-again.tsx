import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, RotateCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { api, flowQuery } from "@/components/account/api";
import { Button, Menu, MenuItem, toastError } from "@/components/ui";
import type { RunAgain as Choice, RunDetail } from "@/lib/sdk";
import { runHref } from "./links";

export function RunAgain({ run, tabOf }: { run: RunDetail; tabOf?: string }) {
  const router = useRouter();
  const canGoLive = !!run.flowId && run.mode === "flow";
  const live = useQuery({ ...flowQuery(run.flowId ?? ""), enabled: canGoLive }).data?.published;
  const { mutate, isPending } = useMutation({
    mutationFn: (choice: Choice["with"]) => api.runs.again(run.id, { with: choice, wait: false }),
    onSuccess: ({ id }) => router.push(runHref(id, tabOf)),
    onError: (error) => toastError("Could not start the run", error),
  });
  const asItWas =
    run.version === null
      ? "The same steps on the same input, with today's saved scripts and tools."
      : `Version ${run.version} with its own scripts and tools, on the same input.`;
  return (
    <Menu
      trigger={
        <Button icon={<RotateCw />} loading={isPending}>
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
  );
}
