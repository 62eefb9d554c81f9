import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api } from "@/components/account/api";

export const versionsQuery = (flowId: string) =>
  infiniteQueryOptions({
    queryKey: ["flows", "versions", flowId],
    queryFn: ({ pageParam, signal }) => api.flows.versions(flowId, { cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
  });

/** The flow in a version. It never changes, so its key is apart from those that publishing makes stale. */
export const versionFlowQuery = (flowId: string, version: number) =>
  queryOptions({
    queryKey: ["version-flow", flowId, version],
    queryFn: async ({ signal }) => (await api.flows.version(flowId, version, { signal })).flow,
    staleTime: Infinity,
  });
