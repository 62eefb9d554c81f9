import type { ConnectionChanges, HttpConnection } from "@/lib/sdk";
import { CREDENTIAL_FIELDS, PATH_TOKEN } from "@/lib/sdk/connections";
import type { ConnectionOf, Content, HttpSettings } from "../../db/resource";
import { restoreQuery, splitConnection } from "../../project/secrets/connection-parts";
import { MASKED } from "../../project/secrets/mask";
import type { Caller } from "./resource-routes";
import { refuse, sealConnection } from "./sealing";

/** Takes the credentials out of the settings, and seals them. Those that are left out, or masked, are kept from `old`. */
export async function httpConnectionOf(
  caller: Caller,
  { name, baseUrl, auth: given }: Required<Pick<ConnectionChanges, "baseUrl" | "auth">> & { name: string },
  old?: ConnectionOf<HttpSettings>,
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
  const auth = rest as HttpConnection["auth"];
  let credential = field && (typed ?? kept?.credential ?? lacks(field));
  if (auth.type === "basic" && (rest.user ?? MASKED) === MASKED) auth.user = kept?.user ?? lacks("user");
  if ("tokenUrl" in auth) auth.tokenUrl = restoreQuery(auth.tokenUrl, kept?.tokenUrl);
  if ((auth.type === "bearer" || auth.type === "header") && /[^\x20-\x7e]/.test(credential))
    refuse(`auth.${field} holds a line break or another character that a header cannot carry.`);
  if (auth.type === "path" && !/^[^/]*\/\/[^/?#]*(\/[^?#]*)/.exec(baseUrl)?.[1]?.includes(PATH_TOKEN))
    refuse(
      `Write ${PATH_TOKEN} where the token goes in the base URL's path, as in https://api.telegram.org/bot${PATH_TOKEN}.`,
    );
  // People paste the whole header's value.
  if (auth.type === "bearer") credential = credential.replace(/^Bearer +/i, "");

  const { settings, toSeal } = splitConnection({ baseUrl: restoreQuery(baseUrl, stored?.baseUrl), auth }, credential);
  return sealConnection(caller, name, settings, toSeal);
}
