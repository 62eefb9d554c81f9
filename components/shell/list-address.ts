"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

/** By a list's path, the query that it was last shown with in this tab. */
const useQueries = create<Record<string, string>>()(
  persist(() => ({}), { name: "runnel.lists", storage: createJSONStorage(() => sessionStorage) }),
);

export function RememberLists() {
  const path = usePathname();
  const query = useSearchParams();
  useEffect(() => {
    if (path === "/" || (path.endsWith("/runs") && !query.has("run"))) useQueries.setState({ [path]: String(query) });
  }, [path, query]);
  return null;
}

/** The way back to a list of flows or runs, with the filters and the page that it was left on. */
export function useListHref(path: string): string {
  const query = useQueries((queries) => queries[path]);
  return query ? `${path}?${query}` : path;
}

/** Sets parameters of the page's address, with no new entry in the history. `null` removes one. */
export function setQuery(changes: Record<string, string | null>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes))
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  history.replaceState(null, "", url);
}
