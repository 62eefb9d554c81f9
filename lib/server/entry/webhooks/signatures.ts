// What the senders that sign more than the body put into their signatures.
import { createHash, createHmac } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { FORM_TYPE, mediaTypeOf } from "@/lib/flow/media-type";
import type { WebhookAuth } from "@/lib/steps/trigger/config";
import { parseUrlEncoded } from "./form-fields";

export interface SignedCall {
  headers: IncomingHttpHeaders;
  /** The path and the query, as they were sent. */
  target: string;
  /** The bytes as they were sent. */
  body: Buffer;
  publicUrl?: string;
}

interface Proof {
  /** One of these must be among `expected`. */
  given: string[];
  expected: string[];
  /** When it was signed, in seconds since 1970. */
  time?: string;
}

interface Scheme {
  /** The signature is in the first of these that the call has. */
  headers: [string, ...string[]];
  proofOf(signature: string, secret: string, call: SignedCall): Proof;
  /** What to check when it does not match. Follows the secret's name. */
  advice: string;
}

const sign = (key: string | Buffer, opening: string, body: Buffer, encoding: "hex" | "base64") =>
  createHmac("sha256", key).update(opening).update(body).digest(encoding);

const after = (prefix: string, parts: string[]) =>
  parts.map((part) => part.trim()).flatMap((part) => (part.startsWith(prefix) ? part.slice(prefix.length) : []));

/** The key is in Base64. Some senders hand out a secret with no prefix, and sign with its very text. */
function standardKeys(secret: string): (string | Buffer)[] {
  const decoded = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const isBase64 = /^(whsec_)?[\w+/-]+=*$/.test(secret) && decoded.length > 0;
  return [...(isBase64 ? [decoded] : []), secret];
}

/** Twilio signs the address that it was given, now with its port and now without. */
function addressesOf({ publicUrl, headers: { host }, target }: SignedCall): string[] {
  const origins = publicUrl ? [publicUrl] : [`https://${host}`, `http://${host}`];
  return origins
    .filter((origin) => URL.canParse(origin))
    .flatMap((origin) => {
      const { protocol, hostname, port } = new URL(origin);
      const ports = ["", `:${port || (protocol === "https:" ? 443 : 80)}`];
      return ports.map((one) => `${protocol}//${hostname}${one}${target}`);
    });
}

/** What follows the address. `undefined` for a body that the signature would not cover. */
function twilioFields({ headers, target, body }: SignedCall): string | undefined {
  const [, hash] = /[?&]bodySHA256=(\w*)/.exec(target) ?? [];
  if (hash !== undefined) return hash === createHash("sha256").update(body).digest("hex") ? "" : undefined;
  if (body.length === 0) return "";
  const { essence, charset } = mediaTypeOf(headers["content-type"]);
  if (essence !== FORM_TYPE) return undefined;
  try {
    const fields = parseUrlEncoded(body, charset);
    return Object.keys(fields)
      .sort()
      .flatMap((name) => [...new Set([fields[name]].flat())].sort().map((value) => `${name}${value as string}`))
      .join("");
  } catch {
    // A form that cannot be read did not come from Twilio.
    return undefined;
  }
}

export const SCHEMES = {
  stripe: {
    headers: ["stripe-signature"],
    advice: "is this endpoint's signing secret, which starts with whsec_",
    proofOf(signature, secret, { body }) {
      const parts = signature.split(",");
      const [time = ""] = after("t=", parts);
      return { time, given: after("v1=", parts), expected: [sign(secret, `${time}.`, body, "hex")] };
    },
  },
  slack: {
    headers: ["x-slack-signature"],
    advice: "is the app's signing secret, and not one of its tokens",
    proofOf(signature, secret, { headers, body }) {
      const time = String(headers["x-slack-request-timestamp"]);
      return { time, given: after("v0=", signature.split(",")), expected: [sign(secret, `v0:${time}:`, body, "hex")] };
    },
  },
  standard: {
    headers: ["webhook-signature", "svix-signature"],
    advice: "is this endpoint's signing secret",
    proofOf(signature, secret, { headers, body }) {
      const family = headers["webhook-signature"] === undefined ? "svix" : "webhook";
      const [id, time] = [String(headers[`${family}-id`]), String(headers[`${family}-timestamp`])];
      const expected = standardKeys(secret).map((key) => sign(key, `${id}.${time}.`, body, "base64"));
      return { time, given: after("v1,", signature.split(" ")), expected };
    },
  },
  twilio: {
    headers: ["x-twilio-signature"],
    advice: "is the account's auth token, and that RUNNEL_PUBLIC_URL is the address that Twilio calls",
    proofOf(signature, secret, call) {
      const settings = String(call.headers["x-twilio-webhooks-signature-settings"]);
      const algorithm = /algorithm *= *HMAC_SHA256/i.test(settings) ? "sha256" : "sha1";
      const fields = twilioFields(call);
      const signFor = (address: string) => createHmac(algorithm, secret).update(`${address}${fields}`).digest("base64");
      return { given: [signature], expected: fields === undefined ? [] : addressesOf(call).map(signFor) };
    },
  },
} satisfies Partial<Record<WebhookAuth["type"], Scheme>>;
