import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import { defineAction } from "./define-action";

const pieces = z.record(z.string(), z.array(z.string()).min(1)).optional();

/** An operation of a connection's OpenAPI document, or of its app. The answer is the reply's body. */
export const apiCall = defineAction()({
  name: "api.call",
  input: z.strictObject({
    connection: z.string(),
    operation: z.string(),
    params: jsonObjectSchema.default({}),
    body: jsonSchema.optional(),
    /** The answer is `{status, headers, body}`, whatever the status. */
    fullResponse: z.boolean().optional(),
    timeoutMs: z.number().positive().optional(),
    /** See lib/openapi/escape.ts. */
    pieces: z.object({ params: pieces, body: pieces }).optional(),
  }),
  touches: ({ connection }) => [["connection", connection]],
  // Only the document knows the method. A read that is journalled does no harm.
  changes: () => true,
  deed: ({ connection, operation }) => `calls ${operation || "an operation"} on the connection "${connection}"`,
  counts: "fetchCount",
  unrecorded: ["timeoutMs", "pieces"],
});
