import { queryOptions } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import type { FlowSummary } from "@/lib/sdk";

/** By name. */
export const allFlowsQuery = queryOptions({
  queryKey: ["flows", "all"],
  async queryFn({ signal }) {
    const flows: FlowSummary[] = [];
    let cursor: string | undefined;
    do {
      const page = await api.flows.list({ limit: 1000, cursor }, { signal });
      flows.push(...page.data);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    return flows.sort((a, b) => a.name.localeCompare(b.name));
  },
});
