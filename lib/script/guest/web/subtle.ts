// The digest and HMAC parts of `crypto.subtle`.
import type { GuestHost } from "../host";
import { ask, HASH_NAMES, type HashName } from "./ask";
import { type ByteText, equalBytes, fromByteText, toByteText } from "../../values/byte-text";

type Named = string | { name: string };
type HmacParams = { name: string; hash: Named; length?: number };

interface HmacKey {
  type: "secret";
  extractable: boolean;
  algorithm: { name: "HMAC"; hash: { name: HashName }; length: number };
  usages: string[];
}

const UNSUPPORTED_METHODS = ["encrypt", "decrypt", "deriveBits", "deriveKey", "wrapKey", "unwrapKey"];

const nameOf = (algorithm: Named | undefined) => `${typeof algorithm === "object" ? algorithm.name : algorithm}`;

const unsupported = (what: string) =>
  new DOMException(
    `${what} is not supported: crypto.subtle offers digest and HMAC, with ${HASH_NAMES.join(", ")}`,
    "NotSupportedError",
  );

function hashOf(algorithm: Named): HashName {
  const hash = HASH_NAMES.find((name) => name === nameOf(algorithm).toUpperCase());
  if (!hash) throw unsupported(`The hash ${nameOf(algorithm)}`);
  return hash;
}

function requireHmac(algorithm: Named): void {
  if (nameOf(algorithm).toUpperCase() !== "HMAC") throw unsupported(nameOf(algorithm));
}

function bytesOf(data: unknown): Uint8Array {
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw new TypeError("Expected an ArrayBuffer or a typed array. For text, use new TextEncoder().encode(text).");
}

export function createSubtle(host: GuestHost) {
  const secrets = new WeakMap<HmacKey, ByteText>();

  function createKey(secret: ByteText, params: HmacParams, extractable: boolean, usages: string[]): HmacKey {
    if (!secret) throw new DOMException("An HMAC key cannot be empty", "DataError");
    if (usages.length === 0 || usages.some((usage) => usage !== "sign" && usage !== "verify"))
      throw new DOMException('An HMAC key is for "sign", "verify" or both', "SyntaxError");
    const algorithm = { name: "HMAC", hash: { name: hashOf(params.hash) }, length: secret.length * 8 } as const;
    const key: HmacKey = Object.freeze({ type: "secret", extractable, algorithm, usages: [...usages] });
    secrets.set(key, secret);
    return key;
  }

  function secretOf(key: HmacKey): ByteText {
    const secret = secrets.get(key);
    if (!secret) throw new TypeError("Expected a key that crypto.subtle.importKey or generateKey resolved to");
    return secret;
  }

  function hmac(usage: string, algorithm: Named, key: HmacKey, data: unknown) {
    requireHmac(algorithm);
    const secret = secretOf(key);
    if (!key.usages.includes(usage)) throw new DOMException(`The key's usages lack "${usage}"`, "InvalidAccessError");
    return fromByteText(ask(host, "hmac", key.algorithm.hash.name, secret, toByteText(bytesOf(data))));
  }

  return {
    ...Object.fromEntries(UNSUPPORTED_METHODS.map((name) => [name, () => Promise.reject(unsupported(name))])),
    async digest(algorithm: Named, data: unknown) {
      return fromByteText(ask(host, "digest", hashOf(algorithm), toByteText(bytesOf(data)))).buffer;
    },
    async importKey(format: string, data: unknown, params: HmacParams, extractable: boolean, usages: string[]) {
      requireHmac(params);
      if (format === "raw") return createKey(toByteText(bytesOf(data)), params, extractable, usages);
      if (format !== "jwk") throw unsupported(`The key format ${format}`);
      const { k = "" } = data as JsonWebKey;
      return createKey(atob(k.replaceAll("-", "+").replaceAll("_", "/")), params, extractable, usages);
    },
    async generateKey(params: HmacParams, extractable: boolean, usages: string[]) {
      requireHmac(params);
      const blockBits = ["SHA-384", "SHA-512"].includes(hashOf(params.hash)) ? 1024 : 512;
      return createKey(ask(host, "random", Math.ceil((params.length ?? blockBits) / 8)), params, extractable, usages);
    },
    async exportKey(format: string, key: HmacKey) {
      const secret = secretOf(key);
      if (!key.extractable) throw new DOMException("The key is not extractable", "InvalidAccessError");
      if (format === "raw") return fromByteText(secret).buffer;
      if (format !== "jwk") throw unsupported(`The key format ${format}`);
      const k = btoa(secret).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
      return { kty: "oct", k, alg: key.algorithm.hash.name.replace("SHA-", "HS"), key_ops: key.usages, ext: true };
    },
    async sign(algorithm: Named, key: HmacKey, data: unknown) {
      return hmac("sign", algorithm, key, data).buffer;
    },
    async verify(algorithm: Named, key: HmacKey, signature: unknown, data: unknown) {
      return equalBytes(hmac("verify", algorithm, key, data), bytesOf(signature));
    },
  };
}
