import { z } from "zod";
import { WEB_TYPES } from "@/lib/flow/connection-types";
import { documentInfoSchema, documentSchema } from "./operations";
import { resourceNameSchema, storedSchema } from "./resources";
import { credentialSchema } from "./secrets";
import {
  newSmtpConnectionSchema,
  newSqlConnectionSchema,
  serverChanges,
  smtpConnectionSchema,
  sqlConnectionSchema,
} from "./server-connections";

const addressSchema = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, error: "Expected an address that starts with https:// or http://", abort: true }))
  .refine((url) => !new URL(url).username && !new URL(url).password, "Credentials go in auth, not in the address")
  .refine((url) => !new URL(url).host.includes("{{"), "A secret may be in the path or the query, and not in the host");

const none = z.strictObject({ type: z.literal("none") });
const bearer = z.strictObject({ type: z.literal("bearer") });
/** Many services take a key as the user, so it is encrypted, and is given back as `***`. */
const userSchema = z
  .string()
  .trim()
  .regex(/^[^:]*$/, "A user name cannot hold a colon");
const basic = z.strictObject({ type: z.literal("basic"), user: userSchema });
const header = z.strictObject({
  type: z.literal("header"),
  name: z
    .string()
    .trim()
    .regex(/^[\w!#$%&'*+.^`|~-]+$/, "Expected a header's name, such as x-api-key"),
});
const query = z.strictObject({ type: z.literal("query"), name: z.string().trim().min(1).max(200) });
/** Where the base URL's path takes the token of a `path` auth. */
export const PATH_TOKEN = "{token}";
const path = z.strictObject({ type: z.literal("path") });

const oauthClient = z.strictObject({
  tokenUrl: addressSchema,
  clientId: z.string().trim().min(1),
  scope: z.string().trim().optional(),
  /** How the client's id and secret reach the token address. By default in a Basic header. */
  sendIn: z.enum(["header", "body"]).optional(),
});
/** The client credentials grant. */
const oauth2 = oauthClient.extend({ type: z.literal("oauth2"), audience: z.string().trim().optional() });
/** A person signs in at the provider. */
const oauth2Code = oauthClient.extend({
  type: z.literal("oauth2-code"),
  authorizeUrl: addressSchema.refine((url) => !url.includes("{{"), "A browser opens it, so it cannot name a secret"),
  clientId: oauthClient.shape.clientId.refine(
    (id) => !id.includes("{{"),
    "A browser sees it, so it cannot name a secret",
  ),
  /** Added to the query of `authorizeUrl`. */
  params: z.record(z.string().min(1), z.string().max(2000)).optional(),
});

/** The field of each type that is stored encrypted and never given back. It may name a secret: `{{secrets.NAME}}`. */
export const CREDENTIAL_FIELDS = {
  bearer: "token",
  basic: "password",
  header: "value",
  query: "value",
  path: "token",
  oauth2: "clientSecret",
  "oauth2-code": "clientSecret",
} as const;

const withCredentials = <Credential extends z.ZodType, User extends z.ZodType>(credential: Credential, user: User) =>
  z.discriminatedUnion("type", [
    none,
    bearer.extend({ token: credential }),
    // Some services take a key as the user, and an empty password.
    basic.extend({ user, password: z.union([credential, z.literal("")]) }),
    header.extend({ value: credential }),
    query.extend({ value: credential }),
    path.extend({ token: credential }),
    oauth2.extend({ clientSecret: credential }),
    // A public client has none.
    oauth2Code.extend({ clientSecret: z.union([credential, z.literal("")]) }),
  ]);

const appSchema = z.string().min(1).max(100);

const newHttpSchema = z.strictObject({
  type: z.literal("http").optional(),
  name: resourceNameSchema,
  /** Without it, the app's or the document's. */
  baseUrl: addressSchema.optional(),
  app: appSchema.optional(),
  openapi: documentSchema.optional(),
  auth: withCredentials(credentialSchema, userSchema).default({ type: "none" }),
});

const newMcpSchema = newHttpSchema
  .pick({ name: true, auth: true })
  .extend({ type: z.literal("mcp"), baseUrl: addressSchema });

export const newConnectionSchema = z.discriminatedUnion(
  "type",
  [newHttpSchema, newMcpSchema, newSqlConnectionSchema, newSmtpConnectionSchema],
  { error: ({ code }) => (code === "invalid_union" ? "Expected http, mcp, postgres, mysql or smtp" : undefined) },
);
export type NewConnection = z.input<typeof newConnectionSchema>;
export type NewHttpConnection = z.input<typeof newHttpSchema>;

export const httpChanges = {
  baseUrl: addressSchema,
  app: appSchema.nullable(),
  openapi: documentSchema.nullable(),
  auth: withCredentials(credentialSchema.optional(), userSchema.optional()),
};

/**
 * The fields of the connection's type, which never changes. An `auth` of the same type as before may leave out its
 * credentials. Those, and whatever is `***`, are kept.
 */
export const connectionChangesSchema = z.strictObject({ ...httpChanges, ...serverChanges }).partial();
export type ConnectionChanges = z.input<typeof connectionChangesSchema>;

export const modelListSchema = z.object({ models: z.array(z.string()), problem: z.string().nullable() });
export type ModelList = z.infer<typeof modelListSchema>;

const httpConnectionSchema = storedSchema.extend({
  type: z.enum(WEB_TYPES),
  name: z.string(),
  baseUrl: z.string(),
  app: z.string().optional(),
  openapi: documentInfoSchema.optional(),
  auth: z.discriminatedUnion("type", [none, bearer, basic, header, query, path, oauth2, oauth2Code]),
  /** The secrets that it names. */
  secrets: z.array(z.string()),
});
export type HttpConnection = z.infer<typeof httpConnectionSchema>;

export const connectionSchema = z.discriminatedUnion("type", [
  httpConnectionSchema,
  sqlConnectionSchema,
  smtpConnectionSchema,
]);
export type Connection = z.infer<typeof connectionSchema>;
