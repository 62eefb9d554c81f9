import { reachOf, type Reach } from "@/lib/engine/reach";
import type { Flow } from "@/lib/flow/schema";
import type { Surroundings } from "@/lib/steps/define-step";

export interface ReachChange extends Reach {
  change: "added" | "removed" | "kept";
}

/** What is new comes first, and what has gone last. */
export function reachChanges(before: Flow | undefined, after: Flow, scripts?: Surroundings["scripts"]): ReachChange[] {
  const [old, next] = [before ? reachOf(before, scripts) : new Map<string, Reach>(), reachOf(after, scripts)];
  const pick = (from: typeof next, change: ReachChange["change"], test: (id: string) => boolean) =>
    [...from].flatMap(([id, reach]) => (test(id) ? { ...reach, change } : []));
  return [
    ...pick(next, "added", (id) => !old.has(id)),
    ...pick(next, "kept", (id) => old.has(id)),
    ...pick(old, "removed", (id) => !next.has(id)),
  ];
}
