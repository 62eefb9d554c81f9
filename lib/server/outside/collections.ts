import { collections } from "@/lib/actions/collections";
import type { Action } from "@/lib/actions/define-action";
import type { Json } from "@/lib/flow/json";
import { MAX_LISTED_RECORDS } from "@/lib/sdk/collections";
import type { OpenCollection } from "../project/collections/records";
import { atOnce, performer, type Performance } from "./performer";

/** One script's calls wait here, and not in the line for the database that every run shares. */
const lineOf = atOnce(4);

const onCollection = <Input extends { name: string }>(
  action: Action<Input, Json>,
  use: (collection: OpenCollection, input: Input, performance: Performance) => Promise<Json>,
) =>
  performer(action, (input, performance) =>
    lineOf(performance.caller)(async () => {
      performance.signal.throwIfAborted();
      return use(await performance.world.openCollection(input.name), input, performance);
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
  onCollection(collections.update, (collection, { id, changes }) => collection.update(id, changes)),
  onCollection(collections.delete, (collection, { id }) => collection.delete(id)),
  onCollection(collections.upsert, (collection, { records }) => collection.upsert(records)),
];
