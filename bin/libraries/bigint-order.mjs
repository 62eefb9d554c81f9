// QuickJS orders a BigInt and a float of the same sign by their exponents, and forgets that the larger one is less when
// both are negative (`js_bigint_float64_cmp`). This corrects those instructions in its WebAssembly build.
const bytes = (...lines) => Buffer.from(lines.join("").replaceAll(" ", ""), "hex");

/** Pushes -1, 1, and whether the BigInt's exponent is the smaller. */
const COMPARE = "417f 4101 2000 2002 48";
/** Selects the result and leaves. What follows it starts on the case of equal exponents. */
const SELECT = "1b 2102 0c02 0b 2008 420b 86";
const TOP_BIT = "42 808080808080808080 7f";

const FLIP_BY_SIGN = "2003 73";
/** 1 << 63, and padding. It is three bytes shorter, so the function keeps its length. */
const SHORT_TOP_BIT = "4201 423f 86 010101";

export function correctBigIntOrder(wasm) {
  const wrong = bytes(COMPARE, SELECT, TOP_BIT);
  const at = wasm.indexOf(wrong);
  if (at === -1 || at !== wasm.lastIndexOf(wrong))
    throw new Error("This build of QuickJS is another. If `-4n < -1.5` holds in it, delete bigint-order.mjs.");
  const corrected = Buffer.from(wasm);
  corrected.set(bytes(COMPARE, FLIP_BY_SIGN, SELECT, SHORT_TOP_BIT), at);
  return corrected;
}
