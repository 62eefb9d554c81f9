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

/** What a tool may touch counts for the steps that may call it. */
function reachWith({ flow, frozen }: Reviewed): Map<string, Reach> {
  const scripts = frozen.flatMap(({ kind, id, name, content }) =>
    kind === "script" ? { ...(content as Omit<SavedScript, "name">), id, name } : [],
  );
  const own = reachOf(flow, scripts);
  const all = new Map(own);
  for (const { kind, name, steps } of own.values()) {
    const tools = new Set(kind === "tool" ? [name] : []);
    // The loop also meets what is added during it.
    for (const tool of tools) {
      const called = frozen.find((one) => one.kind === "tool" && one.name === tool)?.content;
      for (const [id, reach] of called ? reachOf(called as Flow, scripts) : []) {
        all.set(id, { ...reach, steps: [...new Set([...(all.get(id)?.steps ?? []), ...steps])] });
        if (reach.kind === "tool") tools.add(reach.name);
      }
    }
  }
  return all;
}

/** By id. A flow that is not published has no `live`. */
export type CalledFlows = ReadonlyMap<string, { name: string; live?: Reviewed }>;

export const calledIds = (caller: Reviewed): string[] =>
  [...reachWith(caller).values()].flatMap(({ kind, name }) => (kind === "flow" ? name : []));

/** So does what a called flow may touch. */
function reachThrough(caller: Reviewed, called?: CalledFlows): Map<string, Reach> {
  const own = reachWith(caller);
  const all = new Map(own);
  for (const { kind, name, steps } of own.values()) {
    const ids = new Set(kind === "flow" ? [name] : []);
    for (const flowId of ids) {
      const live = called?.get(flowId)?.live;
      for (const [id, reach] of live ? reachWith(live) : []) {
        all.set(id, { ...reach, steps: [...new Set([...(all.get(id)?.steps ?? []), ...steps])] });
        if (reach.kind === "flow") ids.add(reach.name);
      }
    }
  }
  return all;
}

/** What is new comes first, and what has gone last. */
export function reachChanges(before: Reviewed | undefined, after: Reviewed, called?: CalledFlows): ReachChange[] {
  const [old, next] = [before ? reachThrough(before, called) : new Map<string, Reach>(), reachThrough(after, called)];
  const pick = (from: typeof next, change: ReachChange["change"], test: (id: string) => boolean) =>
    [...from].flatMap(([id, reach]) => (test(id) ? { ...reach, change } : []));
  return [
    ...pick(next, "added", (id) => !old.has(id)),
    ...pick(next, "kept", (id) => old.has(id)),
    ...pick(old, "removed", (id) => !next.has(id)),
  ];
}
