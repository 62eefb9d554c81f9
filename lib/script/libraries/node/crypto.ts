// As much of node:crypto as jsonwebtoken uses. The sandbox does the arithmetic.
import host from "guest:host";
import { Buffer } from "buffer";
import { ask, type HashName, type KeyFacts, type KeySource, type Signing } from "@/lib/script/guest/web/ask";
import { type ByteText, equalBytes, toByteText } from "@/lib/script/values/byte-text";

export const constants = { RSA_PKCS1_PSS_PADDING: 6, RSA_PSS_SALTLEN_DIGEST: -1 };
export const timingSafeEqual = equalBytes;

export class KeyObject {
  constructor(
    readonly type: "secret" | "public" | "private",
    readonly source: KeySource,
    facts?: KeyFacts,
  ) {
    Object.assign(this, facts);
  }
  export() {
    return this.source;
  }
}

const PEM_OPENING = "-----BEGIN ";

function textOf(data: unknown): ByteText {
  if (typeof data === "string") return toByteText(Buffer.from(data));
  if (data instanceof Uint8Array || data instanceof ArrayBuffer) return toByteText(new Uint8Array(data));
  throw new TypeError("Expected text or bytes");
}

export function createSecretKey(secret: unknown): KeyObject {
  const text = textOf(secret);
  // jsonwebtoken takes what it cannot read as a key for an HMAC secret. Anyone could sign with a public key so taken.
  if (text.includes(PEM_OPENING)) throw new TypeError("A PEM key is not a secret");
  return new KeyObject("secret", text);
}

function createKey(type: "public" | "private", input: unknown): KeyObject {
  const { key = input, format } = input as { key?: unknown; format?: string };
  const source = format === "jwk" ? (key as KeySource) : textOf(key);
  const facts = ask(host, "describeKey", source);
  if (type === "private" && !facts.isPrivate) throw new TypeError("The key is a public one");
  return new KeyObject(type, source, facts);
}

export const createPublicKey = (input: unknown) => createKey("public", input);
export const createPrivateKey = (input: unknown) => createKey("private", input);

type SigningKey = KeyObject | { key: KeyObject; padding: number };

/** Serves as an Hmac, a Sign and a Verify. Every result is in Base64, which is all that is asked for. */
class Message {
  readonly #hash: HashName;
  readonly #secret: KeyObject | undefined;
  #data = "";

  /** `algorithm` is such as `sha256` or `RSA-SHA256`. */
  constructor(algorithm: string, secret?: KeyObject) {
    this.#hash = `SHA-${algorithm.slice(-3)}` as HashName;
    this.#secret = secret;
  }
  #signing(key: SigningKey): Signing {
    const pss = "padding" in key;
    return { key: (pss ? key.key : key).source, hash: this.#hash, data: this.#data, pss };
  }
  update(data: unknown) {
    this.#data += textOf(data);
  }
  digest() {
    return ask(host, "btoa", ask(host, "hmac", this.#hash, `${this.#secret?.source}`, this.#data));
  }
  sign(key: SigningKey) {
    return ask(host, "btoa", ask(host, "sign", this.#signing(key)));
  }
  verify(key: SigningKey, signature: string) {
    return ask(host, "verify", this.#signing(key), toByteText(Buffer.from(signature, "base64")));
  }
}

export const createHmac = (algorithm: string, secret: KeyObject) => new Message(algorithm, secret);
export const createSign = (algorithm: string) => new Message(algorithm);
export const createVerify = createSign;
