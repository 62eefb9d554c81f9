import { reachOf, type Reach } from "@/lib/engine/reach";
import type { Flow } from "@/lib/flow/schema";
import type { SavedScript } from "@/lib/host";
import type { SavedCode } from "@/lib/sdk";

export interface ReachChange extends Reach {
  change: "added" | "removed" | "kept";
}

/** A flow, with the saved scripts and tools that it runs. */
export interface Reviewed {
  flow: Flow;
  frozen: SavedCode[];
}

const reachWith = ({ flow, frozen }: Reviewed) =>
  reachOf(
    flow,
    frozen.flatMap(({ kind, id, name, content }) =>
      kind === "script" ? { ...(content as Omit<SavedScript, "name">), id, name } : [],
    ),
  );

/** What is new comes first, and what has gone last. */
export function reachChanges(before: Reviewed | undefined, after: Reviewed): ReachChange[] {
  const [old, next] = [before ? reachWith(before) : new Map<string, Reach>(), reachWith(after)];
  const pick = (from: typeof next, change: ReachChange["change"], test: (id: string) => boolean) =>
    [...from].flatMap(([id, reach]) => (test(id) ? { ...reach, change } : []));
  return [
    ...pick(next, "added", (id) => !old.has(id)),
    ...pick(next, "kept", (id) => old.has(id)),
    ...pick(old, "removed", (id) => !next.has(id)),
  ];
}
