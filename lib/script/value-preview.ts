import { cutAt } from "@/lib/flow/cut-text";

const { stringify } = JSON;
const MAX_DEPTH = 8;

/** By name, as the web's classes are polyfills on one runtime, native on another, and not loaded until they are used. */
export function kindOf(value: object): string {
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return (tag === "Object" && Object.getPrototypeOf(value)?.constructor?.name) || tag;
}

/** The fields of these say little: what matters is kept out of sight, or comes last. */
function describeWebClass(value: object): string | undefined {
  const kind = kindOf(value);
  const own = (key: string): unknown => Object.getOwnPropertyDescriptor(value, key)?.value;
  if (kind === "Response" && own("bodyUsed") !== undefined)
    return `[${`Response ${own("status")} ${own("statusText")}`.trim()}]`;
  if (kind === "Request" && own("bodyUsed") !== undefined) return `[Request ${own("method")} ${own("url")}]`;
  return kind === "URL" && "searchParams" in value ? String(value) : undefined;
}

export const hasPairs = (value: object): boolean =>
  value instanceof Map || (["Headers", "URLSearchParams"].includes(kindOf(value)) && Symbol.iterator in value);

export function describeLeaf(value: unknown, room: number): string | undefined {
  if (typeof value === "string") return stringify(value.slice(0, room));
  if (typeof value === "function") return `[Function${value.name ? `: ${value.name}` : ""}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Promise) return "[Promise]";
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value))
    return `[${value.constructor.name} of ${value.byteLength} bytes]`;
  return describeWebClass(value);
}

/**
 * The start of a value, much like JSON and at most `length` long. It calls no getter and no `toJSON`, so looking
 * changes nothing, and it stops as soon as it has enough. `unwrap` may give a proxy's target.
 */
export function preview(root: unknown, length: number, gap = "", unwrap = (value: unknown) => value): string {
  let text = "";
  const enclosing: unknown[] = [];

  function writeAll<T>(open: string, items: Iterable<T>, close: string, writeItem: (item: T) => void) {
    text += open;
    let isFirst = true;
    for (const item of items) {
      if (text.length > length) return;
      if (!isFirst) text += `,${gap}`;
      isFirst = false;
      writeItem(item);
    }
    text += close;
  }

  function writeField(key: unknown, value: unknown) {
    write(key);
    text += `:${gap}`;
    write(value);
  }

  function write(given: unknown) {
    const value = unwrap(given);
    const leaf = describeLeaf(value, length);
    if (leaf !== undefined) return void (text += leaf);
    if (enclosing.includes(value)) return void (text += '"[Circular]"');
    if (enclosing.length === MAX_DEPTH) return void (text += "…");
    enclosing.push(value);
    if (Array.isArray(value) || value instanceof Set) writeAll("[", value, "]", write);
    else if (hasPairs(value as object))
      writeAll("{", value as Map<unknown, unknown>, "}", ([key, item]) => writeField(key, item));
    else {
      writeAll("{", Object.keys(value as object), "}", (key) => {
        const field = Object.getOwnPropertyDescriptor(value, key);
        writeField(key, field?.get ?? field?.value);
      });
    }
    enclosing.pop();
  }

  try {
    write(root);
  } catch {
    // A proxy may refuse to be looked at.
    text += "…";
  }
  return text.length > length ? cutAt(text, length - 1) : text;
}
