import type { Json } from "./json";
import { originOf } from "./json-text";
import { formatBytes, type SizeLimits } from "./limits";
import { stepError } from "./step-error";

interface Size {
  /** A lower bound on the bytes of the value's JSON text. */
  bytes: number;
  depth: number;
  /** As `scan` counts them. */
  values: number;
}

// Values share their parts, so that a small graph of objects can stand for an enormous text. Each large part is measured once.
const measured = new WeakMap<object, Size>();
const REMEMBER_FROM_BYTES = 1024;

const scalarBytes = (value: Json): number => (typeof value === "string" ? value.length + 2 : 1);

function measure(value: Json): Size {
  if (typeof value !== "object" || value === null) return { bytes: scalarBytes(value), depth: 0, values: 0 };
  const known = measured.get(value);
  if (known) return known;
  const size = { bytes: 1, depth: 1, values: 0 };
  const add = (item: Json) => {
    size.values++;
    if (typeof item !== "object" || item === null) return void (size.bytes += scalarBytes(item) + 1);
    const inner = measure(item);
    size.bytes += inner.bytes + 1;
    size.values += inner.values;
    size.depth = Math.max(size.depth, inner.depth + 1);
  };
  if (Array.isArray(value)) value.forEach(add);
  else {
    for (const key of Object.keys(value)) {
      size.bytes += key.length + 3;
      add(value[key] as Json);
    }
  }
  size.values ||= 1;
  if (size.bytes >= REMEMBER_FROM_BYTES) measured.set(value, size);
  return size;
}

/** About how long the value's JSON text is, and never more. It does not write the text. */
export const approximateBytes = (value: Json): number => measure(value).bytes;

/** Many small values take far more memory than their text does. */
const LEAST_BYTES_A_VALUE = 16;

/** What a value counts for where memory is shared out. */
export function weightOf(value: Json): number {
  const origin = originOf(value);
  const { bytes, values } = origin ? { bytes: origin.text.length, values: origin.values } : measure(value);
  return Math.max(bytes, values * LEAST_BYTES_A_VALUE);
}

/** Fails the step if the value is too large or too deep. `what` opens the message. */
export function assertFits(value: Json, limits: SizeLimits, what: string): void {
  const origin = originOf(value);
  if (origin && origin.text.length <= limits.outputBytes && origin.depth <= limits.jsonDepth) return;
  const { bytes, depth } = measure(value);
  if (bytes > limits.outputBytes)
    throw stepError("size", `${what} is larger than the limit of ${formatBytes(limits.outputBytes)}.`);
  if (depth > limits.jsonDepth) throw stepError("size", `${what} is nested more than ${limits.jsonDepth} levels deep.`);
}
