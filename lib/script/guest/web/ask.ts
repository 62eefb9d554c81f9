// What a guest may ask of the sandbox around it. The sandbox's side is lib/sandbox/services.
import type { GuestHost } from "../host";
import type { IntlServices } from "./intl-contract";
import type { ByteText } from "../../values/byte-text";

export const HASH_NAMES = ["SHA-1", "SHA-256", "SHA-384", "SHA-512"] as const;
export type HashName = (typeof HASH_NAMES)[number];

/** The most that `crypto.getRandomValues` gives at once. */
export const MAX_RANDOM_BYTES = 65_536;

/** PEM text, or a JSON Web Key. */
export type KeySource = string | Record<string, unknown>;

/** The field names are those of Node.js's `KeyObject`. */
export interface KeyFacts {
  isPrivate: boolean;
  asymmetricKeyType: "rsa" | "ec";
  asymmetricKeyDetails: { modulusLength?: number; namedCurve?: string };
}

export interface Signing {
  key: KeySource;
  hash: HashName;
  data: ByteText;
  /** For an RSA key: PSS padding in place of PKCS #1 v1.5. */
  pss: boolean;
}

export interface ServiceCalls extends IntlServices {
  /** Milliseconds since an arbitrary moment. */
  clock(): number;
  random(byteCount: number): ByteText;
  uuid(): string;
  /** Both give `null` for text that they cannot take. */
  atob(text: string): ByteText | null;
  btoa(bytes: ByteText): string | null;
  digest(hash: HashName, data: ByteText): ByteText;
  hmac(hash: HashName, secret: ByteText, data: ByteText): ByteText;
  pbkdf2(hash: HashName, password: ByteText, salt: ByteText, iterations: number, length: number): ByteText;
  describeKey(key: KeySource): KeyFacts;
  /** An ECDSA signature is in DER. */
  sign(signing: Signing): ByteText;
  verify(signing: Signing, signature: ByteText): boolean;
}

export const ask = <Name extends keyof ServiceCalls>(
  host: GuestHost,
  name: Name,
  ...args: Parameters<ServiceCalls[Name]>
): ReturnType<ServiceCalls[Name]> => JSON.parse(host.service(name, JSON.stringify(args)));
