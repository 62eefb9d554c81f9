import { fromByteText, toBase64 } from "@/lib/script/values/byte-text";
import { defineHidden } from "../web/define";

interface Base64Options {
  alphabet?: string;
  omitPadding?: boolean;
  lastChunkHandling?: string;
}

function isUrlSafe({ alphabet = "base64" }: Base64Options): boolean {
  if (alphabet !== "base64" && alphabet !== "base64url") throw new TypeError(`There is no alphabet "${alphabet}"`);
  return alphabet === "base64url";
}

function requireText(text: unknown): string {
  if (typeof text !== "string") throw new TypeError(`Bytes are read from text, not from ${typeof text}`);
  return text;
}

function fromBase64(given: unknown, options: Base64Options = {}): Uint8Array {
  let text = requireText(given).replace(/[\t\n\f\r ]/g, "");
  // Swapped, so that `atob` refuses the other alphabet's two signs.
  if (isUrlSafe(options)) text = text.replace(/[+/]/g, "!").replaceAll("-", "+").replaceAll("_", "/");
  if (options.lastChunkHandling === "stop-before-partial") text = text.slice(0, text.length - (text.length % 4));
  try {
    const bytes = atob(text);
    if (options.lastChunkHandling !== "strict" || btoa(bytes) === text) return fromByteText(bytes);
  } catch {
    // The standard asks for a SyntaxError.
  }
  throw new SyntaxError("The text is not valid Base64");
}

function fromHex(given: unknown): Uint8Array {
  const text = requireText(given);
  if (text.length % 2 || /[^\da-f]/i.test(text)) throw new SyntaxError("The text is not pairs of hexadecimal digits");
  return new Uint8Array(text.length / 2).map((_, at) => parseInt(text.slice(2 * at, 2 * at + 2), 16));
}

/** `Uint8Array` to and from Base64 and hexadecimal text. */
export function addByteTexts(): void {
  defineHidden(Uint8Array, { fromBase64, fromHex });
  defineHidden(Uint8Array.prototype, {
    toBase64(this: Uint8Array, options: Base64Options = {}) {
      const text = isUrlSafe(options) ? toBase64(this).replaceAll("+", "-").replaceAll("/", "_") : toBase64(this);
      return options.omitPadding ? text.replaceAll("=", "") : text;
    },
    toHex(this: Uint8Array) {
      return Array.from(this, (byte) => byte.toString(16).padStart(2, "0")).join("");
    },
    setFromBase64(this: Uint8Array, text: string, options?: Base64Options) {
      const bytes = fromBase64(text, options);
      // Only whole groups of three bytes are written when there is no room for all.
      const written = bytes.length <= this.length ? bytes.length : this.length - (this.length % 3);
      this.set(bytes.subarray(0, written));
      const isWhole = written === bytes.length;
      return { read: isWhole ? text.length : text.match(`(?:\\s*\\S){${(written / 3) * 4}}`)?.[0].length, written };
    },
    setFromHex(this: Uint8Array, text: string) {
      const bytes = fromHex(text).subarray(0, this.length);
      this.set(bytes);
      return { read: 2 * bytes.length, written: bytes.length };
    },
  });
}
