import { once } from "node:events";
import { LRUCache } from "lru-cache";
import { valueAt } from "@/lib/flow/json";
import { parseJsonOrText } from "@/lib/flow/json-text";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { decodeText } from "@/lib/flow/text";
import { messageOf, stepError } from "@/lib/flow/step-error";
import type { HttpConnection } from "@/lib/sdk";
import type { Egress } from "../egress";
import { createMask } from "../../project/secrets/mask";

const TIMEOUT_MS = 30_000;
/** For a token that does not say how long it lasts. */
const DEFAULT_LIFE_S = 3600;
const MAX_MARGIN_S = 60;

export type Grant = Extract<HttpConnection["auth"], { type: "oauth2" }> & {
  connectionId: string;
  clientSecret: string;
};

export const basicHeader = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;

async function requestToken(egress: Egress, grant: Grant) {
  const { tokenUrl: url, clientId, clientSecret, scope, audience, sendIn } = grant;
  const form = {
    grant_type: "client_credentials",
    ...(scope && { scope }),
    ...(audience && { audience }),
    ...(sendIn === "body" && { client_id: clientId, client_secret: clientSecret }),
  };
  const headers = Object.entries({
    accept: "application/json",
    "content-type": "application/x-www-form-urlencoded",
    ...(sendIn !== "body" && {
      authorization: basicHeader(encodeURIComponent(clientId), encodeURIComponent(clientSecret)),
    }),
  });
  const { status, ...response } = await egress.send(
    { method: "POST", url, headers, body: new URLSearchParams(form).toString(), redirect: "error", access: "on" },
    AbortSignal.timeout(TIMEOUT_MS),
  );
  const text = decodeText(response.body, mediaTypeOf(response.headers.get("content-type")).charset) ?? "";
  if (status >= 400) {
    const masked = createMask([clientSecret, encodeURIComponent(clientSecret)]).text(text);
    throw new Error(`${new URL(url).host} answered with status ${status}: ${masked.slice(0, 300)}`);
  }
  const answer = parseJsonOrText(text);
  const token = valueAt(answer, ["access_token"]);
  if (typeof token !== "string" || !token) throw new Error("The answer has no access_token.");
  const lifeS = Number(valueAt(answer, ["expires_in"]) ?? DEFAULT_LIFE_S) || 0;
  return { token, usableMs: (lifeS - Math.min(MAX_MARGIN_S, lifeS / 10)) * 1000 };
}

/** Access tokens, each kept until shortly before it ends. Runs that want the same one share one request. */
export function createTokenCache(egress: Egress) {
  const tokens = new LRUCache<string, string, Grant>({
    max: 1000,
    ttl: DEFAULT_LIFE_S * 1000,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { context, options }) {
      const { token, usableMs } = await requestToken(egress, context);
      options.ttl = Math.max(1, Math.floor(usableMs));
      return token;
    },
  });

  return {
    async get(name: string, grant: Grant, signal: AbortSignal): Promise<string> {
      signal.throwIfAborted();
      const stop = new AbortController();
      try {
        const cancelled = once(signal, "abort", { signal: stop.signal }).then(() => Promise.reject(signal.reason));
        return await Promise.race([tokens.forceFetch(JSON.stringify(grant), { context: grant }), cancelled]);
      } catch (error) {
        signal.throwIfAborted();
        throw stepError("http", `The connection "${name}" got no access token. ${messageOf(error)}`);
      } finally {
        stop.abort();
      }
    },

    /** Forgets a token that was refused, unless another run has already renewed it. */
    drop(grant: Grant, token: string): void {
      const key = JSON.stringify(grant);
      if (tokens.peek(key) === token) tokens.delete(key);
    },
  };
}
