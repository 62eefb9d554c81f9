import { ANY } from "@/lib/actions/targets";
import { reachOf } from "@/lib/engine/reach";
import type { Flow } from "@/lib/flow/schema";
import type { Entry, Library } from "./library";
import { NOUNS, type ResourceKind } from "../../db/resource";

/** A resource that a flow names. */
export interface Need {
  kind: ResourceKind;
  handle: string;
  /** The flow's own steps that lead to it. With none, the flow itself lists it. */
  steps: string[];
  /** The tool that names it, when the flow does not. */
  via?: string;
  /** For a saved script or a tool that exists. */
  entry?: Entry;
}

const isResourceKind = (kind: string): kind is ResourceKind => Object.hasOwn(NOUNS, kind);

/** With what its saved scripts list. */
async function ownNeedsOf(flow: Flow, library: Library): Promise<Need[]> {
  const ids = [...reachOf(flow).values()].flatMap(({ kind, name }) => (kind === "script" ? name : []));
  const scripts = (await Promise.all(ids.map((id) => library.script(id)))).flatMap((entry) =>
    entry ? { id: entry.handle, name: entry.name, ...entry.content } : [],
  );
  const reached = [...reachOf(flow, scripts).values()].flatMap(({ kind, name, steps }) =>
    isResourceKind(kind) && name !== ANY ? { kind, handle: name, steps } : [],
  );
  return [...reached, ...(flow.connections ?? []).map((handle): Need => ({ kind: "connection", handle, steps: [] }))];
}

/** All that a flow names, and all that its tools name in turn, each once. */
export async function needsOf(flow: Flow, library: Library): Promise<Need[]> {
  const needs = new Map<string, Need>();
  function add(need: Need): void {
    const key = `${need.kind} ${need.handle}`;
    if (!needs.has(key)) needs.set(key, need);
  }
  (await ownNeedsOf(flow, library)).forEach(add);
  // The loop also meets what is added during it.
  for (const need of needs.values()) {
    if (need.kind === "script") need.entry = await library.script(need.handle);
    if (need.kind !== "tool") continue;
    const tool = (need.entry = await library.tool(need.handle));
    for (const inner of tool?.content ? await ownNeedsOf(tool.content, library) : [])
      add({ ...inner, steps: need.steps, via: need.handle });
  }
  return [...needs.values()];
}
