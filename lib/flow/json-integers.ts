// In Runnel's own JSON text, bare digits beyond 2^53 are a `bigint`, and a float of that size has an exponent.
// Native JSON is by far the quickest, but it rounds the one and writes the other as digits. So its text is adjusted.
// This runs inside guests too.
const { parse: ownParse } = JSON;

/** Spelt out, V8 finds it in leaps, ten times faster than with a count. */
const SIXTEEN_DIGITS = new RegExp("\\d".repeat(16));

/** JSON text for `parseMarked`, with big integers as marked strings. The mark is empty when it holds none. */
export interface MarkedJson {
  json: string;
  mark: string;
}

/** Gives a function that tells whether an offset lies in a string. Offsets must not go down. */
function trackStrings(json: string): (offset: number) => boolean {
  let quote = json.indexOf('"');
  let isInside = false;
  return (offset) => {
    for (; quote !== -1 && quote < offset; quote = json.indexOf('"', quote + 1)) {
      let before = quote - 1;
      while (json[before] === "\\") before--;
      if ((quote - before) % 2) isInside = !isInside;
    }
    return isInside;
  };
}

/** Replaces each value that is written as an integer beyond 2^53. Text that is not JSON does not become JSON. */
export function replaceBigIntegers(json: string, replace: (digits: string, offset: number) => string): string {
  if (!SIXTEEN_DIGITS.test(json)) return json;
  let isInString: ReturnType<typeof trackStrings> | undefined;
  return json.replace(
    /(^|[\s:,[])(-?[1-9]\d{15}\d*)(?=\s*(?:[,\]}]|$))/g,
    (whole, before: string, digits: string, offset: number) =>
      Number.isSafeInteger(Number(digits)) || (isInString ??= trackStrings(json))(offset)
        ? whole
        : before + replace(digits, offset + before.length),
  );
}

/** For text in which every bare number came from a JavaScript number. */
export const keepFloats = (json: string): string =>
  replaceBigIntegers(json, (digits) => Number(digits).toExponential());

/** Turns marked strings in JSON text back into bare numbers. */
export const unmark = (json: string, mark: string): string =>
  json.replace(new RegExp(`"${mark}(-?[\\d.e+]+)"`, "g"), "$1");

/** Given another realm's `parse`, it gives that realm's objects. */
export function parseMarked({ json, mark }: MarkedJson, parse = ownParse): unknown {
  if (!mark) return parse(json);
  // A reviver would be several times slower, since it sets every field anew.
  const root = [parse(json)];
  const holders: object[] = [root];
  for (let holder; (holder = holders.pop() as Record<string | number, unknown> | undefined);)
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const item = holder[key];
      if (typeof item === "object" && item !== null) holders.push(item);
      else if (typeof item === "string" && item.startsWith(mark)) holder[key] = BigInt(item.slice(mark.length));
    }
  return root[0];
}
