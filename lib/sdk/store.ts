import { z } from "zod";
import { jsonSchema } from "@/lib/flow/schema";
import { storeKeySchema } from "@/lib/flow/store-key";
import { pageQuerySchema } from "./common";

export const storedValueSchema = z.object({ key: z.string(), value: jsonSchema });
export type StoredValue = z.infer<typeof storedValueSchema>;

export const storeQuerySchema = pageQuerySchema.extend({ prefix: z.string().optional() });
export type StoreQuery = z.input<typeof storeQuerySchema>;

export const storeChangeSchema = z.strictObject({
  key: z.string().pipe(storeKeySchema as z.ZodType<string, string>),
  /** `null` deletes the key. */
  value: jsonSchema,
  /** The change is refused unless the key holds this. */
  expected: jsonSchema.optional(),
});
export type StoreChange = z.input<typeof storeChangeSchema>;
