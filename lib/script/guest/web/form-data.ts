import host from "guest:host";
import { toByteText } from "../../values/byte-text";
import { ask } from "./ask";
import { Blob, bytesOf, File } from "./blob";

export { Blob, File };

type Entry = [name: string, value: string | File];

function toEntry(name: unknown, value: unknown, filename?: string): Entry {
  if (value instanceof File && filename === undefined) return [String(name), value];
  if (value instanceof Blob) return [String(name), new File([value], filename ?? "blob", { type: value.type })];
  // The standard would send "[object Object]".
  if (filename !== undefined || (typeof value === "object" && value !== null && "contentType" in value))
    throw new TypeError("FormData takes a file as a Blob. For a flow's file, use new Blob([await files.read(file)]).");
  return [String(name), String(value)];
}

export class FormData {
  #entries: Entry[] = [];

  get [Symbol.toStringTag]() {
    return "FormData";
  }

  append(name: string, value: unknown, filename?: string): void {
    this.#entries.push(toEntry(name, value, filename));
  }

  set(name: string, value: unknown, filename?: string): void {
    const entry = toEntry(name, value, filename);
    const at = this.#entries.findIndex(([other]) => other === entry[0]);
    this.delete(name);
    this.#entries.splice(at < 0 ? this.#entries.length : at, 0, entry);
  }

  delete(name: string): void {
    this.#entries = this.#entries.filter(([other]) => other !== String(name));
  }

  getAll(name: string): Entry[1][] {
    return this.#entries.filter(([other]) => other === String(name)).map(([, value]) => value);
  }

  get(name: string): Entry[1] | null {
    return this.getAll(name)[0] ?? null;
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  forEach(visit: (value: Entry[1], name: string, form: FormData) => void, self?: unknown): void {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }

  entries(): IterableIterator<Entry> {
    return this.#entries.map((entry): Entry => [...entry]).values();
  }

  keys(): IterableIterator<string> {
    return this.#entries.map(([name]) => name).values();
  }

  values(): IterableIterator<Entry[1]> {
    return this.#entries.map(([, value]) => value).values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

const withCrlf = (text: string) => text.replace(/\r\n?|\n/g, "\r\n");
const inQuotes = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** The boundary is a hash of the parts. No part can hold it, and a replay sends the very same request. */
function toMultipart(form: FormData): Blob {
  const parts = Array.from(form, ([name, value]) => {
    const opening = `Content-Disposition: form-data; name=${inQuotes(withCrlf(name))}`;
    if (typeof value === "string") return new Blob([`${opening}\r\n\r\n${withCrlf(value)}`]);
    const type = value.type || "application/octet-stream";
    return new Blob([`${opening}; filename=${inQuotes(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value]);
  });
  const digest = ask(host, "digest", "SHA-256", toByteText(bytesOf(new Blob(parts))));
  const boundary = `runnel-${Array.from(digest.slice(0, 20), (byte) => byte.charCodeAt(0).toString(16)).join("")}`;
  const pieces = [...parts.flatMap((part) => [`--${boundary}\r\n`, part, "\r\n"]), `--${boundary}--\r\n`];
  return new Blob(pieces, { type: `multipart/form-data; boundary=${boundary}` });
}

/** What a request or a response holds, when it is given one of these. */
export function toBody(value: Blob | FormData) {
  const blob = value instanceof FormData ? toMultipart(value) : value;
  return { content: bytesOf(blob), type: blob.type };
}
