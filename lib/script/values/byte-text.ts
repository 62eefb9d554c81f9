/** Bytes as they cross a sandbox's wall, which takes only text: one character a byte, as `atob` gives them. */
export type ByteText = string;

// Well below the number of arguments that a call can take, and a multiple of three, so that only the last is padded in Base64.
const CHUNK_BYTES = 3 * 4096;

export function toByteText(bytes: Uint8Array): ByteText {
  const chunks: string[] = [];
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    chunks.push(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK_BYTES)));
  return chunks.join("");
}

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) text += btoa(toByteText(bytes.subarray(at, at + CHUNK_BYTES)));
  return text;
}

export function fromByteText(text: ByteText): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Compares in a time that does not depend on where the two differ. */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.reduce((difference, byte, at) => difference | (byte ^ (b[at] ?? 0)), 0) === 0;
}
