// Messages as bytes on a pipe: the lengths of the head and the body, the body's kind, the head as JSON, the body.
import type { Body } from "./protocol";

const PREFIX_BYTES = 9;
const [NO_BODY, TEXT_BODY, BYTES_BODY] = [0, 1, 2];
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function encodeFrame({ body, ...head }: { type: string; body?: Body }): Uint8Array {
  // A head holds none of a user's numbers, so it needs no lossless JSON.
  const headBytes = encoder.encode(JSON.stringify(head));
  const bodyBytes = typeof body === "string" ? encoder.encode(body) : body;
  const frame = new Uint8Array(PREFIX_BYTES + headBytes.length + (bodyBytes?.length ?? 0));
  const prefix = new DataView(frame.buffer);
  prefix.setUint32(0, headBytes.length);
  prefix.setUint32(4, bodyBytes?.length ?? 0);
  prefix.setUint8(8, body === undefined ? NO_BODY : typeof body === "string" ? TEXT_BODY : BYTES_BODY);
  frame.set(headBytes, PREFIX_BYTES);
  if (bodyBytes) frame.set(bodyBytes, PREFIX_BYTES + headBytes.length);
  return frame;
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
