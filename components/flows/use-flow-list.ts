import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useEffect, useLayoutEffect, useRef, type UIEvent } from "react";
import { api } from "@/components/account/api";
import { setQuery } from "@/components/shell/list-address";
import { FLOW_STATUSES, TRIGGER_TYPES } from "@/lib/sdk/flows";

/** The filters as the page's address holds them. A value that means nothing is ignored. */
const readFilters = (query: Pick<URLSearchParams, "get">) => ({
  search: query.get("search")?.trim() || undefined,
  tags: query.get("tags") || undefined,
  trigger: TRIGGER_TYPES.find((type) => type === query.get("trigger")),
  status: FLOW_STATUSES.find((status) => status === query.get("status")),
  sort: query.get("sort") === "name" ? ("name" as const) : undefined,
});
export type FlowFilters = ReturnType<typeof readFilters>;

export const setFilters = (changes: Partial<Record<keyof FlowFilters, string | null>>): void =>
  setQuery({ ...changes, pages: null });

/** How far each view of the list was scrolled. */
const scrolled = new Map<string, number>();

/** The flows that the address asks for, with as many pages as it says, and scrolled to where they were left. */
export function useFlowList() {
  const query = useSearchParams();
  const filters = readFilters(query);
  const list = useInfiniteQuery({
    queryKey: ["flows", "list", filters],
    queryFn: ({ pageParam, signal }) => api.flows.list({ ...filters, cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
    refetchInterval: 15_000,
    // Flows are made and renamed in the editor, so a list kept from before it would be wrong.
    gcTime: 0,
  });
  const { data, hasNextPage, isFetching, isError, isPlaceholderData, fetchNextPage } = list;
  const loaded = data?.pages.length ?? 0;
  const isShort = hasNextPage && loaded < Number(query.get("pages"));
  useEffect(() => {
    if (isShort && !isFetching && !isError) void fetchNextPage();
  }, [isShort, isFetching, isError, loaded, fetchNextPage]);

  const view = JSON.stringify(filters);
  const scroller = useRef<HTMLDivElement>(null);
  const isWhole = loaded > 0 && !isShort && !isPlaceholderData;
  useLayoutEffect(() => {
    if (isWhole) scroller.current?.scrollTo({ top: scrolled.get(view) ?? 0 });
  }, [isWhole, view]);

  return {
    list,
    filters,
    showMore: () => setQuery({ pages: String(loaded + 1) }),
    scrolling: {
      ref: scroller,
      onScroll: ({ currentTarget }: UIEvent) => void scrolled.set(view, currentTarget.scrollTop),
    },
  };
}
