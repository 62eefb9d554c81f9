import type { WebhookReply } from "@/lib/host";
import { isFile, isStored, typeHeaderOf } from "@/lib/flow/file";
import { attachmentHeader } from "@/lib/flow/file-name";
import { jsonToText, stringifyOutgoing } from "@/lib/flow/json-text";
import { JSON_TYPE } from "@/lib/flow/media-type";
import type { Reply } from "../../base/http/reply";
import type { Database } from "../../db";
import { streamOf } from "../stored-file";

const BODIES = {
  json: { type: JSON_TYPE, write: stringifyOutgoing },
  text: { type: "text/plain; charset=utf-8", write: jsonToText },
  base64: { type: "application/octet-stream", write: (body) => Buffer.from(jsonToText(body), "base64") },
  file: {
    type: "",
    write: (body) => (isFile(body) && !isStored(body) ? Buffer.from(body.base64, "base64") : undefined),
  },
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
  const ofFile = bodyType === "file" &&
    isFile(body) && { "content-type": typeHeaderOf(body), "content-disposition": attachmentHeader(body.filename) };
  // With a string for a body, Node would write the headers as UTF-8 too, where clients read Latin-1.
  return {
    status,
    headers: { "content-type": type, ...ofFile, ...Object.fromEntries(allowed) },
    body: typeof content === "string" ? Buffer.from(content) : content,
  };
}

/** As `toHttpReply`, with the bytes of a stored file. The step has checked that its run was given that. */
export async function toWholeReply(reply: WebhookReply, db: Database, projectId: string): Promise<Reply> {
  const { bodyType, body } = reply;
  if (bodyType !== "file" || !isFile(body) || !isStored(body)) return toHttpReply(reply);
  return { ...toHttpReply(reply), stream: await streamOf(db, projectId, body.id) };
}
