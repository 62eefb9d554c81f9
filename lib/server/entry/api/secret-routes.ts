import { ApiError, type Connection, type ConnectionChanges } from "@/lib/sdk";
import {
  connectionChangesSchema,
  connectionSchema,
  CREDENTIAL_FIELDS,
  newConnectionSchema,
} from "@/lib/sdk/connections";
import { newSecretSchema, secretChangesSchema, secretSchema } from "@/lib/sdk/secrets";
import { absenceOf, type Content, type Resource } from "../../db/resource";
import { restoreQuery, splitConnection } from "../../project/secrets/connection-parts";
import { placeOf } from "../../project/secrets/keyring";
import { MASKED } from "../../project/secrets/mask";
import { resourceRoutes, type Caller } from "./resource-routes";

const ROLES = { read: "editor", write: "owner", delete: "owner" } as const;

const seal = ({ vault, actor }: Caller, kind: "secret" | "connection", name: string, value: string) =>
  vault.cipher.seal(value, placeOf({ projectId: actor.projectId, kind, name }));

function refuse(message: string): never {
  throw new ApiError(400, "BAD_REQUEST", message);
}

/** Takes the credentials out of the settings, and seals them. Those that are left out, or masked, are kept from `old`. */
async function connectionOf(
  caller: Caller,
  { name, baseUrl, auth: given }: Required<ConnectionChanges> & { name: string },
  old?: Resource<"connection">,
): Promise<Content<"connection">> {
  const keyring = await caller.vault.keyring(caller.actor.projectId);
  const stored = old && keyring.findCredentials(old);
  const kept = old?.settings.auth.type === given.type ? stored : undefined;
  const lacks = (field: string) =>
    refuse(
      `auth.${field} is required, since ${old && !stored ? "its key is lost" : "none is stored for this type of auth"}.`,
    );

  const field = given.type === "none" ? "" : CREDENTIAL_FIELDS[given.type];
  const { [field]: typed, ...rest } = given as Record<string, string | undefined>;
  const auth = rest as Connection["auth"];
  let credential = field && (typed ?? kept?.credential ?? lacks(field));
  if (auth.type === "basic" && (rest.user ?? MASKED) === MASKED) auth.user = kept?.user ?? lacks("user");
  if (auth.type === "oauth2") auth.tokenUrl = restoreQuery(auth.tokenUrl, kept?.tokenUrl);
  if ((auth.type === "bearer" || auth.type === "header") && /[^\x20-\x7e]/.test(credential))
    refuse(`auth.${field} holds a line break or another character that a header cannot carry.`);
  // People paste the whole header's value.
  if (auth.type === "bearer") credential = credential.replace(/^Bearer +/i, "");

  const { settings, toSeal } = splitConnection({ baseUrl: restoreQuery(baseUrl, stored?.baseUrl), auth }, credential);
  for (const secret of settings.secrets) if (!keyring.catalog.secret.has(secret)) refuse(absenceOf("secret", secret));
  return { name, settings, sealed: toSeal && seal(caller, "connection", name, toSeal) };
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
