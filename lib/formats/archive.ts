// A workbook is a zip archive. Its library neither limits what that inflates to nor looks at the checksums.
import { Inflate, zipSync } from "fflate";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { refuse } from "./refuse";

const MAX_INFLATED_BYTES = 128 * MEGABYTE;
/** A piece inflates to at most a thousand times its size. */
const PIECE_BYTES = 16_384;
const IN_ZIP64 = 0xffffffff;

export type Parts = Record<string, Uint8Array>;

export const refuseDamaged = (): never =>
  refuse("The workbook is damaged or cut off. Open it in a spreadsheet program, and save it again.");

export const refuseLocked = (): never => refuse("The workbook is protected by a password. Save a copy without one.");

function listEntries(zip: Uint8Array) {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const [short, long] = [(at: number) => view.getUint16(at, true), (at: number) => view.getUint32(at, true)];
  let end = zip.length - 22;
  while (long(end) !== 0x06054b50) end--;
  const entries = [];
  for (let at = long(end + 16) === IN_ZIP64 ? long(long(end - 12) + 48) : long(end + 16); long(at) === 0x02014b50;) {
    const extraAt = at + 46 + short(at + 28);
    let wideAt = extraAt;
    const wide = (value: number) => (value === IN_ZIP64 ? long((wideAt += 8) - 4) : value);
    while (wideAt < extraAt + short(at + 30) && short(wideAt) !== 1) wideAt += 4 + short(wideAt + 2);
    const [size, packedSize, headAt] = [wide(long(at + 24)), wide(long(at + 20)), wide(long(at + 42))];
    const start = headAt + 30 + short(headAt + 26) + short(headAt + 28);
    entries.push({
      name: new TextDecoder().decode(zip.subarray(at + 46, extraAt)),
      isLocked: short(at + 8) % 2 === 1,
      isPacked: short(at + 10) !== 0,
      checksum: long(at + 16),
      size,
      data: zip.subarray(start, start + packedSize),
    });
    at = extraAt + short(at + 30) + short(at + 32);
  }
  return entries;
}

/** Throws as soon as it passes the size that the archive gave. */
function inflate(data: Uint8Array, size: number): Uint8Array {
  const whole = new Uint8Array(size);
  let length = 0;
  const stream = new Inflate((piece) => (whole.set(piece, length), (length += piece.length)));
  for (let at = 0; at < data.length; at += PIECE_BYTES)
    stream.push(data.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= data.length);
  return whole;
}

function orDamaged<Result>(work: () => Result): Result {
  try {
    return work();
  } catch {
    return refuseDamaged();
  }
}

/** The same parts always give the same bytes. */
export const pack = (parts: Parts, level: 0 | 3): Uint8Array => zipSync(parts, { level, mtime: new Date(2000, 0, 1) });

/** The parts that hold data, with no pictures. `checked` is an archive of them that needs no inflating. */
export function unpack(zip: Uint8Array): { parts: Parts; checked: Uint8Array } {
  const entries = orDamaged(() => listEntries(zip)).filter(({ name }) => !/\/$|\.(png|jpe?g|gif|emf|bmp)$/i.test(name));
  if (entries.some(({ isLocked }) => isLocked)) refuseLocked();
  const size = entries.reduce((sum, entry) => sum + entry.size, 0);
  if (size > MAX_INFLATED_BYTES)
    refuse(
      `The workbook inflates to ${formatBytes(size)}, and the limit is ${formatBytes(MAX_INFLATED_BYTES)}.`,
      "size",
    );
  const parts = orDamaged(() =>
    Object.fromEntries(entries.map(({ name, isPacked, data, size }) => [name, isPacked ? inflate(data, size) : data])),
  );
  const checked = pack(parts, 0);
  const checksums = new Map(listEntries(checked).map(({ name, checksum }) => [name, checksum]));
  if (entries.some(({ name, checksum }) => checksums.get(name) !== checksum)) refuseDamaged();
  return { parts, checked };
}
