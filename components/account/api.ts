import { queryOptions } from "@tanstack/react-query";
import { fetchSignedIn, signedIn } from "./session";
import { createClient } from "@/lib/sdk";

/** The interface's one way to the server. */
export const api = createClient({ baseUrl: "", fetch: fetchSignedIn });

// Every key about flows opens with "flows", and every key about runs with "runs", so one invalidation reaches them all.

/** A page that waits for this also knows whose drafts are its own. */
export const infoQuery = queryOptions({
  queryKey: ["info"],
  queryFn: async () => (await Promise.all([api.info(), signedIn()]))[0],
  staleTime: Infinity,
});

export const flowQuery = (id: string) =>
  queryOptions({ queryKey: ["flows", "one", id], queryFn: ({ signal }) => api.flows.get(id, { signal }) });

/** Without the passes of its loops, or its large outputs. */
export const runQuery = (id: string) =>
  queryOptions({
    queryKey: ["runs", "one", id],
    queryFn: ({ signal }) => api.runs.get(id, { passes: false, brief: true }, { signal }),
    // An ended run changes only while it is being retried.
    staleTime: ({ state: { data } }) =>
      data?.finishedAt && (data.lastRetry?.status ?? "succeeded") === "succeeded" ? Infinity : 0,
  });
