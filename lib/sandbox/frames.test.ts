import fc from "fast-check";
import { expect, test } from "vitest";
import { createFrameReader, encodeFrame, PREFIX_BYTES } from "./frames";

const text = fc.string({ unit: "grapheme" });
const message = fc.record(
  {
    type: text,
    body: fc.oneof(text, fc.uint8Array()),
    content: fc.oneof(text, fc.constant("\uFEFF\0"), fc.uint8Array()),
  },
  { requiredKeys: ["type"], noNullPrototype: true },
);

test("messages survive being cut into chunks of any size, read into one reused buffer", () => {
  fc.assert(
    fc.property(fc.array(message), fc.integer({ min: 1, max: 200 }), (messages, size) => {
      const received = [];
      const read = createFrameReader((item) => received.push(item));
      const stream = Buffer.concat(messages.map(encodeFrame));
      const chunk = new Uint8Array(size);
      for (let at = 0; at < stream.length; at += size) read(chunk.subarray(0, stream.copy(chunk, 0, at, at + size)));
      expect(received).toEqual(messages);
    }),
    { seed: 1 },
  );
});

test("a text that is left encoded arrives as its UTF-8", () => {
  const received = [];
  createFrameReader((item) => received.push(item))(encodeFrame({ type: "run", body: "é", leavesEncoded: true }));
  expect(received).toEqual([{ type: "run", body: Uint8Array.of(0xc3, 0xa9) }]);
});

test("a frame past the limit is refused by its prefix alone", () => {
  const read = createFrameReader(() => {}, 100);
  expect(() => read(encodeFrame({ type: "big", body: "x".repeat(100) }).subarray(0, PREFIX_BYTES))).toThrow(RangeError);
});
