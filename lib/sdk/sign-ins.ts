import { z } from "zod";

export const signInSchema = z.object({
  /** `reconnect` when the grant has ended or was revoked. */
  state: z.enum(["none", "connected", "reconnect"]),
  connectedAt: z.string().nullable(),
  /** False when the token will end and the provider gave nothing to renew it with. */
  isRenewable: z.boolean(),
  /** The connection's scope has changed since the sign-in. */
  hasOtherScope: z.boolean(),
});
export type SignIn = z.infer<typeof signInSchema>;

export const signInStartSchema = z.strictObject({
  /** Where the provider sends the person back. By default this server's /oauth/callback. */
  redirectUri: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .refine((url) => !/[?#]/.test(url), "Expected an address with no query")
    .optional(),
});
export type SignInStart = z.input<typeof signInStartSchema>;

/** `query` is that of the address to which the provider sent the person. */
export const signInReturnSchema = z.strictObject({ query: z.string().max(20_000) });
