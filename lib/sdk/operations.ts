import { z } from "zod";
import type { Operation, OperationSummary } from "@/lib/openapi/operation";

export type { Operation, OperationSummary };

/** The document itself, its text as JSON or YAML, or its address. */
export const documentSchema = z.union(
  [z.string(), z.record(z.string(), z.unknown())],
  "Expected an OpenAPI document, its text or its address",
);

export const documentInfoSchema = z.object({
  title: z.string(),
  version: z.string(),
  operations: z.int(),
  /** How many of its references lead to another file, or nowhere. */
  unfollowed: z.int(),
  /** Where it was read from. An address with a query may hold a key, and is not kept. */
  url: z.string().optional(),
});
export type DocumentInfo = z.infer<typeof documentInfoSchema>;

const summary = z.object({
  id: z.string(),
  method: z.string(),
  path: z.string(),
  summary: z.string(),
  tags: z.array(z.string()).optional(),
  deprecated: z.boolean().optional(),
});
export const operationSummarySchema: z.ZodType<OperationSummary> = summary;

const jsonSchema = z.looseObject({});
export const operationSchema = summary.loose().extend({
  description: z.string().optional(),
  parameters: z.array(z.looseObject({ key: z.string(), in: z.string(), required: z.boolean(), schema: jsonSchema })),
  body: z.looseObject({ mediaType: z.string(), required: z.boolean(), schema: jsonSchema }).optional(),
  reply: jsonSchema,
}) as unknown as z.ZodType<Operation>;
