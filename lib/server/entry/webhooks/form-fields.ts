import querystring from "node:querystring";
import type { Json, JsonObject } from "@/lib/flow/json";
import { ApiError, segmentsOf } from "@/lib/sdk";
import { requireText } from "../../base/http/body-text";

/** Each takes far longer to read than a value of JSON does. */
export const MAX_FIELDS = 20_000;

export const tooManyFields = () =>
  new ApiError(
    413,
    "TOO_LARGE",
    `The form has more than ${MAX_FIELDS.toLocaleString("en")} fields. Send JSON instead.`,
  );

// Node exports it, and its types leave it out.
const { unescapeBuffer } = querystring as unknown as { unescapeBuffer(text: string, isPlusSpace: boolean): Buffer };

/** A name that repeats gives an array. */
export function groupFields(fields: [string, Json][]): JsonObject {
  const groups = new Map<string, Json[]>();
  for (const [name, value] of fields) {
    if (!groups.get(name)?.push(value)) groups.set(name, [value]);
  }
  return Object.fromEntries(
    [...groups].map(([name, values]) => [name, values.length > 1 ? values : (values[0] ?? null)]),
  );
}

/** `escaped` holds one character for each byte. The built-in decoders know only UTF-8, and replace what is not. */
export const percentDecode = (escaped: string, what: string): string =>
  requireText(unescapeBuffer(escaped, false), undefined, what);

export const parsePath = (url: URL): string[] =>
  segmentsOf(url.pathname).map((segment) => (segment.includes("%") ? percentDecode(segment, "The path") : segment));

function parsePairs(escaped: string, where: string, charset?: string): JsonObject {
  const pairs = escaped.split("&", MAX_FIELDS + 1);
  if (pairs.length > MAX_FIELDS) throw tooManyFields();
  const decode = (part: string, what: string) => requireText(unescapeBuffer(part, true), charset, what);
  return groupFields(
    pairs.filter(Boolean).map((pair) => {
      const at = pair.includes("=") ? pair.indexOf("=") : pair.length;
      const name = decode(pair.slice(0, at), `A name in ${where}`);
      return [name, decode(pair.slice(at + 1), `"${name.slice(0, 100)}" in ${where}`)];
    }),
  );
}

export const parseQuery = (url: URL): JsonObject => parsePairs(url.search.slice(1), "the query");

/** A form read from a file ends with a line break that is no part of its last value. */
export const parseUrlEncoded = (bytes: Buffer, charset?: string): JsonObject =>
  parsePairs(bytes.toString("latin1").replace(/\r?\n$/, ""), "the form", charset);
