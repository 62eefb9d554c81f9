// Node.js's Buffer. The package lacks the encoding `base64url`.
import { Buffer } from "buffer";

const isForUrls = (encoding: unknown) => String(encoding).toLowerCase() === "base64url";
const { from, byteLength } = Buffer;
const { toString } = Buffer.prototype;

// Its decoder of Base64 takes both alphabets.
Buffer.from = ((data: string, encoding: BufferEncoding, ...rest: []) =>
  from(data, isForUrls(encoding) ? "base64" : encoding, ...rest)) as typeof from;

Buffer.byteLength = (data, encoding) => byteLength(data, isForUrls(encoding) ? "base64" : encoding);

Buffer.prototype.toString = function (this: Buffer, encoding?: BufferEncoding, start?: number, end?: number) {
  if (!isForUrls(encoding)) return toString.call(this, encoding, start, end);
  return toString.call(this, "base64", start, end).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
};

export { Buffer };
