// Answers what a guest asks of its sandbox. It runs in a runner or the preview's worker, and takes nothing on trust.
import { v4 as randomUuid } from "uuid";
import { MAX_RANDOM_BYTES, type ServiceCalls } from "@/lib/script/guest/web/ask";
import { toByteText } from "@/lib/script/values/byte-text";
import { hashServices } from "./hashes";
import { intlServices } from "./intl";
import type { SignatureServices } from "./signatures";

/** Hosts word this failure differently, so the guest supplies the message. */
function orNull(convert: () => string): string | null {
  try {
    return convert();
  } catch {
    return null;
  }
}

const everyday: Omit<ServiceCalls, keyof SignatureServices> = {
  ...hashServices,
  ...intlServices,
  // Coarse, so that it is of little use for timing the host's caches.
  clock: () => Math.floor(performance.now() * 10) / 10,
  random(byteCount) {
    if (!(byteCount <= MAX_RANDOM_BYTES)) throw new RangeError(`At most ${MAX_RANDOM_BYTES} random bytes at once`);
    return toByteText(crypto.getRandomValues(new Uint8Array(byteCount)));
  },
  // A page on plain HTTP has no `crypto.randomUUID`.
  uuid: () => randomUuid(),
  atob: (text) => orNull(() => atob(text)),
  btoa: (bytes) => orNull(() => btoa(bytes)),
};

/** The sandbox's side of `GuestHost.service`. A thrown error keeps its name and message, and nothing else. */
export function callService(name: string, request: string, signatures?: SignatureServices): string {
  const calls = [everyday, signatures].find((group) => group && Object.hasOwn(group, name));
  if (!calls) throw new TypeError(`There is no service named ${name}`);
  return JSON.stringify(Reflect.apply(Reflect.get(calls, name), undefined, JSON.parse(request)) ?? null);
}
