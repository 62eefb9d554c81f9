import type { RunSummary } from "@/lib/sdk";

// `tabOf` is the flow whose Runs tab is open. Links stay within that tab, so that the editor keeps its undo history.

export const runsHref = (tabOf?: string): string => (tabOf ? `/flows/${tabOf}/runs` : "/runs");

export const runHref = (runId: string, tabOf?: string): string =>
  tabOf ? `${runsHref(tabOf)}?run=${runId}` : `/runs/${runId}`;

/** Opens the editor on what a run, or one step of it, saw. `passes` is the pass of each loop around the step. */
export function editorHref({ id, flowId }: RunSummary, step?: string, passes: readonly number[] = []): string {
  const query = { ...(step && { step }), run: id, ...(passes.length > 0 && { pass: passes.join(".") }) };
  return `/flows/${flowId}?${new URLSearchParams(query)}`;
}
