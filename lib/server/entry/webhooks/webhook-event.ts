import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { fileOf, fileValue } from "@/lib/flow/file";
import { baseName, filenameIn, isSentAsFile } from "@/lib/flow/file-name";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { JsonLimits } from "@/lib/flow/limits";
import { FORM_TYPE, isJsonType, isTextType, mediaTypeOf, type MediaType } from "@/lib/flow/media-type";
import { decodeText, headerText } from "@/lib/flow/text";
import { writePieces } from "@/lib/host/files";
import { parseJsonBody, requireText } from "../../base/http/body-text";
import type { Body } from "../../base/http/bodies";
import { mapCredentials } from "../../project/secrets/caller-credentials";
import type { Keyring } from "../../project/secrets/keyring";
import { NO_MASK } from "../../project/secrets/mask";
import { headersOf } from "./check-caller";
import { parseQuery, parseUrlEncoded } from "./form-fields";
import { parseMultipart } from "./multipart";
import { paramsOf } from "./path-table";
import type { Uploads } from "./uploads";
import type { Listener } from "./webhooks";

/** Runnel's own cookies are named with this prefix. Webhooks share the editor's origin, so browsers send them here too. */
const isOwnCookie = (cookie: string) => /^\s*(__Secure-|__Host-)?runnel[._-]/i.test(cookie);

function visibleHeaders({ cookie, ...headers }: IncomingHttpHeaders, listeners: Listener[]): JsonObject {
  for (const { config } of listeners)
    for (const name of config.auth ? headersOf(config.auth) : []) Reflect.deleteProperty(headers, name);
  const others = cookie?.split(";").filter((one) => !isOwnCookie(one));
  const visible = Object.entries({ ...headers, ...(others?.length && { cookie: others.join(";").trim() }) });
  return Object.fromEntries(
    visible.map(([name, value = ""]) => [name, typeof value === "string" ? headerText(value) : value]),
  );
}

/** `toFile` takes bytes that are no text. */
export function parseBody(
  bytes: Buffer,
  type: MediaType,
  limits: JsonLimits,
  toFile = (): Json | Promise<Json> => fileValue(null, type.essence, bytes),
): Json | Promise<Json> {
  if (bytes.length === 0) return {};
  const { essence, charset } = type;
  if (isJsonType(essence)) return parseJsonBody(requireText(bytes, charset), limits);
  if (essence === "multipart/form-data") return parseMultipart([bytes], type);
  const text = isTextType(essence) ? decodeText(bytes, charset) : undefined;
  // `curl -d` labels whatever it sends as a form, and a real form would have escaped the bracket.
  if ((essence === FORM_TYPE || essence === "") && text && /^\s*[[{]/.test(text)) return parseJsonBody(text, limits);
  return essence === FORM_TYPE ? parseUrlEncoded(bytes, charset) : (text ?? toFile());
}

/** Text with its byte-order mark and spacing as sent, or base64 when the body is not text. */
const rawBodyOf = (bytes: Buffer, { essence, charset }: MediaType): string =>
  (isTextType(essence) ? decodeText(bytes, charset, { keepMark: true }) : undefined) ?? bytes.toString("base64");

export interface Call {
  incoming: IncomingMessage;
  url: URL;
  segments: string[];
  body: Body;
  /** Given when the call's files are stored. */
  uploads?: Uploads;
  /** All who will hear of it. The first one has let the caller in. */
  listeners: Listener[];
}

/** A file, or a form with files, is stored as it arrives. With `rawBody` it is held whole first. */
async function readValue({ incoming, body, uploads, listeners }: Call, type: MediaType, limits: JsonLimits) {
  if (!uploads) return body.parse((bytes) => parseBody(bytes, type, limits));
  const { "content-type": label, "content-disposition": disposition } = incoming.headers;
  const isMultipart = type.essence === "multipart/form-data";
  const store = async (pieces: AsyncIterable<Buffer> | Buffer[]): Promise<Json> =>
    isMultipart
      ? parseMultipart(pieces, type, uploads)
      : fileOf(
          baseName(filenameIn(disposition && headerText(disposition))),
          type.essence,
          await writePieces(uploads.create(), pieces),
        );
  const isEmpty = !Number(incoming.headers["content-length"]) && !incoming.headers["transfer-encoding"];
  if (isEmpty || !isSentAsFile(label, disposition))
    return body.parse((bytes) => parseBody(bytes, type, limits, () => store([bytes])));
  if (!listeners.some(({ config }) => config.rawBody))
    return { bytes: Buffer.alloc(0), value: await store(uploads.pieces(isMultipart)) };
  const { bytes } = await body.parse(() => null);
  return { bytes, value: await store([bytes]) };
}

/** Reads the call, and gives the function that makes its `event` for each listener. */
export async function readCall(call: Call, keyring: Keyring, limits: JsonLimits) {
  const { incoming, url, segments, listeners } = call;
  const type = mediaTypeOf(incoming.headers["content-type"]);
  const { bytes, value } = await readValue(call, type, limits);
  // Some callers repeat their token in the body.
  const auth = listeners[0]?.config.auth;
  const bodyMask = auth ? keyring.maskOf(auth.secret) : NO_MASK;
  const withoutSecrets = (fields: JsonObject) =>
    mapCredentials(bodyMask.json(fields), (value) => keyring.mask().text(value));
  const shared = {
    method: incoming.method ?? "POST",
    body: bodyMask.json(value),
    // Otherwise an editor could read a caller's token by taking `auth` off the trigger.
    headers: withoutSecrets(visibleHeaders(incoming.headers, listeners)),
    query: withoutSecrets(parseQuery(url)),
  };
  return ({ path, config }: Listener): JsonObject => ({
    ...shared,
    params: paramsOf(path, segments),
    ...(config.rawBody && { rawBody: bodyMask.text(rawBodyOf(bytes, type)) }),
  });
}
