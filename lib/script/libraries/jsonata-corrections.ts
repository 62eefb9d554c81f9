// What bin/libraries/jsonata.mjs makes JSONata call.
type Numeric = number | bigint;

const OFFSET = /^(?:GMT|UTC)?([+-]?)(\d{1,2}?)(?::?([0-5]\d)(?::\d\d)?)?$/;

/** A zone's offset at a time, as "GMT+05:30". */
function offsetOfZone(timeZone: string, timeMs: number): string {
  try {
    const parts = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).formatToParts(timeMs);
    return parts.find(({ type }) => type === "timeZoneName")?.value.replace(/^GMT$/, "+0") ?? "";
  } catch {
    return "";
  }
}

/** Hours and minutes as one number, such as -330. JSONata reads "+05:30" as five minutes, and a zone's name as NaN. */
export function readOffset(timezone: string, timeMs: number): number {
  const text = timezone.trim().replace("−", "-").replace(/^Z$/i, "+0");
  const [, sign, hours, minutes = 0] = OFFSET.exec(text) ?? OFFSET.exec(offsetOfZone(text, timeMs)) ?? [];
  if (!(Number(hours) < 24))
    throw new RangeError(
      `"${timezone}" is not a time zone. Write an offset such as "+05:30", or a name such as "Asia/Kolkata".`,
    );
  return (sign === "-" ? -1 : 1) * (Number(hours) * 100 + Number(minutes));
}

export const typeOf = (value: unknown): string => (typeof value === "bigint" ? "number" : typeof value);

/** Whether this is an integer beyond 2^53, or the digits of one. */
export const isBig = (value: unknown): boolean =>
  typeof value === "bigint" ||
  (typeof value === "string" && /^-?\d+$/.test(value) && !Number.isSafeInteger(Number(value)));

/** Two numbers, of which one or both are a BigInt. */
export const areMixed = (a: unknown, b: unknown): boolean =>
  (typeof a === "bigint" || typeof b === "bigint") && typeOf(a) === typeOf(b);

const isWhole = (value: Numeric) => typeof value === "bigint" || Number.isInteger(value);

function apply<T extends Numeric>(a: T, b: T, operator: string): T {
  const [x, y] = [a as number, b as number];
  if (operator === "+") return (x + y) as T;
  if (operator === "-") return (x - y) as T;
  if (operator === "*") return (x * y) as T;
  return (operator === "/" ? x / y : x % y) as T;
}

/** Exact wherever the answer is an integer. */
export function calculate(a: Numeric, b: Numeric, operator: string): Numeric {
  const isExact = isWhole(a) && isWhole(b) && (operator !== "/" || BigInt(a) % BigInt(b) === 0n);
  if (!isExact) return apply(Number(a), Number(b), operator);
  const exact = apply(BigInt(a), BigInt(b), operator);
  return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
}
