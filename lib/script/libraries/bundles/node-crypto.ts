// The hashes and random values of node:crypto. The rest of it needs a container.
import { hmac } from "@noble/hashes/hmac.js";
import { md5 } from "@noble/hashes/legacy.js";
import host from "guest:host";
import { ask, HASH_NAMES, MAX_RANDOM_BYTES } from "@/lib/script/guest/web/ask";
import { equalBytes, fromByteText, toByteText } from "@/lib/script/values/byte-text";
import { Buffer, lacks, serveModule } from "../node/module";

type Data = string | ArrayBufferView | ArrayBuffer;
type Derivation = [password: Data, salt: Data, iterations: number, length: number, algorithm: string];

/** A copy, so that the script may reuse its own. */
function bytesOf(data: Data, encoding?: BufferEncoding): Uint8Array {
  if (typeof data === "string") return new Uint8Array(Buffer.from(data, encoding));
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  if (data instanceof ArrayBuffer) return new Uint8Array(data.slice(0));
  throw new TypeError(`A hash takes text or bytes, and was given ${data === null ? "null" : typeof data}.`);
}

const isMd5 = (algorithm: string) => algorithm.toLowerCase() === "md5";

function hashNamed(algorithm: string) {
  const name = HASH_NAMES.find((one) => one === algorithm.toUpperCase().replace(/^(RSA-)?SHA-?/, "SHA-"));
  if (!name) throw lacks("crypto", algorithm);
  return name;
}

function gather(compute: (data: Uint8Array) => Uint8Array) {
  const parts: Uint8Array[] = [];
  return {
    update(data: Data, encoding?: BufferEncoding) {
      parts.push(bytesOf(data, encoding));
      return this;
    },
    digest(encoding?: BufferEncoding | "buffer") {
      const bytes = Buffer.from(compute(new Uint8Array(Buffer.concat(parts))));
      return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
    },
  };
}

function createHash(algorithm: string) {
  if (isMd5(algorithm)) return gather(md5);
  const hash = hashNamed(algorithm);
  return gather((data) => fromByteText(ask(host, "digest", hash, toByteText(data))));
}

function createHmac(algorithm: string, key: Data) {
  const secret = bytesOf(key);
  if (isMd5(algorithm)) return gather((data) => hmac(md5, secret, data));
  const hash = hashNamed(algorithm);
  return gather((data) => fromByteText(ask(host, "hmac", hash, toByteText(secret), toByteText(data))));
}

function pbkdf2Sync(...[password, salt, iterations, length, algorithm]: Derivation) {
  const [secret, saltText] = [toByteText(bytesOf(password)), toByteText(bytesOf(salt))];
  return Buffer.from(fromByteText(ask(host, "pbkdf2", hashNamed(algorithm), secret, saltText, iterations, length)));
}

function randomBytes(count: number) {
  const bytes = Buffer.alloc(count);
  for (let at = 0; at < count; at += MAX_RANDOM_BYTES)
    bytes.set(fromByteText(ask(host, "random", Math.min(count - at, MAX_RANDOM_BYTES))), at);
  return bytes;
}

const RANDOM_RANGE = 2 ** 48;

function randomInt(first: number, second?: number) {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  const range = max - min;
  if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || range < 1 || range >= RANDOM_RANGE)
    throw new RangeError("randomInt takes whole numbers, of which the last is larger by less than 2^48.");
  for (;;) {
    // Draws past the last whole multiple would favour the low numbers.
    const drawn = randomBytes(6).readUIntBE(0, 6);
    if (drawn < RANDOM_RANGE - (RANDOM_RANGE % range)) return min + (drawn % range);
  }
}

/** Also takes Node.js's callback as its last argument. */
const withCallback =
  <Args extends unknown[]>(compute: (...args: Args) => unknown) =>
  (...args: unknown[]) => {
    const callback = args.at(-1);
    if (typeof callback !== "function") return compute(...(args as Args));
    const result = compute(...(args.slice(0, -1) as Args));
    return queueMicrotask(() => callback(null, result));
  };

export const open = serveModule("crypto", {
  createHash,
  createHmac,
  hash: (algorithm: string, data: Data, encoding: BufferEncoding = "hex") =>
    createHash(algorithm).update(data).digest(encoding),
  getHashes: () => ["md5", ...HASH_NAMES.map((name) => name.replace("SHA-", "sha"))],
  pbkdf2Sync,
  pbkdf2: withCallback(pbkdf2Sync),
  randomBytes: withCallback(randomBytes),
  randomInt: withCallback(randomInt),
  randomUUID: () => ask(host, "uuid"),
  getRandomValues: crypto.getRandomValues,
  timingSafeEqual: equalBytes,
  webcrypto: crypto,
  subtle: crypto.subtle,
});
