// The caller's end of a bridge call: between the packets of a guest and the payloads that a bridge takes and gives.
import type { Payload } from "@/lib/actions/define-action";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import type { Packet } from "./sandbox";

export const packetLength = ({ json, content }: Packet): number => json.length + (content?.length ?? 0);

export function toPacket(payload: Payload): Packet {
  const fields = payload as JsonObject | null;
  if (!(fields?.body instanceof Uint8Array)) return { json: stringifyJson(payload as Json) };
  const { body, ...head } = fields;
  return { json: stringifyJson(head), content: body as unknown as Uint8Array<ArrayBuffer> };
}

/** A packet's content is its payload's `body`. */
export function joinPacket({ json, content }: Packet, jsonDepth: number): Payload {
  const value = parseJson(json, jsonDepth);
  return content !== undefined && isJsonObject(value) ? { ...value, body: content } : value;
}

export const servePacket = async (
  method: string,
  packet: Packet,
  call: (method: string, input: Payload) => Promise<Payload>,
  jsonDepth: number,
): Promise<Packet> => toPacket(await call(method, joinPacket(packet, jsonDepth)));
