// The numbers and strings of QuickJS's binary form.
export enum Tag {
  Null = 1,
  False = 3,
  True = 4,
  Integer = 5,
  Float = 6,
  String = 7,
  Object = 8,
  Array = 9,
  BigInteger = 10,
}

const WIDE = /[^\0-\xff]/;
const KEPT_BYTES = 64 * 1024;

/** Only a text and a big integer reserve their own room. */
export class Writer {
  bytes = new Uint8Array(KEPT_BYTES);
  end = 0;
  #view = new DataView(this.bytes.buffer);

  reserve(count: number): void {
    if (this.end + count <= this.bytes.length) return;
    const { bytes } = this;
    this.#renew(Math.max(2 * bytes.length, this.end + count));
    this.bytes.set(bytes.subarray(0, this.end));
  }

  /** A tag, a length or an index, as LEB128. */
  number(value: number): void {
    for (; value > 127; value >>>= 7) this.bytes[this.end++] = (value & 127) | 128;
    this.bytes[this.end++] = value;
  }

  text(text: string): void {
    const { length } = text;
    const width = WIDE.test(text) ? 2 : 1;
    this.reserve(5 + width * length);
    this.number(2 * length + width - 1);
    const { bytes, end } = this;
    if (width === 1) for (let at = 0; at < length; at++) bytes[end + at] = text.charCodeAt(at);
    else for (let at = 0; at < length; at++) this.#view.setUint16(end + 2 * at, text.charCodeAt(at), true);
    this.end += width * length;
  }

  /** With its tag. */
  value(value: number | bigint): void {
    if (typeof value === "bigint") return this.#bigInteger(value);
    const isInteger = Object.is(value, value | 0);
    this.bytes[this.end++] = isInteger ? Tag.Integer : Tag.Float;
    if (isInteger) return this.number(value < 0 ? -2 * value - 1 : 2 * value);
    this.#view.setFloat64(this.end, value, true);
    this.end += 8;
  }

  /** What was written. It holds until the next write. */
  take(): Uint8Array {
    const written = this.bytes.subarray(0, this.end);
    if (this.bytes.length > KEPT_BYTES) this.#renew(KEPT_BYTES);
    this.end = 0;
    return written;
  }

  /** Two's complement, with the lowest byte first. */
  #bigInteger(value: bigint): void {
    const length = ((value < 0n ? ~value : value).toString(2).length >> 3) + 1;
    const digits = BigInt.asUintN(8 * length, value)
      .toString(16)
      .padStart(2 * length, "0");
    this.reserve(6 + length);
    this.number(Tag.BigInteger);
    this.number(length);
    for (let at = digits.length; at > 0; at -= 2)
      this.bytes[this.end++] = Number.parseInt(digits.slice(at - 2, at), 16);
  }

  #renew(length: number): void {
    this.bytes = new Uint8Array(length);
    this.#view = new DataView(this.bytes.buffer);
  }
}
