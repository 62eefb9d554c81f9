import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api } from "@/components/account/api";

export const versionsQuery = (flowId: string) =>
  infiniteQueryOptions({
    queryKey: ["flows", "versions", flowId],
    queryFn: ({ pageParam, signal }) => api.flows.versions(flowId, { cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
  });

/** A version never changes, but what has become of its saved scripts and tools does. */
export const versionQuery = (flowId: string, version: number) =>
  queryOptions({
    queryKey: ["flows", "version", flowId, version],
    queryFn: ({ signal }) => api.flows.version(flowId, version, { signal }),
  });
