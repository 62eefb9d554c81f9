import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { LRUCache } from "lru-cache";
import { ApiError } from "@/lib/sdk";
import type { WebhookAuth } from "@/lib/steps/trigger/config";
import { errorReply, type Reply } from "../../base/http/reply";
import { log } from "../../base/log";
import type { Keyring } from "../../project/secrets/keyring";

const digest = (text: string) => createHash("sha256").update(text).digest();

/** Digests are of one length, so the time taken tells nothing of either text. */
const isSame = (given: string, expected: string) => timingSafeEqual(digest(given), digest(expected));

/** The header that holds a caller's proof. It never reaches `event`. */
export const headerOf = (auth: WebhookAuth): string =>
  auth.type === "hmac" ? auth.header.trim().toLowerCase() : "authorization";

/** `readBody` gives the bytes as they were received. It is called only for a signature. */
export async function isAuthentic(
  auth: WebhookAuth,
  keyring: Keyring,
  headers: IncomingHttpHeaders,
  readBody: () => Promise<Buffer>,
): Promise<boolean> {
  const given = headers[headerOf(auth)];
  const secret = keyring.findSecret(auth.secret);
  if (typeof given !== "string" || secret === undefined) return false;
  if (auth.type === "hmac") {
    const { algorithm, encoding, prefix } = auth;
    const signature = createHmac(algorithm, secret)
      .update(await readBody())
      .digest(encoding);
    const spelt = (text: string) => (encoding === "hex" ? text.toLowerCase() : text);
    return isSame(spelt(given), spelt(prefix + signature));
  }
  const [, scheme, proof = ""] = /^(\w+) +(.*)$/.exec(given) ?? [];
  if (scheme?.toLowerCase() !== auth.type) return false;
  return auth.type === "bearer"
    ? isSame(proof, secret)
    : isSame(Buffer.from(proof, "base64").toString(), `${auth.user}:${secret}`);
}

/** For the flow's editors. The caller is told less. */
export function whyRefused(auth: WebhookAuth, keyring: Keyring, headers: IncomingHttpHeaders): string {
  const header = headerOf(auth);
  if (keyring.findSecret(auth.secret) === undefined)
    return `This project has no secret "${auth.secret}" to check it against.`;
  if (headers[header] === undefined) return `It had no ${header} header.`;
  return auth.type === "hmac"
    ? `The signature in its ${header} header does not match. Check the secret "${auth.secret}", and the algorithm, encoding and prefix.`
    : `Its ${header} header does not match the secret "${auth.secret}".`;
}

/** Anyone can call a webhook, so each flow's refusals are logged once a minute at most. */
const lately = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });

/** A refusal starts no run, so only the log can show that a sender has the wrong secret. */
export function refuseCaller(flowId: string, auth: WebhookAuth): Reply {
  if (!lately.has(flowId)) {
    lately.set(flowId, true);
    log("warn", `A webhook call was refused: its header ${headerOf(auth)} is missing or not valid.`, { flowId });
  }
  // Some callers send a password only after they are asked for it.
  return errorReply(
    new ApiError(401, "UNAUTHENTICATED", `The header ${headerOf(auth)} is missing or not valid.`),
    auth.type === "basic" ? { "www-authenticate": 'Basic realm="Webhook", charset="UTF-8"' } : {},
  );
}
