// RSA and ECDSA for jsonwebtoken, which wants them synchronous. Inside QuickJS they would be far slower.
// Setting up the curves takes as long as starting a worker, so this is a bundle of its own, loaded with that library.
import { bitLen } from "@noble/curves/utils.js";
import { mgf1, PKCS1_SHA1, PKCS1_SHA256, PKCS1_SHA384, PKCS1_SHA512, PSS } from "micro-rsa-dsa-dh/rsa.js";
import type { ServiceCalls, Signing } from "@/lib/script/guest/web/ask";
import { fromByteText, toByteText } from "@/lib/script/values/byte-text";
import { HASHES } from "./hashes";
import { readKey } from "./keys";

const PKCS1 = { "SHA-1": PKCS1_SHA1, "SHA-256": PKCS1_SHA256, "SHA-384": PKCS1_SHA384, "SHA-512": PKCS1_SHA512 };
// Other signers do not normalise `s`, so both halves of its range are valid.
const ECDSA_OPTIONS = { prehash: false, lowS: false, format: "der" } as const;

const rsaScheme = ({ hash, pss }: Signing) =>
  pss ? PSS(HASHES[hash], mgf1(HASHES[hash]), HASHES[hash].outputLen) : PKCS1[hash];

export type SignatureServices = Pick<ServiceCalls, "describeKey" | "sign" | "verify">;

export const signatureServices: SignatureServices = {
  describeKey(source) {
    const key = readKey(source);
    return {
      isPrivate: (key.type === "rsa" ? key.d : key.secret) !== undefined,
      asymmetricKeyType: key.type,
      asymmetricKeyDetails: key.type === "rsa" ? { modulusLength: bitLen(key.n) } : { namedCurve: key.curve.name },
    };
  },
  sign(signing) {
    const key = readKey(signing.key);
    const data = fromByteText(signing.data);
    if (key.type === "rsa" && key.d) return toByteText(rsaScheme(signing).sign({ n: key.n, d: key.d }, data));
    if (key.type === "ec" && key.secret)
      return toByteText(key.curve.ecdsa.sign(HASHES[signing.hash](data), key.secret, ECDSA_OPTIONS));
    throw new TypeError("Signing takes a private key");
  },
  verify(signing, signatureText) {
    const key = readKey(signing.key);
    const [data, signature] = [fromByteText(signing.data), fromByteText(signatureText)];
    try {
      return key.type === "rsa"
        ? rsaScheme(signing).verify({ n: key.n, e: key.e }, data, signature)
        : key.curve.ecdsa.verify(signature, HASHES[signing.hash](data), key.point, ECDSA_OPTIONS);
    } catch {
      // A signature of the wrong shape is simply not a valid one.
      return false;
    }
  },
};
