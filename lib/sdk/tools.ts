import { z } from "zod";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { descriptionSchema, resourceNameSchema, storedSchema } from "./resources";

export const TOOL_TYPES = ["script", "http", "flow"] as const;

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

export const newToolSchema = withAction({ name: resourceNameSchema, description: descriptionSchema.default("") });
export type NewTool = z.input<typeof newToolSchema>;

export const toolChangesSchema = z
  .strictObject({
    description: descriptionSchema,
    type: z.enum(TOOL_TYPES),
    scriptId: z.string(),
    config: jsonObjectSchema,
    flowId: z.string(),
  })
  .partial();
export type ToolChanges = z.input<typeof toolChangesSchema>;

export const toolSchema = withAction({ ...storedSchema.shape, name: z.string(), description: z.string() });
export type Tool = z.infer<typeof toolSchema>;
