import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { InvalidFlowError } from "@/lib/engine/problem";
import { stringifyJson } from "@/lib/flow/json-text";
import { JSON_TYPE } from "@/lib/flow/media-type";
import { ApiError } from "@/lib/sdk";
import { outageOf } from "../outage";
import { logFault } from "../log";

/** An answer as plain data. Writing it straight to the socket is several times quicker than building a `Response`. */
export interface Reply {
  status: number;
  headers: OutgoingHttpHeaders;
  body?: string | Uint8Array;
  /** In place of `body`. It is read only as fast as its caller takes it. */
  stream?: { size: number; pieces: AsyncIterable<Uint8Array> };
}

/** An answer that its caller has stopped reading for this long is cut off. */
export const UNREAD_MS = 60_000;
/** The system's own buffers take an answer of this size at once. */
const BUFFERED_BYTES = 65_536;

export const jsonReply = (status: number, value: unknown, headers?: OutgoingHttpHeaders): Reply => ({
  status,
  headers: { "content-type": JSON_TYPE, ...headers },
  body: stringifyJson(value),
});

const HEADERS_BY_STATUS: Record<number, OutgoingHttpHeaders> = {
  401: { "www-authenticate": "Bearer" },
  408: { connection: "close" },
  429: { "retry-after": "1" },
  503: { "retry-after": "5" },
};

export function toApiError(thrown: unknown): ApiError {
  if (thrown instanceof ApiError) return thrown;
  if (thrown instanceof InvalidFlowError)
    return new ApiError(400, "INVALID_FLOW", thrown.message, { problems: thrown.problems });
  logFault("answering a request", thrown);
  const outage = outageOf(thrown);
  if (outage) return new ApiError(503, "UNAVAILABLE", `${outage} Try again shortly.`);
  return new ApiError(500, "INTERNAL", "The server failed. Its log says why.");
}

/** The one place that turns a throw into an answer. An unexpected one is logged, and the caller learns nothing of it. */
export function errorReply(thrown: unknown, headers?: OutgoingHttpHeaders): Reply {
  const { status, code, message, details } = toApiError(thrown);
  const usual = details.retryAfter ? { "retry-after": String(details.retryAfter) } : HEADERS_BY_STATUS[status];
  return jsonReply(status, { error: { code, message, ...details } }, { ...usual, ...headers });
}

export const methodNotAllowed = (method: string, allowed: string[]): Reply =>
  errorReply(new ApiError(405, "METHOD_NOT_ALLOWED", `This address takes ${allowed.join(", ")}, not ${method}.`), {
    allow: allowed.join(", "),
  });

/** No answer of the API or of a webhook may act as a page of the editor's origin. */
export const INERT_HEADERS = { "content-security-policy": "sandbox", "x-content-type-options": "nosniff" };

function sendStream(response: ServerResponse, { status, headers }: Reply, { size, pieces }: Required<Reply>["stream"]) {
  response.writeHead(status, { ...headers, "content-length": size });
  if (response.req.method === "HEAD") return void response.end();
  response.setTimeout(UNREAD_MS);
  // An answer that fails part-way is broken off, so it cannot pass for a whole one.
  pipeline(pieces, response).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") logFault("sending a file", error);
  });
}

export function send(response: ServerResponse, reply: Reply): void {
  const { status, headers, body, stream } = reply;
  // A stream that breaks off part-way has no way to say why.
  if (response.headersSent) return void response.destroy();
  if (stream && status !== 204 && status !== 304) return sendStream(response, reply, stream);
  const hasBody = body !== undefined && status !== 204 && status !== 304;
  response.writeHead(status, { ...headers, ...(hasBody && { "content-length": Buffer.byteLength(body) }) });
  if (hasBody && body.length > BUFFERED_BYTES) response.setTimeout(UNREAD_MS);
  response.end(hasBody ? body : undefined);
}

/** Resolves when the answer has been sent, or its caller has gone. */
export const closeOf = (response: ServerResponse) =>
  new Promise<void>((resolve) => (response.destroyed ? resolve() : response.once("close", resolve)));
