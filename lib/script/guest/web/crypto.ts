import type { GuestHost } from "../host";
import { ask, MAX_RANDOM_BYTES } from "./ask";
import { fromByteText } from "../../values/byte-text";
import { createSubtle } from "./subtle";

export function createCrypto(host: GuestHost) {
  let subtle: ReturnType<typeof createSubtle> | undefined;
  return {
    randomUUID: () => ask(host, "uuid"),
    getRandomValues(array: unknown) {
      if (!ArrayBuffer.isView(array) || !/(Int|Uint)\d/.test(Object.prototype.toString.call(array)))
        throw new DOMException("getRandomValues takes an integer array, such as a Uint8Array", "TypeMismatchError");
      if (array.byteLength > MAX_RANDOM_BYTES)
        throw new DOMException(`getRandomValues fills at most ${MAX_RANDOM_BYTES} bytes`, "QuotaExceededError");
      new Uint8Array(array.buffer, array.byteOffset).set(fromByteText(ask(host, "random", array.byteLength)));
      return array;
    },
    get subtle() {
      return (subtle ??= createSubtle(host));
    },
  };
}
