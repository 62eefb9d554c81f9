import { z } from "zod";
import { schemaFault } from "@/lib/flow/json-schema";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { descriptionSchema, resourceNameSchema, storedSchema } from "./resources";

export const TOOL_TYPES = ["script", "http", "flow"] as const;

/** Of a tool that states none. It takes any object. */
export const NO_PARAMETERS = { type: "object", properties: {} };

const withAction = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.discriminatedUnion("type", [
    z.strictObject({ ...shape, type: z.literal("script"), scriptId: z.string() }),
    // The config of an `http` step. Its templates read the tool's argument as `input`.
    z.strictObject({ ...shape, type: z.literal("http"), config: jsonObjectSchema }),
    z.strictObject({ ...shape, type: z.literal("flow"), flowId: z.string() }),
  ]);

/** What a tool does when it is called. */
export const toolActionSchema = withAction({});
export type ToolAction = z.infer<typeof toolActionSchema>;

/** A JSON Schema of the argument, which models and MCP clients are shown, and each call is checked against. */
const parametersSchema = jsonObjectSchema.superRefine((schema, context) => {
  const message = schemaFault(schema) ?? (schema.type !== "object" && 'Parameters must have "type": "object".');
  if (message) context.addIssue({ code: "custom", message });
});

export const newToolSchema = withAction({
  name: resourceNameSchema,
  description: descriptionSchema.default(""),
  parameters: parametersSchema.optional(),
  /** Whether /mcp serves it. */
  exposed: z.boolean().optional(),
});
export type NewTool = z.input<typeof newToolSchema>;

export const toolChangesSchema = z
  .strictObject({
    description: descriptionSchema,
    parameters: parametersSchema.nullable(),
    exposed: z.boolean(),
    type: z.enum(TOOL_TYPES),
    scriptId: z.string(),
    config: jsonObjectSchema,
    flowId: z.string(),
  })
  .partial();
export type ToolChanges = z.input<typeof toolChangesSchema>;

export const toolSchema = withAction({
  ...storedSchema.shape,
  name: z.string(),
  description: z.string(),
  parameters: jsonObjectSchema.optional(),
  exposed: z.boolean().optional(),
});
export type Tool = z.infer<typeof toolSchema>;
