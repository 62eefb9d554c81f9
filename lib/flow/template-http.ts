// Templates in the parts of an HTTP message, where a value must not be able to change the structure around it.
import type { Json, JsonObject } from "./json";
import { JsonTextError, jsonToText, parseJson, stringifyJson } from "./json-text";
import type { Scope } from "./scope";
import { stepError } from "./step-error";
import { fillText, fillValue, solePlaceholder, type TemplateOptions } from "./template";

export const percentEncode = (value: Json): string => encodeURIComponent(jsonToText(value));

/** A placeholder is percent-encoded unless it opens the URL. */
export function fillUrl(template: string, scope: Scope, options?: TemplateOptions): string {
  const trimmed = template.trim();
  let inPath = true;
  return fillText(trimmed, scope, options, (value, before, { start, source }) => {
    if (start === 0) return jsonToText(value).trim();
    inPath &&= !/[?#]/.test(before);
    // No encoding stops these two from climbing the path.
    if (inPath && (value === "." || value === ".."))
      throw stepError("template", `${source} is "${value}", which cannot be part of a URL's path.`);
    return percentEncode(value);
  });
}

/** Names come out in lower case. */
export function fillHeaders(headers: JsonObject, scope: Scope, options?: TemplateOptions): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([written, template]) => {
      const name = written.trim().toLowerCase();
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw stepError("config", `"${written}" is not a valid header name.`);
      const value = jsonToText(fillValue(template, scope, options));
      if (/[\r\n]/.test(value)) throw stepError("template", `The header "${name}" holds a line break.`);
      if (/[^\t\x20-\x7e\x80-\xff]/.test(value))
        throw stepError(
          "template",
          `The header "${name}" holds a character that HTTP does not allow there. Percent-encode it first.`,
        );
      return [name, value];
    }),
  );
}

/** Whether a body is JSON written as text, and not a placeholder or plain words. */
const isJsonText = (body: string): boolean => /^\s*([["]|\{(?!\{))/.test(body);

/** In JSON written as text, a placeholder inside quotes is escaped and one outside is inserted as JSON. */
export function fillJson(body: Json, scope: Scope, options?: TemplateOptions): Json {
  if (typeof body !== "string") return fillValue(body, scope, options);
  if (!isJsonText(body)) return fillValue(solePlaceholder(body.trim()) ? body.trim() : body, scope, options);
  let inQuotes = false;
  const text = fillText(body, scope, options, (value, before) => {
    for (const [token] of before.matchAll(/\\.|"/gs)) if (token === '"') inQuotes = !inQuotes;
    return inQuotes ? JSON.stringify(jsonToText(value)).slice(1, -1) : stringifyJson(value);
  });
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof JsonTextError)
      throw stepError("template", `The body is not valid JSON once its templates are filled: ${error.message}.`);
    throw error;
  }
}
