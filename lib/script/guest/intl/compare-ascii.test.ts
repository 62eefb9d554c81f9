import fc from "fast-check";
import { expect, it } from "vitest";
import { compareAscii } from "./compare-ascii";

const { compare } = new Intl.Collator("en-US");
const PRINTABLE = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at));

it("orders every printable character as the collator does", () => {
  for (const a of PRINTABLE)
    expect(PRINTABLE.map((b) => compareAscii(a, b))).toEqual(PRINTABLE.map((b) => compare(a, b)));
});

it("agrees with the collator whenever it answers", () => {
  const text = fc.string({ unit: fc.constantFrom(..."aAbBlL 1_<", "é", "·", "\u0301", "\u0338", "\0"), maxLength: 4 });
  const agrees = (start, a, b) =>
    [undefined, compare(start + a, start + b)].includes(compareAscii(start + a, start + b));
  fc.assert(fc.property(fc.constantFrom("", "l", "A"), text, text, agrees), { seed: 1, numRuns: 10_000 });
});
