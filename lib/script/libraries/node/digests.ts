// The hashes and random values of node:crypto. The rest of it needs a container.
import { md5 } from "@noble/hashes/legacy.js";
import host from "guest:host";
import { ask, HASH_NAMES } from "@/lib/script/guest/web/ask";
import { equalBytes, fromByteText, toByteText } from "@/lib/script/values/byte-text";
import { Buffer } from "./buffer";

type Data = string | Uint8Array;

const lacks = (what: string) =>
  new TypeError(`This runtime's crypto has no ${what}. The Container runtime has all of it.`);

function bytesOf(data: Data, encoding?: BufferEncoding): Uint8Array {
  if (typeof data === "string") return Buffer.from(data, encoding);
  if (data instanceof Uint8Array) return data;
  throw new TypeError(`A hash takes text or bytes, and was given ${data === null ? "null" : typeof data}.`);
}

function hashNamed(algorithm: string) {
  const name = HASH_NAMES.find((one) => one === algorithm.toUpperCase().replace(/^SHA-?/, "SHA-"));
  if (!name) throw lacks(algorithm);
  return name;
}

function gather(compute: (data: Uint8Array) => Uint8Array) {
  const parts: Uint8Array[] = [];
  return {
    update(data: Data, encoding?: BufferEncoding) {
      parts.push(Buffer.from(bytesOf(data, encoding)));
      return this;
    },
    digest(encoding?: BufferEncoding) {
      const bytes = Buffer.from(compute(Buffer.concat(parts)));
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
}

const members = {
  createHash(algorithm: string) {
    if (algorithm.toLowerCase() === "md5") return gather((data) => md5(new Uint8Array(data)));
    const hash = hashNamed(algorithm);
    return gather((data) => fromByteText(ask(host, "digest", hash, toByteText(data))));
  },
  createHmac(algorithm: string, key: Data) {
    const [hash, secret] = [hashNamed(algorithm), toByteText(bytesOf(key))];
    return gather((data) => fromByteText(ask(host, "hmac", hash, secret, toByteText(data))));
  },
  randomBytes: (count: number) => Buffer.from(fromByteText(ask(host, "random", count))),
  randomUUID: () => ask(host, "uuid"),
  timingSafeEqual: equalBytes,
};

export const digests = new Proxy(members, {
  get(target, key) {
    if (typeof key === "symbol" || key in target || key === "then") return Reflect.get(target, key);
    throw lacks(key);
  },
});
