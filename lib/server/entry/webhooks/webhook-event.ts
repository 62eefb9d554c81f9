import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Json, JsonObject } from "@/lib/flow/json";
import { parseRunValue } from "@/lib/flow/json-text";
import type { SizeLimits } from "@/lib/flow/limits";
import { decodeText, mediaTypeOf, parseJsonBody } from "../../base/http/body-text";
import { inflate } from "../../base/http/read-body";
import { NO_MASK, type Mask } from "../../project/secrets/mask";
import { headerOf } from "./check-caller";
import { fileValue, groupFields, parseMultipart, parseUrlEncoded } from "./form-fields";
import { paramsOf } from "./path-table";
import type { Listener } from "./webhooks";

const FORM = "application/x-www-form-urlencoded";
const isJsonType = (type: string) => /[/+]json$/.test(type);
const isTextType = (type: string) => /^$|^text\/|[/+-](xml|yaml|javascript|ndjson|jsonl|graphql|csv)$/.test(type);
const opensLikeJson = (bytes: Buffer) => /^\s*[[{]/.test(bytes.toString("utf8", 0, 64));

/** Runnel's own cookies are named with this prefix. Webhooks share the editor's origin, so browsers send them here too. */
const isOwnCookie = (cookie: string) => /^\s*(__Secure-|__Host-)?runnel[._-]/i.test(cookie);

function visibleHeaders({ cookie, ...headers }: IncomingHttpHeaders, listeners: Listener[]): JsonObject {
  for (const { config } of listeners) if (config.auth) Reflect.deleteProperty(headers, headerOf(config.auth));
  const others = cookie?.split(";").filter((one) => !isOwnCookie(one));
  return { ...(headers as JsonObject), ...(others?.length && { cookie: others.join(";").trim() }) };
}

async function parseBody(bytes: Buffer, contentType: string | undefined, maxDepth: number): Promise<Json> {
  if (bytes.length === 0) return {};
  const { essence, charset } = mediaTypeOf(contentType);
  // `curl -d` labels whatever it sends as a form, and a real form would have escaped the bracket.
  if (isJsonType(essence) || ((essence === FORM || essence === "") && opensLikeJson(bytes)))
    return parseJsonBody(decodeText(bytes, charset), maxDepth, parseRunValue);
  if (essence === FORM) return parseUrlEncoded(bytes, charset);
  if (essence === "multipart/form-data") return parseMultipart(bytes, contentType ?? "");
  return isTextType(essence) ? decodeText(bytes, charset) : fileValue(null, essence, bytes);
}

/** Text with its byte-order mark and spacing as sent, or base64 when the body is not text. */
function rawBodyOf(bytes: Buffer, contentType: string | undefined): string {
  const { essence, charset } = mediaTypeOf(contentType);
  const isText = isJsonType(essence) || isTextType(essence) || essence === FORM;
  return isText ? decodeText(bytes, charset, { ignoreBOM: true }) : bytes.toString("base64");
}

export interface Call {
  incoming: IncomingMessage;
  url: URL;
  segments: string[];
  /** The body as it was sent. */
  received: Buffer;
  /** All who will hear of it. The first one has let the caller in. */
  listeners: Listener[];
}

/** Reads the call, and gives the function that makes its `event` for each listener. */
export async function readCall({ incoming, url, segments, received, listeners }: Call, mask: Mask, limits: SizeLimits) {
  const contentType = incoming.headers["content-type"];
  const bytes = await inflate(received, incoming, limits.requestBytes);
  // A body has room for a million guesses at a secret, so it is masked only for a caller who has proved who they are.
  const bodyMask = listeners[0]?.config.auth ? mask : NO_MASK;
  const shared = {
    method: incoming.method ?? "POST",
    body: bodyMask.json(await parseBody(bytes, contentType, limits.jsonDepth)),
    // Otherwise an editor could read a caller's token by taking `auth` off the trigger.
    headers: mask.json(visibleHeaders(incoming.headers, listeners)),
    query: mask.json(groupFields(url.searchParams)),
  };
  return ({ path, config }: Listener): JsonObject => ({
    ...shared,
    params: paramsOf(path, segments),
    ...(config.rawBody && { rawBody: bodyMask.text(rawBodyOf(bytes, contentType)) }),
  });
}
