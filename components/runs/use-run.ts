import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { api, runQuery } from "@/components/account/api";
import { findStep } from "@/lib/flow/graph";
import type { RunDetail, RunEvent, RunSteps } from "@/lib/sdk";
import { showPasses, type Passes, type ShownRun } from "@/lib/editor/runs/shown-run";

const RECONNECT_MS = 2000;

type StepEvent = Extract<RunEvent, { key: string }>;

/** The latest event of each step, for as long as the run is going. */
function useStepEvents({ id, finishedAt }: RunDetail): ReadonlyMap<string, StepEvent> {
  const client = useQueryClient();
  const [events, setEvents] = useState(new Map<string, StepEvent>());
  useEffect(() => {
    if (finishedAt) return;
    const leaving = new AbortController();
    let retry: ReturnType<typeof setTimeout> | undefined;
    async function follow() {
      try {
        for await (const event of api.runs.events(id, { signal: leaving.signal, brief: true }))
          if ("key" in event) setEvents((before) => new Map(before).set(event.key, event));
      } catch {
        // The refetch below reports what went wrong.
        if (leaving.signal.aborted) return;
      }
      retry = setTimeout(follow, RECONNECT_MS);
      void client.invalidateQueries({ queryKey: runQuery(id).queryKey });
    }
    void follow();
    return () => {
      leaving.abort();
      clearTimeout(retry);
    };
  }, [client, id, finishedAt]);
  return events;
}

const isAtRest = ({ finishedAt, status }: RunDetail) => finishedAt !== null || status === "waiting";

function liveView(run: RunDetail, events: ReadonlyMap<string, StepEvent>) {
  const steps: RunSteps = { ...run.steps };
  const running = new Set<string>();
  const progress = new Map<string, string>();
  const passes = new Map<string, number>();
  for (const event of isAtRest(run) ? [] : events.values()) {
    if (event.type === "step-finished") steps[event.key] = event.record;
    else running.add(event.key);
    if (event.type === "step-started" && event.progress) progress.set(event.key, event.progress);
    const loop = event.passes.length > 0 && findStep(run.flow, event.key)?.loops.at(-1);
    if (loop) passes.set(loop.key, Math.max(passes.get(loop.key) ?? 0, event.passes.at(-1) ?? 0));
  }
  return { shown: { nested: steps, steps, passes } satisfies ShownRun, running, progress };
}

/** The records to draw: live while the run is going, and afterwards through the picked passes. */
export function useShownRun(run: RunDetail, picked: Passes) {
  const events = useStepEvents(run);
  const live = useMemo(() => liveView(run, events), [run, events]);
  const hasPasses = isAtRest(run) && Object.values(run.steps).some(({ passCount }) => passCount);
  // A suspended run's passes hold only until it has woken again.
  const stage = run.finishedAt ?? run.waits;
  const { data, error, refetch } = useQuery({
    queryKey: ["runs", "passes", run.id, stage, [...picked]],
    queryFn: ({ client }) =>
      showPasses(run, picked, (loopKey, indexes) =>
        client.fetchQuery({
          queryKey: ["runs", "pass", run.id, stage, loopKey, indexes],
          queryFn: () => api.runs.pass(run.id, loopKey, indexes),
          staleTime: Infinity,
        }),
      ),
    enabled: hasPasses,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
  return { ...live, shown: (hasPasses && data) || live.shown, passError: error, retryPasses: refetch };
}
