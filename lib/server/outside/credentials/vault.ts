import { cached } from "@/lib/flow/lazy";
import type { Database } from "../../db";
import { createEgress } from "../egress";
import { needResource } from "../../project/resources/find-resource";
import type { Catalog } from "../../db/resource";
import type { Settings } from "../../base/settings";
import { checkedCipher } from "../../project/secrets/check-key";
import { createKeyring, type Keyring } from "../../project/secrets/keyring";
import { createMask } from "../../project/secrets/mask";
import { basicHeader, createTokenCache } from "./oauth";

export interface Authorisation {
  baseUrl: string;
  /** Only for requests to `baseUrl`'s origin. */
  headers: Record<string, string>;
  /** What must be masked in the answer. */
  credentials: string[];
  mask(text: string): string;
  /** Present when a refused credential can be renewed: call it, and ask again. */
  expire?(): void;
}

/** The only way to secrets and credentials in the clear. Throws `StartupError` when the key is wrong. */
export async function openVault(db: Database, settings: Settings) {
  const cipher = await checkedCipher(db, settings);
  const egress = createEgress(settings);
  const tokens = createTokenCache(egress);
  const keyringFor = cached((catalog: Catalog) => createKeyring(catalog, cipher));
  const keyring = (projectId: string): Promise<Keyring> => db.resources.catalog(projectId).then(keyringFor);

  /** Throws a `StepError` that names the cause. */
  async function authorise(projectId: string, name: string, signal: AbortSignal): Promise<Authorisation> {
    const keys = await keyring(projectId);
    const connection = needResource(keys.catalog, "connection", name);
    const { baseUrl, auth, secrets } = connection.settings;
    const credential = keys.credential(connection, new URL(auth.type === "oauth2" ? auth.tokenUrl : baseUrl));
    function sending(headers: Record<string, string>, ...derived: string[]): Authorisation {
      const credentials = [credential, ...secrets.map(keys.secret), ...derived];
      return { baseUrl, headers, credentials, mask: (text) => createMask(credentials).text(text) };
    }

    if (auth.type === "none") return sending({});
    if (auth.type === "bearer") return sending({ authorization: `Bearer ${credential}` });
    if (auth.type === "header") return sending({ [auth.name.toLowerCase()]: credential });
    if (auth.type === "basic") {
      const authorization = basicHeader(auth.user, credential);
      return sending({ authorization }, authorization.replace("Basic ", ""));
    }
    const grant = { ...auth, connectionId: connection.id, clientSecret: credential };
    const token = await tokens.get(name, grant, signal);
    return { ...sending({ authorization: `Bearer ${token}` }, token), expire: () => tokens.drop(grant, token) };
  }

  return { cipher, keyring, authorise, close: egress.close };
}

export type Vault = Awaited<ReturnType<typeof openVault>>;
