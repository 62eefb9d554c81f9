import { WEB_TYPES } from "@/lib/flow/connection-types";
import { cached, lazy } from "@/lib/flow/lazy";
import { mergeQueries, percentEncode } from "@/lib/flow/template-http";
import { PATH_TOKEN } from "@/lib/sdk/connections";
import type { Database } from "../../db";
import { createEgress } from "../egress";
import { needConnection } from "../../project/resources/find-resource";
import type { Catalog } from "../../db/resource";
import type { Settings } from "../../base/settings";
import { callerCredentials } from "../../project/secrets/caller-credentials";
import { checkedCipher } from "../../project/secrets/check-key";
import { isLong, keysIn, looksLikeKey } from "../../project/secrets/key-shapes";
import { createKeyring, keysOfConnection, type Keyring } from "../../project/secrets/keyring";
import { createMask } from "../../project/secrets/mask";
import { migrateConnections } from "../../project/secrets/migrate-connections";
import { createServers } from "../servers";
import { createClientTokens } from "./client-tokens";
import { basicHeader, type Bearer, type OAuthClient } from "./oauth-client";
import { createSignIns } from "./sign-ins";

export interface Authorisation {
  baseUrl: string;
  /** Only for requests to `baseUrl`'s origin. */
  headers: Record<string, string>;
  /** What must be masked in the answer. */
  credentials: string[];
  /** The parameter of `baseUrl`'s query that is the credential. */
  keyName?: string;
  /** `baseUrl`'s path up to the credential, and the credential as it is written there. */
  inPath?: [before: string, token: string];
  mask(text: string): string;
  /** Present when a refused credential can be renewed: call it, and ask again. */
  expire?(): void;
  onStatus?: Bearer["onStatus"];
}

/** A colon stays, as in the path of a bot's token. */
const encodeInAddress = (value: string) => encodeURIComponent(value).replaceAll("%3A", ":");

/** The only way to secrets and credentials in the clear. Throws `StartupError` when the key is wrong. */
export async function openVault(db: Database, settings: Settings) {
  const cipher = await checkedCipher(db, settings);
  await migrateConnections(db, cipher);
  const egress = createEgress(settings);
  const clientTokens = createClientTokens(egress);
  const signIns = createSignIns(db, cipher, egress);
  const keyringFor = cached((catalog: Catalog) => createKeyring(catalog, cipher));
  const keyring = (projectId: string): Promise<Keyring> => db.resources.catalog(projectId).then(keyringFor);
  db.concealer.listBy(async (projectId, ctx) => [
    ...callerCredentials(ctx),
    ...(await keyring(projectId)).longValues(),
  ]);

  /** For a connection whose auth is one of OAuth's. */
  async function oauthClient(projectId: string, name: string): Promise<OAuthClient> {
    const keys = await keyring(projectId);
    const connection = needConnection(keys.catalog, name, WEB_TYPES);
    const { auth } = connection.settings;
    const { tokenUrl: address, credential } = keys.credentials(connection);
    if (!address || !("clientId" in auth)) throw new Error("It does not use OAuth.");
    const tokenUrl = keys.fill(address, name, new URL(address), encodeInAddress);
    const fill = (text: string) => keys.fill(text, name, new URL(tokenUrl));
    return {
      ...auth,
      connectionId: connection.id,
      name,
      tokenUrl,
      clientId: fill(auth.clientId),
      clientSecret: fill(credential),
    };
  }

  /** Throws a `StepError` that names the cause. */
  async function authorise(projectId: string, name: string, signal: AbortSignal): Promise<Authorisation> {
    const keys = await keyring(projectId);
    const connection = needConnection(keys.catalog, name, WEB_TYPES);
    const { auth, secrets } = connection.settings;
    const stored = keys.credentials(connection);
    const fillAddress = (address: string) => keys.fill(address, name, new URL(address), encodeInAddress);
    const baseUrl = fillAddress(stored.baseUrl);
    const tokenUrl = stored.tokenUrl && fillAddress(stored.tokenUrl);
    const fill = (text: string) => keys.fill(text, name, new URL(tokenUrl ?? baseUrl));
    const [credential, user] = [fill(stored.credential), stored.user && fill(stored.user)];
    function sending(headers: Record<string, string>, ...derived: string[]): Authorisation {
      const named = secrets.flatMap((secret) => keysIn(keys.secret(secret))).filter(isLong);
      const credentials = [...keysOfConnection({ credential, user, baseUrl, tokenUrl }), ...named, ...derived];
      const mask = lazy(() => createMask(credentials.filter(isLong)));
      return { baseUrl, headers, credentials, mask: (text) => mask().text(text) };
    }

    if (auth.type === "none") return sending({});
    if (auth.type === "bearer") return sending({ authorization: `Bearer ${credential}` });
    if (auth.type === "header") return sending({ [auth.name.toLowerCase()]: credential });
    if (auth.type === "basic") return sending({ authorization: basicHeader(user ?? "", credential) });
    if (auth.type === "query") {
      const url = new URL(baseUrl);
      url.search = mergeQueries(url.search.slice(1), `${percentEncode(auth.name)}=${percentEncode(credential)}`);
      return { ...sending({}), baseUrl: url.href, keyName: auth.name };
    }
    if (auth.type === "path") {
      // Discord's token is an id and a key, with a slash between them.
      const token = credential.split("/").map(encodeInAddress).join("/");
      const before = new URL(baseUrl.slice(0, baseUrl.indexOf(PATH_TOKEN))).pathname;
      const sent = sending({}, token, ...credential.split("/").filter(looksLikeKey).slice(-1));
      return { ...sent, baseUrl: baseUrl.replaceAll(PATH_TOKEN, token), inPath: [before, token] };
    }
    const bearerOf = auth.type === "oauth2" ? clientTokens : signIns.bearerOf;
    const { token, ...onRefusal } = await bearerOf(await oauthClient(projectId, name), signal);
    return { ...sending({ authorization: `Bearer ${token}` }, token), ...onRefusal };
  }

  const servers = createServers(keyring, egress);
  return {
    cipher,
    keyring,
    authorise,
    oauthClient,
    signIns,
    egress,
    servers,
    close: () => (servers.close(), egress.close()),
  };
}

export type Vault = Awaited<ReturnType<typeof openVault>>;
