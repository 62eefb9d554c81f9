import { toByteText } from "@/lib/script/values/byte-text";
import { preview } from "../value-preview";

/** A multiple of three, so that only the last part is padded. */
const CHUNK_BYTES = 3 * 4096;
const MAX_KEY_LENGTH = 1000;

function toBase64(bytes: Uint8Array & { toBase64?(): string }): string {
  if (bytes.toBase64) return bytes.toBase64();
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) text += btoa(toByteText(bytes.subarray(at, at + CHUNK_BYTES)));
  return text;
}

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";

const hasToJson = (value: unknown): value is { toJSON(): unknown } =>
  typeof (value as { toJSON?: unknown }).toJSON === "function";

const keyText = (key: unknown): string => (typeof key === "object" ? preview(key, MAX_KEY_LENGTH) : String(key));

function convert(value: unknown): unknown {
  if (typeof value !== "object" || value === null || isThenable(value)) return value;
  if (value instanceof Date) return Date.prototype.toJSON.call(value);
  if (value instanceof Map) return Object.fromEntries(Array.from(value, ([key, item]) => [keyText(key), item]));
  if (value instanceof Set || Array.isArray(value)) return [...value];
  if (value instanceof Uint8Array) return toBase64(value);
  if (value instanceof ArrayBuffer) return toBase64(new Uint8Array(value));
  if (value instanceof DataView) return toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if (ArrayBuffer.isView(value)) return Array.from(value as Int32Array);
  if (value instanceof RegExp || value instanceof String) return String(value);
  if (value instanceof Number || value instanceof Boolean || value instanceof BigInt) return value.valueOf();
  const fields = value instanceof Error ? { ...value, name: value.name, message: value.message } : { ...value };
  // It has had its turn, and native JSON would call it again.
  if (hasToJson(fields)) Reflect.deleteProperty(fields, "toJSON");
  return fields;
}

/** The primitive, array, plain object or promise that is written in an object's place. Its members are as they were. */
export function standInFor(value: object): unknown {
  // Node's Buffer has a `toJSON` of its own, but bytes are always Base64.
  return convert(hasToJson(value) && !(value instanceof Uint8Array) ? value.toJSON() : value);
}
