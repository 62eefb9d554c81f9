// Messages as bytes on a pipe: the lengths of the head and the body, the body's kind, the head as JSON, the body.
import type { Body } from "./protocol";

const PREFIX_BYTES = 9;
const [NO_BODY, TEXT_BODY, BYTES_BODY] = [0, 1, 2];
const encoder = new TextEncoder();
const decoder = new TextDecoder();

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

export function encodeFrame({ body, ...head }: { type: string; body?: Body }): Uint8Array {
  // A head holds none of a user's numbers, so it needs no lossless JSON.
  const headText = JSON.stringify(head);
  const room = takeRoom(PREFIX_BYTES + mostBytes(headText) + mostBytes(body ?? ""));
  const headLength = put(headText, room.subarray(PREFIX_BYTES));
  const bodyLength = put(body ?? "", room.subarray(PREFIX_BYTES + headLength));
  const prefix = new DataView(room.buffer, room.byteOffset);
  prefix.setUint32(0, headLength);
  prefix.setUint32(4, bodyLength);
  prefix.setUint8(8, body === undefined ? NO_BODY : typeof body === "string" ? TEXT_BODY : BYTES_BODY);
  return room.subarray(0, PREFIX_BYTES + headLength + bodyLength);
}

/**
 * Returns the function to give each chunk to, which keeps no hold on the chunk.
 * It throws when a frame is not one, and as soon as a prefix promises more than `maxBytes`.
 */
export function createFrameReader(receive: (message: unknown) => void, maxBytes = Infinity) {
  const prefixBytes = new Uint8Array(PREFIX_BYTES);
  const prefix = new DataView(prefixBytes.buffer);
  let target = prefixBytes;
  let filled = 0;

  function deliver(content: Uint8Array) {
    const headLength = prefix.getUint32(0);
    const head = JSON.parse(decoder.decode(content.subarray(0, headLength))) as object;
    const body = content.subarray(headLength);
    const kind = prefix.getUint8(8);
    // The copy gives bytes a buffer of their own, as readers of `.buffer` expect.
    receive(
      kind === NO_BODY ? head : { ...head, body: kind === TEXT_BODY ? decoder.decode(body) : new Uint8Array(body) },
    );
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
        const content = target;
        target = prefixBytes;
        deliver(content);
        continue;
      }
      const length = prefix.getUint32(0) + prefix.getUint32(4);
      if (length > maxBytes) throw new RangeError(`A frame of ${length} bytes is too large.`);
      if (at + length > chunk.length) target = new Uint8Array(length);
      else deliver(chunk.subarray(at, (at += length)));
    }
  };
}
