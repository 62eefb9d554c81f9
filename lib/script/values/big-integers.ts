import { replaceBigIntegers, unmark, type MarkedJson } from "@/lib/flow/json-integers";

const { stringify } = JSON;
const { random } = Math;

/** New each time, so that no string in the data can imitate it. A guest may have no `crypto` yet. */
export const newMark = (): string => `${random()}${random()}`.replaceAll(".", "_") + ":";

/** Where it can be, this is done outside the guest, where scanning text is quick. */
export function markBigIntegers(text: string): MarkedJson {
  let mark = "";
  const json = replaceBigIntegers(text, (digits) => `"${(mark ||= newMark())}${digits}"`);
  return { json, mark };
}

type Replacer = (this: unknown, key: string, value: unknown) => unknown;

function stringifyWithBigInts(value: unknown, replacer?: Replacer | string[] | null, space?: string | number): string {
  let mark = "";
  const marked = (digits: unknown) => `${(mark ||= newMark())}${digits}`;
  let json: string;
  if (typeof replacer === "function") {
    // The script's replacer comes first, so the usual one that turns a BigInt into text still does.
    const replace: Replacer = function (key, item) {
      const replaced = replacer.call(this, key, item);
      return typeof replaced === "bigint" ? marked(replaced) : replaced;
    };
    json = stringify(value, replace, space);
  } else {
    try {
      return stringify(value, replacer, space);
    } catch (error) {
      if (!(error instanceof TypeError && /bigint/i.test(error.message)) || "toJSON" in BigInt.prototype) throw error;
    }
    // A list of keys leaves no room for a replacer, but `toJSON` works beside one.
    const toJSON = function (this: bigint) {
      return marked(this);
    };
    Object.defineProperty(BigInt.prototype, "toJSON", { value: toJSON, configurable: true });
    try {
      json = stringify(value, replacer, space);
    } finally {
      Reflect.deleteProperty(BigInt.prototype, "toJSON");
    }
  }
  return mark ? unmark(json, mark) : json;
}

/** Makes this realm's `JSON.stringify` write a BigInt as its digits. */
export function acceptBigIntsInJson(): void {
  JSON.stringify = Object.defineProperty(stringifyWithBigInts, "name", { value: "stringify" }) as typeof JSON.stringify;
}
