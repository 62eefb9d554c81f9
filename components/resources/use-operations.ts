import { queryOptions, skipToken, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "@/components/account/api";
import { apiOfApp, findApp, type App } from "@/lib/apps";
import { namedOperations, type ApiTypes } from "@/lib/editor/completion/operation-types";
import type { Connection, HttpConnection, Operation, OperationSummary } from "@/lib/sdk";
import { useResources } from "./kinds";

/** Where operations come from: a connection, or an app that has none yet. */
export type ApiSource = HttpConnection | App;

export const hasOperations = (connection: Connection): connection is HttpConnection =>
  connection.type === "mcp" || (connection.type === "http" && (connection.app ?? connection.openapi) !== undefined);

export function sourceOf(
  connections: Connection[] | undefined,
  config: { connection?: unknown; app?: unknown },
): ApiSource | undefined {
  return (
    connections?.filter(hasOperations).find(({ name }) => name === config.connection) ?? findApp(String(config.app))
  );
}

// A revision's operations never change.
const keyOf = (source?: ApiSource) => ["operations", source?.id, source && "revision" in source ? source.revision : 0];
const SETTLED = { staleTime: Infinity, structuralSharing: false, retry: false };

export const operationsQuery = (source?: ApiSource) =>
  queryOptions({
    ...SETTLED,
    queryKey: keyOf(source),
    queryFn: source
      ? async (): Promise<OperationSummary[]> =>
          "revision" in source
            ? (await api.connections.operations(source.id)).data
            : (await apiOfApp(source)).operations
      : skipToken,
  });

export const operationQuery = (source: ApiSource | undefined, id: string) =>
  queryOptions({
    ...SETTLED,
    queryKey: [...keyOf(source), id],
    queryFn:
      source && id
        ? async (): Promise<Operation | null> =>
            "revision" in source
              ? api.connections.operation(source.id, id)
              : ((await apiOfApp(source)).operations.find((one) => one.id === id) ?? null)
        : skipToken,
  });

/** The list stays the same array for as long as its items do. */
export const dataOf = <Data>(results: { data?: Data | null }[]) => results.map(({ data }) => data ?? undefined);

/** By connection, what the code editor needs to type `call`. */
export function useApiTypes(granted: readonly string[], code: string): Record<string, ApiTypes> {
  const { items } = useResources("connections");
  const sources = useMemo(
    () => items?.filter(hasOperations).filter(({ name }) => granted.includes(name)) ?? [],
    [items, granted],
  );
  const lists = useQueries({ queries: sources.map(operationsQuery), combine: dataOf<OperationSummary[]> });
  const wanted = JSON.stringify(lists.flatMap((list = [], at) => namedOperations(code, list).map((id) => [at, id])));
  const places = useMemo(() => JSON.parse(wanted) as [at: number, id: string][], [wanted]);
  const named = useQueries({
    queries: places.map(([at, id]) => operationQuery(sources[at], id)),
    combine: dataOf<Operation>,
  });
  return useMemo(
    () =>
      Object.fromEntries(
        sources.map(({ name }, at) => [
          name,
          {
            operations: lists[at] ?? [],
            named: named.flatMap((one, place) => (one && places[place]?.[0] === at ? one : [])),
          },
        ]),
      ),
    [sources, lists, places, named],
  );
}
