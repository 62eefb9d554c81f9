import { useState } from "react";
import type { RunSummary } from "@/lib/sdk";

const NONE: ReadonlyMap<string, RunSummary> = new Map();

/** Some runs, or all that the filters match. It outlasts paging, and ends when `filterKey` changes. */
export function useSelection(filterKey: string, shown: RunSummary[]) {
  const empty = { filterKey, picked: NONE, isAll: false };
  const [state, setState] = useState(empty);
  if (state.filterKey !== filterKey) setState(empty);
  const { picked, isAll } = state;
  return {
    isAll,
    /** Those on this page are as they are now. */
    runs: [...picked.values()].map((run) => shown.find(({ id }) => id === run.id) ?? run),
    has: ({ id }: RunSummary) => isAll || picked.has(id),
    set(runs: RunSummary[], isOn: boolean) {
      const next = new Map(isAll ? shown.map((run) => [run.id, run]) : picked);
      for (const run of runs)
        if (isOn) next.set(run.id, run);
        else next.delete(run.id);
      setState({ filterKey, picked: next, isAll: false });
    },
    selectAll: () => setState({ ...empty, isAll: true }),
    clear: () => setState(empty),
  };
}

export type Selection = ReturnType<typeof useSelection>;
