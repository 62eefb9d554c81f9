import { valueAt } from "@/lib/flow/json";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { METHODS_WITH_BODY } from "@/lib/steps/http/config";
import type { TriggerConfig, WebhookAuth } from "@/lib/steps/trigger/config";

const MAX_BODY_CHARS = 2000;

const quote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** The shell variable SECRET stands for the secret's value. */
function authOption(auth: WebhookAuth, body: string): string {
  if (auth.type === "bearer") return '-H "authorization: Bearer $SECRET"';
  if (auth.type === "basic") return `-u ${quote(`${auth.user}:`)}"$SECRET"`;
  const encode = auth.encoding === "hex" ? "-r | cut -d' ' -f1" : "-binary | openssl base64 -A";
  const sign = `printf %s ${quote(body)} | openssl dgst -${auth.algorithm} -hmac "$SECRET" ${encode}`;
  return `-H ${quote(`${auth.header}: ${auth.prefix}`)}"$(${sign})"`;
}

/** A command for a POSIX shell that calls the webhook with the sample data. */
export function curlLine(origin: string, path: string, { methods, sample, auth }: TriggerConfig): string {
  const method = methods.includes("POST") ? "POST" : (methods[0] ?? "POST");
  const filled = path.replace(/(?<=\/):(\w+)/g, (_, name: string) =>
    encodeURIComponent(jsonToText(valueAt(sample?.event, ["params", name]) ?? name.toUpperCase())),
  );
  const call = `curl ${method === "HEAD" ? "--head" : `-X ${method}`} ${quote(origin + filled)}`;
  const data = stringifyJson(sample?.event?.body ?? sample?.input ?? {});
  const body = !METHODS_WITH_BODY.includes(method) ? "" : data.length > MAX_BODY_CHARS ? "{}" : data;
  const options = [auth && authOption(auth, body), body && `-H 'content-type: application/json' -d ${quote(body)}`];
  return [call, ...options.filter(Boolean)].join(" ");
}
