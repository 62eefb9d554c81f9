import { z } from "zod";
import { jsonSchema } from "@/lib/flow/schema";
import { storeKeySchema } from "@/lib/flow/store-key";
import { defineAction } from "./define-action";

const keyed = z.object({ key: storeKeySchema });
// Python leaves out an argument that is None.
const value = jsonSchema.default(null);
const by = z.union([z.number(), z.bigint()], "Expected a number").default(1);

/** The store is the flow's own, so it needs no grant. */
const onStore = <Input extends { key: string }>(verb: string, input: z.ZodType<Input>) =>
  defineAction()({
    name: `store.${verb}`,
    input,
    touches: () => [],
    changes: () => verb !== "get",
    deed: ({ key }) => `calls store.${verb} on "${key}"`,
    counts: "dbQueryCount",
  });

export const store = {
  get: onStore("get", keyed),
  set: onStore("set", keyed.extend({ value })),
  delete: onStore("delete", keyed),
  increment: onStore("increment", keyed.extend({ by })),
  swap: onStore("swap", keyed.extend({ expected: value, value })),
};
