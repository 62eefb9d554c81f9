import { ApiError } from "@/lib/sdk";
import { absenceOf, type Content, type SettingsByKind } from "../../db/resource";
import { placeOf } from "../../project/secrets/keyring";
import type { Caller } from "./resource-routes";

export const SEALED_ROLES = { read: "editor", write: "owner", delete: "owner" } as const;

export const seal = ({ vault, actor }: Caller, kind: "secret" | "connection", name: string, value: string) =>
  vault.cipher.seal(value, placeOf({ projectId: actor.projectId, kind, name }));

export function refuse(message: string): never {
  throw new ApiError(400, "BAD_REQUEST", message);
}

/** Refuses a connection that names a secret which the project lacks. */
export async function sealConnection(
  caller: Caller,
  name: string,
  settings: SettingsByKind["connection"],
  toSeal: string | undefined,
): Promise<Content<"connection">> {
  const catalog = await caller.db.resources.catalog(caller.actor.projectId);
  for (const secret of settings.secrets) if (!catalog.secret.has(secret)) refuse(absenceOf("secret", secret));
  return { name, settings, sealed: toSeal && seal(caller, "connection", name, toSeal) };
}
