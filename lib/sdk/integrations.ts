import { z } from "zod";
import { MODEL_APIS, type ModelApi } from "@/lib/flow/model-apis";
import { credentialSchema } from "./secrets";

export { MODEL_APIS, type ModelApi };

export const modelNameSchema = z
  .string()
  .trim()
  .regex(/^[\w@][\w@./:+[\]-]{0,199}$/, "Expected a model's id as its provider writes it, with no spaces or quotes");

export const modelSettingsSchema = z.strictObject({
  /** The name of the connection that holds the provider's address and key. */
  connection: z.string().trim().min(1),
  /** What the provider speaks. Agents that know several APIs use this one. */
  api: z.enum(MODEL_APIS),
  /** The models that scripts may ask for. */
  names: z.array(modelNameSchema).min(1, "List at least one model").max(100),
  default: modelNameSchema,
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;

/** What is left out stays as it was, and `null` removes. */
export const integrationChangesSchema = z
  .strictObject({
    daytonaKey: credentialSchema.regex(/^[!-~]+$/, "A Daytona API key is one word of ASCII characters").nullable(),
    models: modelSettingsSchema
      .refine((models) => models.names.includes(models.default), {
        path: ["default"],
        error: "The default must be one of the listed models",
      })
      .nullable(),
  })
  .partial();
export type IntegrationChanges = z.input<typeof integrationChangesSchema>;

export const integrationsSchema = z.object({
  /** Which keys are set. No route gives a key back. The project's comes before the server's. */
  daytona: z.object({ projectKey: z.boolean(), serverKey: z.boolean() }),
  models: modelSettingsSchema.nullable(),
  /** The coding agents that the operator can install. `version` is `null` for one that is not installed. */
  agents: z.array(z.object({ name: z.string(), apis: z.array(z.enum(MODEL_APIS)), version: z.string().nullable() })),
});
export type Integrations = z.infer<typeof integrationsSchema>;
