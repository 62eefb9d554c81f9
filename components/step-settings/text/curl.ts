import { valueAt } from "@/lib/flow/json";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { METHODS_WITH_BODY } from "@/lib/steps/http/config";
import type { TriggerConfig, WebhookAuth } from "@/lib/steps/trigger/config";

const MAX_BODY_CHARS = 2000;

const quote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

const IN_HEX = "-r | cut -d' ' -f1";
const IN_BASE64 = "-binary | openssl base64 -A";
const STANDARD_KEY = `-mac HMAC -macopt hexkey:$(printf %s "\${SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \\n')`;

/** `words` are already quoted. */
const digest = (words: string, options: string) => `"$(printf %s ${words} | openssl dgst ${options})"`;

/** The shell variable SECRET stands for the secret's value. `before` sets those that the other parts use. */
function authParts(
  auth: WebhookAuth,
  address: string,
  body: string,
): { before?: string; address?: string; options: string } {
  const before = "T=$(date +%s);";
  const inHex = `-sha256 -hmac "$SECRET" ${IN_HEX}`;
  switch (auth.type) {
    case "bearer":
      return { options: '-H "authorization: Bearer $SECRET"' };
    case "basic":
      return { options: `-u ${quote(`${auth.user}:`)}"$SECRET"` };
    case "hmac": {
      const how = `-${auth.algorithm} -hmac "$SECRET" ${auth.encoding === "hex" ? IN_HEX : IN_BASE64}`;
      return { options: `-H ${quote(`${auth.header}: ${auth.prefix}`)}${digest(quote(body), how)}` };
    }
    case "stripe":
      return { before, options: `-H "stripe-signature: t=$T,v1="${digest(`"$T."${quote(body)}`, inHex)}` };
    case "slack": {
      const signature = digest(`"v0:$T:"${quote(body)}`, inHex);
      return { before, options: `-H "x-slack-request-timestamp: $T" -H "x-slack-signature: v0="${signature}` };
    }
    case "standard": {
      const signature = digest(`"msg_$T.$T."${quote(body)}`, `-sha256 ${STANDARD_KEY} ${IN_BASE64}`);
      return {
        before,
        options: `-H "webhook-id: msg_$T" -H "webhook-timestamp: $T" -H "webhook-signature: v1,"${signature}`,
      };
    }
    case "twilio":
      return {
        before: `U=${quote(`${address}?bodySHA256=`)}${digest(quote(body), `-sha256 ${IN_HEX}`)};`,
        address: '"$U"',
        options: `-H "x-twilio-signature: "${digest('"$U"', `-sha1 -hmac "$SECRET" ${IN_BASE64}`)}`,
      };
  }
}

/** A command for a POSIX shell that calls the webhook with the sample data. */
export function curlLine(origin: string, path: string, { methods, sample, auth }: TriggerConfig): string {
  const method = methods.includes("POST") ? "POST" : (methods[0] ?? "POST");
  const filled = path.replace(/(?<=\/):(\w+)/g, (_, name: string) =>
    encodeURIComponent(jsonToText(valueAt(sample?.event, ["params", name]) ?? name.toUpperCase())),
  );
  const data = stringifyJson(sample?.event?.body ?? sample?.input ?? {});
  const body = !METHODS_WITH_BODY.includes(method) ? "" : data.length > MAX_BODY_CHARS ? "{}" : data;
  const signed = auth && authParts(auth, origin + filled, body);
  const call = `curl ${method === "HEAD" ? "--head" : `-X ${method}`} ${signed?.address ?? quote(origin + filled)}`;
  const sent = body && `-H 'content-type: application/json' -d ${quote(body)}`;
  return [signed?.before, call, signed?.options, sent].filter(Boolean).join(" ");
}
