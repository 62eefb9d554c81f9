// The host's own `crypto.subtle` will not do: it is asynchronous, and a page on plain HTTP lacks it.
import { hmac } from "@noble/hashes/hmac.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import type { ServiceCalls } from "@/lib/script/guest/web/ask";
import { fromByteText, toByteText } from "@/lib/script/values/byte-text";

export const HASHES = { "SHA-1": sha1, "SHA-256": sha256, "SHA-384": sha384, "SHA-512": sha512 };

/** A service cannot be interrupted, so the work of one call is bounded. */
const MAX_ROUNDS = 1_000_000;

export const hashServices: Pick<ServiceCalls, "digest" | "hmac" | "pbkdf2"> = {
  digest: (hash, data) => toByteText(HASHES[hash](fromByteText(data))),
  hmac: (hash, secret, data) => toByteText(hmac(HASHES[hash], fromByteText(secret), fromByteText(data))),
  pbkdf2(hash, password, salt, iterations, length) {
    if (iterations * Math.ceil(length / HASHES[hash].outputLen) > MAX_ROUNDS)
      throw new RangeError("PBKDF2 takes at most a million rounds here. The Container runtime has no such limit.");
    return toByteText(
      pbkdf2(HASHES[hash], fromByteText(password), fromByteText(salt), { c: iterations, dkLen: length }),
    );
  },
};
