import type { WebhookReply } from "@/lib/host";
import { jsonToText, stringifyOutgoing } from "@/lib/flow/json-text";
import { JSON_TYPE } from "@/lib/flow/media-type";
import type { Reply } from "../../base/http/reply";

const BODIES = {
  json: { type: JSON_TYPE, write: stringifyOutgoing },
  text: { type: "text/plain; charset=utf-8", write: jsonToText },
  base64: { type: "application/octet-stream", write: (body) => Buffer.from(jsonToText(body), "base64") },
} satisfies Record<WebhookReply["bodyType"], { type: string; write(body: WebhookReply["body"]): Reply["body"] }>;

const WITHHELD_HEADERS = new Set([
  // These would act on the editor's whole origin.
  ...["set-cookie", "clear-site-data", "service-worker-allowed", "strict-transport-security", "alt-svc", "nel"],
  // These belong to the connection.
  ...["content-length", "transfer-encoding", "connection", "keep-alive", "upgrade", "trailer"],
]);

/** A `respond` step's answer as it is sent. The step has checked its headers and put their names in lower case. */
export function toHttpReply({ status, headers, bodyType, body }: WebhookReply): Reply {
  const { type, write } = BODIES[bodyType];
  const allowed = Object.entries(headers).filter(([name]) => !WITHHELD_HEADERS.has(name));
  const content = write(body);
  // With a string for a body, Node would write the headers as UTF-8 too, where clients read Latin-1.
  return {
    status,
    headers: { "content-type": type, ...Object.fromEntries(allowed) },
    body: typeof content === "string" ? Buffer.from(content) : content,
  };
}
