// Whole values, as bodies are here. The packages that supply these classes are built on streams, which a guest lacks.
type Bytes = Uint8Array<ArrayBuffer>;

const contents = new WeakMap<object, Bytes>();

export function bytesOf(part: unknown): Bytes {
  if (part instanceof ArrayBuffer) return new Uint8Array(part);
  if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer as ArrayBuffer, part.byteOffset, part.byteLength);
  return contents.get(part as object) ?? new TextEncoder().encode(String(part));
}

export class Blob {
  readonly size: number;
  readonly type: string;

  constructor(parts: Iterable<unknown> = [], options?: BlobPropertyBag | null) {
    if (typeof parts !== "object" || ArrayBuffer.isView(parts) || !(Symbol.iterator in parts))
      throw new TypeError('A Blob takes a list of parts, as in new Blob(["text"]) or new Blob([bytes]).');
    const pieces = Array.from(parts, bytesOf);
    const whole = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
    pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
    contents.set(this, whole);
    const type = String(options?.type ?? "");
    this.size = whole.length;
    this.type = /^[ -~]*$/.test(type) ? type.toLowerCase() : "";
  }

  get [Symbol.toStringTag]() {
    return "Blob";
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([bytesOf(this).subarray(start, end)], { type });
  }

  async bytes(): Promise<Bytes> {
    return bytesOf(this).slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return bytesOf(this).slice().buffer;
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(bytesOf(this));
  }
}

export class File extends Blob {
  readonly name: string;
  readonly lastModified: number;

  constructor(parts: Iterable<unknown>, name: string, options?: FilePropertyBag | null) {
    if (name === undefined)
      throw new TypeError('A File takes its parts and a name, as in new File(["text"], "a.txt").');
    super(parts, options);
    this.name = String(name);
    this.lastModified = options?.lastModified ?? Date.now();
  }

  override get [Symbol.toStringTag]() {
    return "File";
  }
}
