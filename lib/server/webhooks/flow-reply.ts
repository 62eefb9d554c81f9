import { validateHeaderName, validateHeaderValue } from "node:http";
import type { WebhookReply } from "@/lib/engine/host";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import { JSON_TYPE, type Reply } from "../http/reply";

const BODIES = {
  json: { type: JSON_TYPE, write: stringifyJson },
  text: { type: "text/plain; charset=utf-8", write: jsonToText },
  base64: { type: "application/octet-stream", write: (body) => Buffer.from(jsonToText(body), "base64") },
} satisfies Record<WebhookReply["bodyType"], { type: string; write(body: WebhookReply["body"]): Reply["body"] }>;

const WITHHELD_HEADERS = new Set([
  // These would act on the editor's whole origin.
  ...["set-cookie", "clear-site-data", "service-worker-allowed", "strict-transport-security", "alt-svc", "nel"],
  // These belong to the connection.
  ...["content-length", "transfer-encoding", "connection", "keep-alive", "upgrade", "trailer"],
]);

function checkedHeader(name: string, text: string): [string, string] {
  // Node writes a header's characters as single bytes, and clients read a file's name from them as UTF-8.
  const value = Buffer.from(text).toString("latin1");
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw stepError("config", `The header "${name}" has a character in its name or value that HTTP does not allow.`);
  }
  return [name.toLowerCase(), value];
}

/** A `respond` step's answer as it is sent. Throws a `StepError` if HTTP cannot carry it. */
export function toHttpReply({ status, headers, bodyType, body }: WebhookReply): Reply {
  const { type, write } = BODIES[bodyType];
  const allowed = Object.entries(headers)
    .map(([name, value]) => checkedHeader(name, value))
    .filter(([name]) => !WITHHELD_HEADERS.has(name));
  const content = write(body);
  // With a string for a body, Node would encode the headers a second time.
  return {
    status,
    headers: { "content-type": type, ...Object.fromEntries(allowed) },
    body: typeof content === "string" ? Buffer.from(content) : content,
  };
}
