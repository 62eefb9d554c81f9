import { z } from "zod";
import { loadFlow } from "@/lib/engine/load-flow";
import { triggerOf } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import type { Client } from "@/lib/sdk";
import type { Editor } from "../editor";
import { inputCtxOf, setInputCtx } from "../edits/fields";
import { createAutosave, type Autosave } from "./autosave";
import type { DraftFormat, DraftStorage } from "./local-drafts";

export interface FlowSaving extends Pick<Autosave<Flow>, "save" | "keepLocally" | "refresh" | "startSaving"> {
  /** Goes on with one side of a conflict, and saves the other as a new flow, which it returns. */
  resolveConflict(keep: "mine" | "theirs"): Promise<{ id: string; name: string }>;
}

/** A flow without its Input ctx when that is as in `saved`: it can be many megabytes, and it rarely changes. */
function slim(flow: Flow, saved: Flow): { flow: Flow; keepSample: boolean } {
  const sample = triggerOf(flow)?.config.sample;
  const keepSample = sample !== undefined && sample === inputCtxOf(saved);
  return { flow: keepSample ? setInputCtx(flow, undefined) : flow, keepSample };
}

const slimSchema = z.object({ flow: z.unknown(), keepSample: z.boolean() });

export const flowDrafts = (load: (value: unknown) => Flow = loadFlow): DraftFormat<Flow> => ({
  kind: "flow",
  pack: slim,
  unpack(stored, saved) {
    const { flow, keepSample } = slimSchema.parse(stored);
    return keepSample && saved ? setInputCtx(load(flow), inputCtxOf(saved)) : load(flow);
  },
});

export function createFlowSaving(
  { store, edit, takeIn, load }: Editor,
  client: Client,
  revision: number,
  storage: DraftStorage,
): FlowSaving {
  const { flowId: id } = store.getState();
  const current = () => store.getState().flow;
  const read = (signal?: AbortSignal) =>
    client.flows.get(id, { signal }).then(({ flow, revision }) => ({ value: flow, revision }));

  const { adopt, overwrite, ...saving } = createAutosave<Flow>({
    id,
    revision,
    storage,
    format: flowDrafts(load),
    store,
    current,
    takeIn,
    bringBack: (flow) => edit(() => flow),
    isSame: (mine, theirs) => jsonEqual(load(mine) as Json, theirs as Json),
    read,
    write: (flow, { value, revision }, signal) =>
      client.flows.save(id, { ...slim(flow, value), revision, echo: false }, { signal }),
  });

  return {
    ...saving,
    async resolveConflict(keep) {
      // Read again: the other side may have gone on since the conflict was found.
      const theirs = await read();
      const other = keep === "mine" ? theirs.value : current();
      const { id, name } = await client.flows.create({ ...other, name: `${other.name} (conflicting copy)` });
      await (keep === "theirs" ? adopt(theirs) : overwrite(theirs));
      return { id, name };
    },
  };
}
