import { z } from "zod";
import { usualPort } from "@/lib/flow/connection-types";
import type { ConnectionChanges } from "@/lib/sdk";
import { newSmtpConnectionSchema, newSqlConnectionSchema } from "@/lib/sdk/server-connections";
import type { ConnectionOf, SmtpSettings, SqlSettings } from "../../db/resource";
import { secretsNamedBy, textToSeal } from "../../project/secrets/connection-parts";
import type { Caller } from "./resource-routes";
import { refuse, sealConnection } from "./sealing";

const schema = z.discriminatedUnion("type", [newSqlConnectionSchema, newSmtpConnectionSchema]);

export function serverConnectionOf(caller: Caller, { name, password, ...given }: z.output<typeof schema>) {
  const whole =
    given.type === "smtp" ? { ...given, tls: given.tls ?? (given.port === 465 ? "tls" : "starttls") } : given;
  const settings = {
    ...whole,
    port: given.port ?? usualPort(whole.type, whole.tls),
    secrets: secretsNamedBy(password),
  };
  return sealConnection(
    caller,
    name,
    settings,
    password ? textToSeal({ credential: password, baseUrl: "" }) : undefined,
  );
}

export async function changeServerConnection(
  caller: Caller,
  old: ConnectionOf<SqlSettings | SmtpSettings>,
  changes: ConnectionChanges,
) {
  const keyring = await caller.vault.keyring(caller.actor.projectId);
  const password =
    changes.password ??
    keyring.findCredentials(old)?.credential ??
    refuse("password is required, since its key is lost.");
  const { secrets: _, ...kept } = old.settings;
  const { data, error } = schema.safeParse({ ...kept, ...changes, name: old.name, password });
  if (error) refuse(error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
  return serverConnectionOf(caller, data);
}
