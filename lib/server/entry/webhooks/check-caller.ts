import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { LRUCache } from "lru-cache";
import { ApiError } from "@/lib/sdk";
import type { WebhookAuth } from "@/lib/steps/trigger/config";
import { errorReply, type Reply } from "../../base/http/reply";
import { log } from "../../base/log";
import { SCHEMES, type SignedCall } from "./signatures";

const digest = (text: string) => createHash("sha256").update(text).digest();

/** Digests are of one length, so the time taken tells nothing of either text. */
const isSame = (given: string, expected: string) => timingSafeEqual(digest(given), digest(expected));

const TOLERANCE_S = 300;

/** The headers that may hold a caller's proof. They never reach `event`. */
export function headersOf(auth: WebhookAuth): [string, ...string[]] {
  if (auth.type === "bearer" || auth.type === "basic") return ["authorization"];
  return auth.type === "hmac" ? [auth.header.trim().toLowerCase()] : SCHEMES[auth.type].headers;
}

/** `body` is called only for a signature. */
type Call = Omit<SignedCall, "body"> & { body(): Promise<Buffer> };

/** Why the call is refused, if it is. That is for the flow's editors, and the caller is told less. */
export async function faultOfCaller(
  auth: WebhookAuth,
  secret: string | undefined,
  call: Call,
  nowMs = Date.now(),
): Promise<string | undefined> {
  if (secret === undefined) return `This project has no secret "${auth.secret}" to check it against.`;
  const names = headersOf(auth);
  const header = names.find((name) => call.headers[name] !== undefined) ?? names[0];
  const given = call.headers[header];
  if (typeof given !== "string") return `It had no ${header} header.`;

  if (auth.type === "bearer" || auth.type === "basic") {
    const [, scheme, proof = ""] = /^(\w+) +(.*)$/.exec(given) ?? [];
    const matches =
      auth.type === "bearer"
        ? isSame(proof, secret)
        : isSame(Buffer.from(proof, "base64").toString(), `${auth.user}:${secret}`);
    if (matches && scheme?.toLowerCase() === auth.type) return undefined;
    return `Its ${header} header does not match the secret "${auth.secret}".`;
  }

  const body = await call.body();
  const mismatch = `The signature in its ${header} header does not match.`;
  if (auth.type === "hmac") {
    const { algorithm, encoding, prefix } = auth;
    const spelt = (text: string) => (encoding === "hex" ? text.toLowerCase() : text);
    if (isSame(spelt(given), spelt(prefix + createHmac(algorithm, secret).update(body).digest(encoding))))
      return undefined;
    return `${mismatch} Check the secret "${auth.secret}", and the algorithm, encoding and prefix.`;
  }

  const { proofOf, advice } = SCHEMES[auth.type];
  const proof = proofOf(given, secret, { ...call, body });
  if (!proof.given.some((one) => proof.expected.some((expected) => isSame(one, expected))))
    return `${mismatch} Check that the secret "${auth.secret}" ${advice}.`;
  const offS = "time" in proof ? Math.abs(Math.floor(nowMs / 1000) - Number(proof.time)) : 0;
  return offS <= TOLERANCE_S
    ? undefined
    : `It was signed ${offS} seconds off this server's clock, and ${TOLERANCE_S} are allowed.`;
}

/** Anyone can call a webhook, so each flow's refusals are logged once a minute at most. */
const lately = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });

/** A refusal starts no run, so only the log can show that a sender has the wrong secret. */
export function refuseCaller(flowId: string, auth: WebhookAuth, fault: string): Reply {
  if (!lately.has(flowId)) {
    lately.set(flowId, true);
    log("warn", `A webhook call was refused. ${fault}`, { flowId });
  }
  // Some callers send a password only after they are asked for it.
  return errorReply(
    new ApiError(401, "UNAUTHENTICATED", `The header ${headersOf(auth)[0]} is missing or not valid.`),
    auth.type === "basic" ? { "www-authenticate": 'Basic realm="Webhook", charset="UTF-8"' } : {},
  );
}
