// The caller's end of a bridge call: between the packets of a guest and the payloads that a bridge takes and gives.
import { READINGS } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import { httpRequest, type HttpAnswer, type Refused } from "@/lib/actions/http";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { isPlainText, textOf } from "@/lib/script/values/response-text";
import type { Packet } from "./sandbox";

export const packetLength = ({ json, content }: Packet): number => json.length + (content?.length ?? 0);

export function toPacket(payload: Payload): Packet {
  const fields = payload as JsonObject | null;
  if (!(fields?.body instanceof Uint8Array)) return { json: stringifyJson(payload as Json) };
  const { body, ...head } = fields;
  return { json: stringifyJson(head), content: body as unknown as Uint8Array<ArrayBuffer> };
}

/** A packet's content is its payload's `body`. */
export function joinPacket({ json, content }: Packet, jsonDepth: number, jsonValues?: number): Payload {
  const value = parseJson(json, jsonDepth, jsonValues);
  return content !== undefined && isJsonObject(value) ? { ...value, body: content } : value;
}

/** Spares a guest the decoding of most responses. */
function withTextVerdict(answer: HttpAnswer | Refused): Payload {
  if ("refusal" in answer || !answer.body) return answer;
  const types = answer.headers.flatMap(([name, value]) => (name === "content-type" ? value : []));
  return { ...answer, isPlainText: isPlainText(answer.body, types.join(", ")) };
}

/** Python's codecs differ from the Encoding Standard's, so it has the other responses decoded here. */
function decodeForGuest({ json, content = "" }: Packet): Packet {
  const { contentType } = JSON.parse(json) as { contentType?: string };
  const text = typeof content === "string" ? content : textOf(content, contentType);
  const { charset = "utf-8" } = mediaTypeOf(contentType);
  return { json: JSON.stringify({ isValid: text !== undefined, charset }), content: text };
}

export async function servePacket(
  method: string,
  packet: Packet,
  call: (method: string, input: Payload) => Promise<Payload>,
  jsonDepth: number,
  jsonValues?: number,
): Promise<Packet> {
  // The bridge takes them at once. Waiting for it would let a later call overtake this one.
  if (packet.readings) call(READINGS, packet.readings as Json).catch(() => {});
  if (method === "text.decode") return decodeForGuest(packet);
  const answer = await call(method, joinPacket(packet, jsonDepth, jsonValues));
  return toPacket(method === httpRequest.name ? withTextVerdict(answer as HttpAnswer | Refused) : answer);
}
