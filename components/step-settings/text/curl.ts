import { valueAt } from "@/lib/flow/json";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { METHODS_WITH_BODY } from "@/lib/steps/http/config";
import type { TriggerConfig } from "@/lib/steps/trigger/config";

const MAX_BODY_CHARS = 2000;

const quote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A command for a POSIX shell that calls the webhook with the sample data. */
export function curlLine(origin: string, path: string, { methods, sample }: TriggerConfig): string {
  const method = methods.includes("POST") ? "POST" : (methods[0] ?? "POST");
  const filled = path.replace(/(?<=\/):(\w+)/g, (_, name: string) =>
    encodeURIComponent(jsonToText(valueAt(sample?.event, ["params", name]) ?? name.toUpperCase())),
  );
  const call = `curl ${method === "HEAD" ? "--head" : `-X ${method}`} ${quote(origin + filled)}`;
  if (!METHODS_WITH_BODY.includes(method)) return call;
  const body = stringifyJson(sample?.event?.body ?? sample?.input ?? {});
  return `${call} -H 'content-type: application/json' -d ${quote(body.length > MAX_BODY_CHARS ? "{}" : body)}`;
}
