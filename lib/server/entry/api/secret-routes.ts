import { ApiError, type Connection, type ConnectionChanges } from "@/lib/sdk";
import {
  connectionChangesSchema,
  connectionSchema,
  CREDENTIAL_FIELDS,
  newConnectionSchema,
} from "@/lib/sdk/connections";
import { newSecretSchema, secretChangesSchema, secretSchema } from "@/lib/sdk/secrets";
import { absenceOf, type Content, type Resource } from "../../db/resource";
import { placeOf, secretsNamedBy } from "../../project/secrets/keyring";
import { resourceRoutes, type Caller } from "./resource-routes";

const ROLES = { read: "editor", write: "owner", delete: "owner" } as const;

const seal = ({ vault, actor }: Caller, kind: "secret" | "connection", name: string, value: string) =>
  vault.cipher.seal(value, placeOf({ projectId: actor.projectId, kind, name }));

function refuse(message: string): never {
  throw new ApiError(400, "BAD_REQUEST", message);
}

/** Takes the credential out of `auth`, and seals it. Without one, that of `old` is kept. */
async function connectionOf(
  caller: Caller,
  { name, baseUrl, auth: given }: Required<ConnectionChanges> & { name: string },
  old?: Resource<"connection">,
): Promise<Content<"connection">> {
  if (given.type === "none") return { name, settings: { baseUrl, auth: given, secrets: [] } };
  const field = CREDENTIAL_FIELDS[given.type];
  const { [field]: credential, ...shown } = given as Record<string, string | undefined>;
  const auth = shown as Connection["auth"];
  if (credential === undefined) {
    if (old?.settings.auth.type !== auth.type) refuse(`auth.${field} is required when the type of auth changes.`);
    return { name, sealed: old.sealed, settings: { baseUrl, auth, secrets: old.settings.secrets } };
  }
  if ((auth.type === "bearer" || auth.type === "header") && /[^\x20-\x7e]/.test(credential))
    refuse(`auth.${field} holds a line break or another character that a header cannot carry.`);
  const secrets = secretsNamedBy(credential);
  const catalog = await caller.db.resources.catalog(caller.actor.projectId);
  for (const secret of secrets) if (!catalog.secret.has(secret)) refuse(absenceOf("secret", secret));
  // People paste the whole header's value.
  const value = auth.type === "bearer" ? credential.replace(/^Bearer +/i, "") : credential;
  return { name, sealed: seal(caller, "connection", name, value), settings: { baseUrl, auth, secrets } };
}

export const secretRoutes = [
  ...resourceRoutes({
    kind: "secret",
    path: "/secrets",
    roles: ROLES,
    schemas: { create: newSecretSchema, update: secretChangesSchema, view: secretSchema },
    create: ({ name, value, hosts }, caller) => ({
      name,
      settings: { hosts },
      sealed: seal(caller, "secret", name, value),
    }),
    update: ({ name, settings, sealed }, { value, hosts = settings.hosts }, caller) => ({
      name,
      settings: { hosts },
      sealed: value === undefined ? sealed : seal(caller, "secret", name, value),
    }),
  }),
  ...resourceRoutes({
    kind: "connection",
    path: "/connections",
    roles: ROLES,
    schemas: { create: newConnectionSchema, update: connectionChangesSchema, view: connectionSchema },
    create: (body, caller) => connectionOf(caller, body),
    update: (old, body, caller) => connectionOf(caller, { name: old.name, ...old.settings, ...body }, old),
  }),
];
