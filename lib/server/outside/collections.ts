import pLimit from "p-limit";
import { z } from "zod";
import { ANY } from "@/lib/actions/targets";
import { valueAt, type Json } from "@/lib/flow/json";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import type { Grants } from "@/lib/script/job";
import { MAX_LISTED_RECORDS, upsertSchema } from "@/lib/sdk/collections";
import type { OpenCollection } from "../project/collections/records";
import { method, type Capability, type Method } from "./capability";

const DEFAULT_LIMIT = 100;
/** One script's calls wait here, and not in the line for the database that every run shares. */
const CALLS_AT_ONCE = 4;

const id = z.string("Expected a record's id, as text");
const recordList = z.array(z.unknown(), "Expected a list of records. Put a single one in [ ]").pipe(upsertSchema);
const pageSchema = z.strictObject({
  limit: z.int().min(1).optional(),
  offset: z.int().min(0).default(0),
  sort: z.string().optional(),
});

/** The name of the collection that a call is for. Throws unless the step may use it. */
export function grantedCollection({ collections }: Grants, args: Json): string {
  const name = valueAt(args, ["name"]);
  if (typeof name !== "string") throw new Error("The first argument must be a collection's name.");
  if (collections.includes(ANY) || collections.includes(name)) return name;
  throw new Error(`This step may not use the collection "${name.slice(0, 200)}". Add it to the step's Collections.`);
}

export const collectionCapability =
  (open: (name: string) => Promise<OpenCollection>, maxBytes: number): Capability =>
  ({ grants, counts, warn, signal }) => {
    const inTurn = pLimit(CALLS_AT_ONCE);

    const call =
      <Args>(
        schema: z.ZodType<Args>,
        use: (collection: OpenCollection, args: Args, name: string) => Promise<Json>,
      ): Method =>
      (args) => {
        counts.dbQueryCount++;
        const name = grantedCollection(grants, args);
        return method(schema, (parsed) =>
          inTurn(async () => {
            signal.throwIfAborted();
            return use(await open(name), parsed, name);
          }),
        )(args);
      };

    return {
      "collections.get": call(z.object({ id }), (collection, args) => collection.get(args.id)),
      "collections.list": call(
        z.object({ filter: jsonSchema.optional(), page: pageSchema.prefault({}) }),
        async (collection, { filter, page }, name) => {
          const limit = Math.min(page.limit ?? DEFAULT_LIMIT, MAX_LISTED_RECORDS);
          const { data, nextCursor } = await collection.list(filter, { ...page, limit, maxBytes });
          if (nextCursor !== null && limit !== page.limit)
            warn(`collections.list gave only the first ${limit} records of "${name}". Page with limit and offset.`);
          return data;
        },
      ),
      "collections.create": call(z.object({ data: jsonObjectSchema }), (collection, { data }) =>
        collection.create(data),
      ),
      "collections.update": call(z.object({ id, changes: jsonObjectSchema }), (collection, args) =>
        collection.update(args.id, args.changes),
      ),
      "collections.delete": call(z.object({ id }), (collection, args) => collection.delete(args.id)),
      "collections.upsert": call(z.object({ records: recordList }), (collection, { records }) =>
        collection.upsert(records),
      ),
    };
  };
