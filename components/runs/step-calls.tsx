import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { CallsView } from "@/components/data-view";
import { EmptyState, LoadingState } from "@/components/ui";
import type { RunDetail } from "@/lib/sdk";

/** `passes` is the pass of each loop around the step. */
export function StepCalls({ run, stepKey, passes }: { run: RunDetail; stepKey: string; passes: readonly number[] }) {
  // A run that waits has stored what it did so far, which whoever approves it needs to see.
  const isStored = run.finishedAt !== null || run.status === "waiting";
  const { data, error, isLoading } = useQuery({
    queryKey: ["run-calls", run.id, stepKey, run.finishedAt],
    queryFn: () => api.runs.calls(run.id, { step: stepKey }),
    enabled: isStored && !run.withheld,
    staleTime: run.finishedAt ? Infinity : 0,
  });
  const fault = run.withheld ?? error?.message;
  if (fault) return <EmptyState title="The calls cannot be shown" description={fault} />;
  if (isLoading) return <LoadingState label="Loading the calls" />;
  // A test has one pass at most, whatever its number.
  const place = data?.find((one) => run.mode !== "flow" || one.passes.join() === passes.join());
  return (
    <CallsView
      key={[stepKey, ...passes].join()}
      calls={place?.calls}
      empty={isStored ? "The run recorded none for this step." : "They show when the run ends."}
    />
  );
}
