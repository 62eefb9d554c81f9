import { toBase64 } from "@/lib/script/values/byte-text";
import { kindOf, preview } from "../value-preview";

const MAX_KEY_LENGTH = 1000;

/** Stands in for an object that cannot be written without a loss. `problem` follows the object's place in a sentence. */
export class Unwritable {
  constructor(readonly problem: string) {}
}

/** Stands in for what can be read only once, or only by waiting. A log line must leave it unread. */
export class Unread {
  constructor(
    readonly kind: string,
    /** `count` is called for each item, and throws when there are too many. */
    readonly read: (count: () => void) => unknown,
  ) {}
}

/** V8's own method is far quicker, and Node.js 20 lacks it. */
const bytesToText = (bytes: Uint8Array & { toBase64?(): string }) => bytes.toBase64?.() ?? toBase64(bytes);

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";

const hasMethod = <Name extends PropertyKey>(value: object, name: Name): value is Record<Name, () => unknown> =>
  typeof (value as Record<Name, unknown>)[name] === "function";

function fromMap(map: Map<unknown, unknown>): object {
  const fields: Record<string, unknown> = Object.create(null);
  for (const [key, item] of map) {
    const text = typeof key === "object" && key !== null ? preview(key, MAX_KEY_LENGTH) : String(key);
    if (text in fields) return new Unwritable(`has two keys that are both "${text}" as text. Give its keys one type`);
    fields[text] = item;
  }
  return fields;
}

/** As a request's query is: a name that repeats has a list. */
function fromPairs(pairs: Iterable<[string, unknown]>): object {
  const lists = new Map<string, unknown[]>();
  for (const [name, item] of pairs) if (!lists.get(name)?.push(item)) lists.set(name, [item]);
  return Object.fromEntries(Array.from(lists, ([name, items]) => [name, items.length > 1 ? items : items[0]]));
}

function fromError(error: Error & { errors?: unknown }): object {
  const { name, message, cause, errors } = error;
  return { ...error, name, message, cause, errors };
}

function fromWebClass(kind: string, value: object): object | undefined {
  if (kind === "URLSearchParams" || kind === "Headers" || kind === "FormData") return fromPairs(value as FormData);
  if (!hasMethod(value, "arrayBuffer")) return undefined;
  if (kind === "Blob") return new Unread(kind, () => value.arrayBuffer());
  if (kind === "File") {
    const { name: filename, type, size } = value as File;
    const contentType = type || "application/octet-stream";
    return new Unread(kind, () => ({ filename, contentType, size, base64: value.arrayBuffer() }));
  }
  const { method, url, headers, status, statusText, ok, redirected, bodyUsed } = value as Request & Response;
  if (kind === "Request") return { method, url, headers };
  if (kind !== "Response") return undefined;
  if (bodyUsed) return { status, statusText, ok, url, redirected, headers };
  return new Unwritable("is a Response whose body was not read. Give `await response.json()`, or `response.status`");
}

async function collect(items: AsyncIterable<unknown>, count: () => void): Promise<unknown[]> {
  const list: unknown[] = [];
  for await (const item of items) {
    count();
    list.push(item);
  }
  return list;
}

function fromIterable(kind: string, value: object): Unread | undefined {
  if (hasMethod(value, Symbol.iterator))
    return new Unread(kind, (count) => Array.from(value as Iterable<unknown>, (item) => (count(), item)));
  if (hasMethod(value, Symbol.asyncIterator))
    return new Unread(kind, (count) => collect(value as AsyncIterable<unknown>, count));
  return undefined;
}

/** Whether a class gives the object methods or getters. With no fields beside them, its data is out of sight. */
function hasMembers(value: object): boolean {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (!prototype || !Object.getPrototypeOf(prototype)) return false;
  return Reflect.ownKeys(prototype).some((key) => key !== "constructor") || hasMembers(prototype);
}

function fromInstance(value: object): object {
  const kind = kindOf(value);
  const known = fromWebClass(kind, value);
  if (known) return known;
  const fields = { ...value };
  const hasData = Object.values(fields).some((item) => typeof item !== "function");
  const items = (!hasData || hasMethod(value, "next")) && fromIterable(kind, value);
  if (items) return items;
  if (!hasData && hasMembers(value))
    return new Unwritable(`is of type ${kind}, which has no fields to write. Copy what you need into a plain object`);
  // It has had its turn, and native JSON would call it again.
  if (hasMethod(fields, "toJSON")) Reflect.deleteProperty(fields, "toJSON");
  return fields;
}

function convert(value: unknown): unknown {
  if (typeof value !== "object" || value === null || isThenable(value)) return value;
  if (value instanceof Date) return Date.prototype.toJSON.call(value);
  if (value instanceof Map) return fromMap(value);
  if (value instanceof Set || Array.isArray(value)) return [...value];
  if (value instanceof Uint8Array) return bytesToText(value);
  if (value instanceof ArrayBuffer) return bytesToText(new Uint8Array(value));
  if (value instanceof DataView) return bytesToText(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if (ArrayBuffer.isView(value)) return Array.from(value as Int32Array);
  if (value instanceof RegExp || value instanceof String) return String(value);
  if (value instanceof Number || value instanceof Boolean || value instanceof BigInt) return value.valueOf();
  return value instanceof Error && !hasMethod(value, "toJSON") ? fromError(value) : fromInstance(value);
}

/** What is written in an object's place: plain data whose members are as they were, a promise, or one of the classes above. */
export function standInFor(value: object): unknown {
  // Node's Buffer has a `toJSON` of its own, but bytes are always Base64.
  return convert(hasMethod(value, "toJSON") && !(value instanceof Uint8Array) ? value.toJSON() : value);
}
