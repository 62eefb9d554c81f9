import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "@/components/account/api";
import { fetchOutputs, stepsToFetch, withOutputs } from "@/lib/editor/runs/large-outputs";
import { visibleSteps } from "@/lib/flow/graph";
import type { RunDetail } from "@/lib/sdk";
import { stepRecord, type ShownRun } from "@/lib/editor/runs/shown-run";

/** Large values are neither compared nor kept for long. */
const LARGE = { staleTime: Infinity, gcTime: 30_000, structuralSharing: false };

/** The records with the step's own large output fetched, and with `withInput` those of the steps that it saw too. */
export function useOutputs(run: RunDetail, brief: ShownRun, key: string, withInput: boolean) {
  const needed = [key, ...(withInput ? visibleSteps(run.flow, key).map((step) => step.key) : [])];
  const keys = stepsToFetch(needed.map((one) => stepRecord(brief.steps, one)));
  const { data, error, refetch } = useQuery({
    queryKey: ["run-outputs", run.id, keys],
    queryFn: ({ client }) =>
      fetchOutputs(keys, (one) =>
        client.fetchQuery({
          queryKey: ["run-step", run.id, one],
          queryFn: ({ signal }) => api.runs.step(run.id, one, { signal }),
          ...LARGE,
        }),
      ),
    enabled: keys.length > 0,
    ...LARGE,
  });
  const shown = useMemo(
    () => (data ? { ...brief, steps: withOutputs(brief.steps, data), nested: withOutputs(brief.nested, data) } : brief),
    [brief, data],
  );
  return { shown, isLoaded: keys.length === 0 || data !== undefined, error, refetch };
}
