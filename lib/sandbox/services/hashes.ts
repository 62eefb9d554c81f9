// The host's own `crypto.subtle` will not do: it is asynchronous, and a page on plain HTTP lacks it.
import { hmac } from "@noble/hashes/hmac.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import type { ServiceCalls } from "@/lib/script/guest/web/ask";
import { fromByteText, toByteText } from "@/lib/script/values/byte-text";

export const HASHES = { "SHA-1": sha1, "SHA-256": sha256, "SHA-384": sha384, "SHA-512": sha512 };

export const hashServices: Pick<ServiceCalls, "digest" | "hmac"> = {
  digest: (hash, data) => toByteText(HASHES[hash](fromByteText(data))),
  hmac: (hash, secret, data) => toByteText(hmac(HASHES[hash], fromByteText(secret), fromByteText(data))),
};
