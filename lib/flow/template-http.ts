// Templates in the parts of an HTTP message, where a value must not be able to change the structure around it.
import { create as createDisposition, parse as parseDisposition } from "content-disposition";
import type { Json, JsonObject } from "./json";
import { jsonToText } from "./json-text";
import type { Scope } from "./scope";
import { stepError } from "./step-error";
import { fillText, fillValue, solePlaceholder, type Encode, type TemplateOptions } from "./template";
import { parseTemplate, type Placeholder } from "./template-syntax";

export const percentEncode = (value: Json): string => encodeURIComponent(jsonToText(value));

const ENDS_EMPTY = /(\?\?|\|\||:)\s*(""|'')$/;

/** Without its id, the address of one record is that of the whole list. */
function assertPresent(value: Json, { source, terms, code = "" }: Placeholder): void {
  if (value !== null && (typeof value !== "string" || value.trim())) return;
  const mayBeEmpty = terms.some((term) => "literal" in term && term.literal === "") || ENDS_EMPTY.test(code);
  if (mayBeEmpty && value === "") return;
  const what = value === null ? "null" : "empty";
  throw stepError(
    "template",
    `${source} is ${what}, so the URL would lead somewhere else. If that part may be left out, end it with ?? "".`,
  );
}

/** A placeholder is percent-encoded unless it opens the URL. */
export function fillUrl(template: string, scope: Scope, options?: TemplateOptions): string {
  let inPath = true;
  return fillText(template.trim(), scope, options, (value, before, placeholder) => {
    inPath &&= !/[?#]/.test(before);
    if (inPath) assertPresent(value, placeholder);
    if (placeholder.start === 0) {
      const opening = jsonToText(value).trim();
      inPath = !/[?#]/.test(opening);
      return opening;
    }
    // No encoding stops these two from climbing the path.
    if (inPath && (value === "." || value === ".."))
      throw stepError("template", `${placeholder.source} is "${value}", which cannot be part of a URL's path.`);
    return percentEncode(value);
  });
}

/** Both are query strings. A name in `added` takes the place of that name in `query`, whose rest stays as written. */
export function mergeQueries(query: string, added: string): string {
  const pairsOf = (text: string) =>
    text.split("&").flatMap((pair) => [...new URLSearchParams(pair).keys()].map((name) => ({ name, pair })));
  const [own, others] = [pairsOf(query), pairsOf(added)];
  const replacing = new Map(own.map(({ name }): [string, string[]] => [name, []]));
  for (const { name, pair } of others) replacing.get(name)?.push(pair);
  const replaced = new Set(others.map(({ name }) => name));
  return [
    ...own.flatMap(({ name, pair }) => (replaced.has(name) ? (replacing.get(name)?.splice(0) ?? []) : pair)),
    ...others.flatMap(({ name, pair }) => (replacing.has(name) ? [] : pair)),
  ].join("&");
}

const NOT_ASCII = /[^\0-\x7f]+/g;

function quoteFilename(template: string): string {
  // What is inside a placeholder is no part of the header's own syntax.
  const outline = parseTemplate(template).map((part) =>
    typeof part === "string" ? part : "\0".repeat(part.source.length),
  );
  const found = /(?<=\bfilename=)[^";{\0]*\0[^";]*/i.exec(outline.join(""));
  if (!found) return template;
  const end = found.index + found[0].length;
  return `${template.slice(0, found.index)}"${template.slice(found.index, end)}"${template.slice(end)}`;
}

/** A file's name may hold any character, which takes quotes or the form `filename*`. */
function fillDisposition(template: string, scope: Scope, options?: TemplateOptions): string {
  const quoted = quoteFilename(template);
  const escape: Encode = (value) => jsonToText(value).replace(/["\\]/g, "\\$&");
  const value = fillText(quoted, scope, options, solePlaceholder(template) ? undefined : escape);
  const { type, parameters } = parseDisposition(value);
  const needsEncoding = value.match(NOT_ASCII) && parameters.filename && /^[\w-]+$/.test(type);
  return needsEncoding ? createDisposition(parameters.filename, { type }) : value;
}

function fillHeader(name: string, template: Json, scope: Scope, options?: TemplateOptions): string | undefined {
  if (name === "content-disposition" && typeof template === "string") return fillDisposition(template, scope, options);
  const value = fillValue(template, scope, options);
  if (value === null) return undefined;
  return name === "location" ? jsonToText(value).replace(NOT_ASCII, percentEncode) : jsonToText(value);
}

/** Names come out in lower case, and a header that comes to `null` is left out. */
export function fillHeaders(headers: JsonObject, scope: Scope, options?: TemplateOptions): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([written, template]) => {
      const name = written.trim().toLowerCase();
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw stepError("config", `"${written}" is not a valid header name.`);
      const value = fillHeader(name, template, scope, options);
      if (value === undefined) return [];
      if (/[\r\n]/.test(value)) throw stepError("template", `The header "${name}" holds a line break.`);
      if (/[^\t\x20-\x7e\x80-\xff]/.test(value))
        throw stepError(
          "template",
          `The header "${name}" holds a character that HTTP does not allow there. Percent-encode it first.`,
        );
      return [[name, value]];
    }),
  );
}
