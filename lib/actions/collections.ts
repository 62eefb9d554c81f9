import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import { defineAction } from "./define-action";

export const MAX_UPSERTED_RECORDS = 100_000;

const named = z.object({ name: z.string("The first argument must be a collection's name") });
const id = z.string("Expected a record's id, as text");

const onCollection = <Input extends { name: string }>(verb: string, kind: "read" | "write", input: z.ZodType<Input>) =>
  defineAction()({
    name: `collections.${verb}`,
    input,
    touches: ({ name }) => [["collection", name]],
    changes: () => kind === "write",
    deed: ({ name }) => `calls collections.${verb} on "${name}"`,
    counts: "dbQueryCount",
  });

const page = z.strictObject({
  limit: z.int().min(1).optional(),
  offset: z.int().min(0).default(0),
  sort: z.string().optional(),
});
const condition = z.strictObject({ if: jsonObjectSchema }, "Expected {if: FILTER}");
const records = z
  .array(jsonObjectSchema, "Expected a list of records. Put a single one in [ ]")
  .max(MAX_UPSERTED_RECORDS, `Expected at most ${MAX_UPSERTED_RECORDS} records`);

export const collections = {
  get: onCollection("get", "read", named.extend({ id })),
  list: onCollection("list", "read", named.extend({ filter: jsonSchema.optional(), page: page.prefault({}) })),
  create: onCollection("create", "write", named.extend({ data: jsonObjectSchema })),
  update: onCollection(
    "update",
    "write",
    named.extend({ id, changes: jsonObjectSchema, options: condition.optional() }),
  ),
  delete: onCollection("delete", "write", named.extend({ id })),
  upsert: onCollection("upsert", "write", named.extend({ records })),
};
