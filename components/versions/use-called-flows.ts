import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { calledIds, type CalledFlows, type Reviewed } from "@/lib/editor/review/reach";
import { ApiError } from "@/lib/sdk";

async function readCalled(first: string[], signal: AbortSignal): Promise<CalledFlows> {
  const called = new Map<string, { name: string; live?: Reviewed }>();
  const ids = new Set(first);
  // The loop also meets what is added during it.
  for (const id of ids) {
    try {
      const { name, published } = await api.flows.get(id, { signal });
      const live = published ? await api.flows.version(id, published.version, { signal }) : undefined;
      called.set(id, { name, live });
      for (const inner of live ? calledIds(live) : []) ids.add(inner);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }
  return called;
}

/** The flows that these call, and those that they call in turn, as they are live. */
export function useCalledFlows(...callers: (Reviewed | undefined)[]) {
  const ids = callers.flatMap((caller) => (caller ? calledIds(caller) : []));
  return useQuery({
    queryKey: ["flows", "called", ids],
    queryFn: ({ signal }) => readCalled(ids, signal),
    enabled: ids.length > 0,
    gcTime: 0,
  });
}
