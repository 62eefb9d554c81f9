// Native JSON is by far the quickest, but it rounds big integers and refuses a BigInt. So they pass through it as
// marked strings. The mark is new each time, so no string in the data can imitate it.
const { parse, stringify } = JSON;
const { random } = Math;

export const newMark = (): string => `${random()}${random()}`.replaceAll(".", "_") + ":";

/** Turns marked strings in JSON text back into bare digits. */
export const unmark = (json: string, mark: string): string => json.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");

/** JSON text for `parseMarked`. The mark is empty when it holds no big integer. */
export interface MarkedJson {
  json: string;
  mark: string;
}

/** Done outside the guest, where scanning text is quick. */
export function markBigIntegers(json: string): MarkedJson {
  if (!/(?:^|[\s:,[-])\d{16}/.test(json)) return { json, mark: "" };
  const mark = newMark();
  const token = /"|-?\d[\d.eE+-]*/g;
  const stringPart = /\\.|"/g;
  let marked = "";
  let copied = 0;
  for (let found; (found = token.exec(json));) {
    const [text] = found;
    if (text === '"') {
      stringPart.lastIndex = token.lastIndex;
      while (stringPart.exec(json)?.[0].length === 2);
      token.lastIndex = stringPart.lastIndex || json.length;
    } else if (/^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text))) {
      marked += `${json.slice(copied, found.index)}"${mark}${text}"`;
      copied = token.lastIndex;
    }
  }
  return copied ? { json: marked + json.slice(copied), mark } : { json, mark: "" };
}

export function parseMarked({ json, mark }: MarkedJson): unknown {
  if (!mark) return parse(json);
  return parse(json, (_key, item: unknown) =>
    typeof item === "string" && item.startsWith(mark) ? BigInt(item.slice(mark.length)) : item,
  );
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
  JSON.stringify = stringifyWithBigInts as typeof JSON.stringify;
}
