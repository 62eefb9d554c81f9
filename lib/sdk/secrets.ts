import { z } from "zod";
import { hostPatternsSchema, storedSchema } from "./resources";

/** Spaces and line breaks around a pasted value are dropped. */
export const credentialSchema = z.string().trim().min(1, "A value is required").max(16_384);

export const newSecretSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .max(100)
    .regex(/^[A-Za-z_]\w*$/, "A secret's name is letters, digits and underscores, and does not start with a digit"),
  value: credentialSchema,
  /** Where it may be sent. With none it can only check webhook calls. */
  hosts: hostPatternsSchema.default([]),
});
export type NewSecret = z.input<typeof newSecretSchema>;

export const secretChangesSchema = z.strictObject({ value: credentialSchema, hosts: hostPatternsSchema }).partial();
export type SecretChanges = z.input<typeof secretChangesSchema>;

/** No route gives a secret's value. */
export const secretSchema = storedSchema.extend({ name: z.string(), hosts: z.array(z.string()) });
export type Secret = z.infer<typeof secretSchema>;
