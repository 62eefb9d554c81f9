import type { Caller } from "@/lib/actions/call";
import { collections } from "@/lib/actions/collections";
import type { Action } from "@/lib/actions/define-action";
import type { Json } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import { MAX_LISTED_RECORDS } from "@/lib/sdk/collections";
import type { OpenCollection } from "../project/collections/records";
import { atOnce, performer, type Performance } from "./performer";
import { RecordWatch } from "./record-watch";

/** One script's calls wait here, and not in the line for the database that every run shares. */
const lineOf = atOnce(4);
const watchOf = cached((_caller: Caller) => new RecordWatch());

const onCollection = <Input extends { name: string; options?: { if?: Json } }>(
  action: Action<Input, Json>,
  use: (collection: OpenCollection, input: Input, performance: Performance) => Promise<Json>,
) =>
  performer(action, (input, performance) =>
    lineOf(performance.caller)(async () => {
      const { world, caller, signal, notes } = performance;
      const { name, options } = input;
      signal.throwIfAborted();
      const watch = watchOf(caller);
      const witness = action.changes(input) ? watch.witness(name, notes, options?.if !== undefined) : undefined;
      const collection = await world.openCollection(name, witness);
      const perform = () => use(collection, input, performance);
      return witness ? perform() : watch.read(name, notes, perform);
    }),
  );

export const collectionPerformers = [
  onCollection(collections.get, (collection, { id }) => collection.get(id)),
  onCollection(collections.list, async (collection, { name, filter, page }, { world, caller }) => {
    const styleLimit = caller.script?.features.listLimit;
    const limit = Math.min(page.limit ?? styleLimit ?? Infinity, MAX_LISTED_RECORDS);
    const maxBytes = world.egress.limits.outputBytes;
    const { data, nextCursor } = await collection.list(filter, { ...page, limit, maxBytes });
    if (nextCursor === null || limit === page.limit) return data;
    // Only a style that documents a default limit may give a part of what was asked for.
    if (styleLimit === undefined)
      throw new Error(`More than ${limit} records of "${name}" match. Page with limit and offset.`);
    caller.warn(`collections.list gave only the first ${limit} records of "${name}". Page with limit and offset.`);
    return data;
  }),
  onCollection(collections.create, (collection, { data }) => collection.create(data)),
  onCollection(collections.update, (collection, { id, changes, options }) =>
    options?.if ? collection.updateIf(id, changes, options.if) : collection.update(id, changes),
  ),
  onCollection(collections.delete, (collection, { id }) => collection.delete(id)),
  onCollection(collections.upsert, (collection, { records }) => collection.upsert(records)),
];
