import { LRUCache } from "lru-cache";
import type { Egress } from "../egress";
import { awaitToken, usableMs, type Bearer, type OAuthClient } from "./oauth-client";

/** For a token that does not say how long it lasts. */
const DEFAULT_LIFE_S = 3600;

/** Tokens of the client credentials grant, kept in memory. Runs that want the same one share one request. */
export function createClientTokens(egress: Egress) {
  const tokens = new LRUCache<string, string, OAuthClient>({
    max: 1000,
    ttl: DEFAULT_LIFE_S * 1000,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { context, options }) {
      const { clientCredentials } = await import("./oauth");
      const { accessToken, lifeS = DEFAULT_LIFE_S } = await clientCredentials(egress, context);
      options.ttl = Math.max(1, Math.floor(usableMs(lifeS)));
      return accessToken;
    },
  });

  return async function bearerOf(client: OAuthClient, signal: AbortSignal): Promise<Bearer> {
    const key = JSON.stringify(client);
    const token = await awaitToken(client, () => tokens.forceFetch(key, { context: client }), signal);
    // Another run may have renewed it already.
    return { token, expire: () => void (tokens.peek(key) === token && tokens.delete(key)) };
  };
}
