// Messages as bytes on a pipe: the lengths of the head, the body and the content, the kinds of the last two, and then
// the three themselves, the head as JSON. lib/script/python/runnel/_frames.py writes and reads the same.
import type { Body } from "./sandbox";

export const PREFIX_BYTES = 14;
const [NO_BODY, TEXT_BODY, BYTES_BODY] = [0, 1, 2];
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Making a buffer costs more than filling a small one, so small frames are cut from a larger. None is used twice. */
const SLAB_BYTES = 128 * 1024;
let slab = new Uint8Array(0);

function takeRoom(bytes: number): Uint8Array {
  if (bytes > slab.length) slab = new Uint8Array(Math.max(bytes, SLAB_BYTES));
  const room = slab.subarray(0, bytes);
  slab = bytes < SLAB_BYTES ? slab.subarray(bytes) : new Uint8Array(0);
  return room;
}

const mostBytes = (part: Body) => (typeof part === "string" ? 3 * part.length : part.length);

function put(part: Body, room: Uint8Array): number {
  if (typeof part === "string") return encoder.encodeInto(part, room).written;
  room.set(part);
  return part.length;
}

const kindOf = (part?: Body) => (part === undefined ? NO_BODY : typeof part === "string" ? TEXT_BODY : BYTES_BODY);

interface Message {
  type: string;
  body?: Body;
  content?: Body;
  /** The reader gets a body of text as its UTF-8. */
  leavesEncoded?: boolean;
}

export function encodeFrame({ body, content, leavesEncoded, ...head }: Message): Uint8Array {
  // A head holds none of a user's numbers, so it needs no lossless JSON.
  const parts = [JSON.stringify(head), body ?? "", content ?? ""];
  const room = takeRoom(parts.reduce((sum, part) => sum + mostBytes(part), PREFIX_BYTES));
  const prefix = new DataView(room.buffer, room.byteOffset);
  let end = PREFIX_BYTES;
  parts.forEach((part, index) => {
    const length = put(part, room.subarray(end));
    prefix.setUint32(4 * index, length);
    end += length;
  });
  prefix.setUint8(12, leavesEncoded ? BYTES_BODY : kindOf(body));
  prefix.setUint8(13, kindOf(content));
  return room.subarray(0, end);
}

// The copy gives bytes a buffer of their own, as readers of `.buffer` expect.
const readPart = (bytes: Uint8Array, kind: number) =>
  kind === TEXT_BODY ? decoder.decode(bytes) : new Uint8Array(bytes);

/**
 * Returns the function to give each chunk to, which keeps no hold on the chunk.
 * It throws when a frame is not one, and as soon as a prefix promises more than `maxBytes`.
 */
export function createFrameReader(receive: (message: unknown) => void, maxBytes = Infinity) {
  const prefixBytes = new Uint8Array(PREFIX_BYTES);
  const prefix = new DataView(prefixBytes.buffer);
  let target = prefixBytes;
  let filled = 0;

  function deliver(parts: Uint8Array) {
    const headEnd = prefix.getUint32(0);
    const bodyEnd = headEnd + prefix.getUint32(4);
    const [bodyKind, contentKind] = [prefix.getUint8(12), prefix.getUint8(13)];
    receive({
      ...(JSON.parse(decoder.decode(parts.subarray(0, headEnd))) as object),
      ...(bodyKind !== NO_BODY && { body: readPart(parts.subarray(headEnd, bodyEnd), bodyKind) }),
      ...(contentKind !== NO_BODY && { content: readPart(parts.subarray(bodyEnd), contentKind) }),
    });
  }

  return (chunk: Uint8Array): void => {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + target.length - filled);
      target.set(part, filled);
      at += part.length;
      filled += part.length;
      if (filled < target.length) return;
      filled = 0;
      if (target !== prefixBytes) {
        const parts = target;
        target = prefixBytes;
        deliver(parts);
        continue;
      }
      const length = prefix.getUint32(0) + prefix.getUint32(4) + prefix.getUint32(8);
      if (length > maxBytes) throw new RangeError(`A frame of ${length} bytes is too large.`);
      if (at + length > chunk.length) target = new Uint8Array(length);
      else deliver(chunk.subarray(at, (at += length)));
    }
  };
}
