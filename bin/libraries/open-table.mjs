// Changes a WebAssembly module so that it exports its table of functions as `table`, with one more slot at the end,
// and its first global, which is the C stack's pointer, as `stack`.
const HEADER_BYTES = 8;
const [TABLES, EXPORTS] = [4, 7];
const TABLE_EXPORT = [5, ...Buffer.from("table"), 1, 0];
const STACK_EXPORT = [5, ...Buffer.from("stack"), 3, 0];

/** Numbers are unsigned LEB128. Gives the value, and the bytes after it. */
function readNumber(bytes) {
  let value = 0;
  for (let at = 0; ; at++) {
    value += (bytes[at] & 127) * 128 ** at;
    if (bytes[at] < 128) return [value, bytes.subarray(at + 1)];
  }
}

const writeNumber = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...writeNumber(value >>> 7)]);

const CHANGES = {
  // One table: the count, its type, that it has a maximum, its size, and the maximum.
  [TABLES](section) {
    const size = writeNumber(readNumber(section.subarray(3))[0] + 1);
    return Buffer.from([1, section[1], 1, ...size, ...size]);
  },
  [EXPORTS](section) {
    const [count, entries] = readNumber(section);
    return Buffer.from([...writeNumber(count + 2), ...entries, ...TABLE_EXPORT, ...STACK_EXPORT]);
  },
};

export function openTable(wasm) {
  const parts = [wasm.subarray(0, HEADER_BYTES)];
  for (let rest = wasm.subarray(HEADER_BYTES); rest.length > 0;) {
    const id = rest[0];
    const [length, after] = readNumber(rest.subarray(1));
    const section = CHANGES[id]?.(after.subarray(0, length)) ?? after.subarray(0, length);
    parts.push(Buffer.from([id, ...writeNumber(section.length)]), section);
    rest = after.subarray(length);
  }
  return Buffer.concat(parts);
}
