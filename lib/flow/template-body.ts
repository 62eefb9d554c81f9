// Templates in the body of a request or an answer. A value is escaped for the format that the body is in.
import { createScanner } from "jsonc-parser";
import type { Json } from "./json";
import { JsonTextError, jsonToText, parseJson, stringifyOutgoing } from "./json-text";
import { isJsonType, isMarkupType, isTextType } from "./media-type";
import type { Scope } from "./scope";
import { stepError } from "./step-error";
import { fillText, fillValue, solePlaceholder, type Encode, type TemplateOptions } from "./template";

export interface FilledBody {
  value: Json;
  /** What is sent. Without it, the value is sent as JSON. */
  text?: string;
}

/** Whether a body is JSON written as text, and not a placeholder or plain words. */
export const isJsonText = (body: Json): boolean => typeof body === "string" && /^\s*([["]|\{(?!\{))/.test(body);

/** Escapes a placeholder inside quotes, and leaves one outside them to `outside`. */
function inJson(outside: (value: Json) => string): Encode {
  let inQuotes = false;
  return (value, before) => {
    for (const [token] of before.matchAll(/\\.|"/gs)) if (token === '"') inQuotes = !inQuotes;
    return inQuotes ? JSON.stringify(jsonToText(value)).slice(1, -1) : outside(value);
  };
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export const escapeMarkup = (text: string): string => text.replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);

function inMarkup(): Encode {
  let inCdata = false;
  return (value, before) => {
    for (const [token] of before.matchAll(/<!\[CDATA\[|\]\]>/g)) inCdata = token !== "]]>";
    const text = jsonToText(value);
    // Entities mean nothing in a CDATA section. Only its end must be kept out, even one that two values would make up.
    if (inCdata) return text.replace(/(?<=^\]?|\]\])>|(?<=\])$/g, "]]><![CDATA[$&");
    return escapeMarkup(text);
  };
}

/** Drops the spacing, and keeps each number as it was written: 10.50 is not 10.5 to every reader. */
export function compact(json: string): string {
  const scanner = createScanner(json, true);
  let text = "";
  while (scanner.getPosition() < json.length) {
    scanner.scan();
    text += json.slice(scanner.getTokenOffset(), scanner.getPosition());
  }
  return text;
}

/** In JSON written as text, a placeholder inside quotes is escaped and one outside is inserted as JSON. */
export function fillJson(body: Json, scope: Scope, options?: TemplateOptions): FilledBody {
  if (typeof body !== "string") return { value: fillValue(body, scope, options) };
  if (!isJsonText(body)) return { value: fillValue(solePlaceholder(body.trim()) ? body.trim() : body, scope, options) };
  const text = fillText(body, scope, options, inJson(stringifyOutgoing));
  try {
    return { value: parseJson(text), text: compact(text) };
  } catch (error) {
    if (error instanceof JsonTextError)
      throw stepError("template", `The body is not valid JSON once its templates are filled: ${error.message}.`);
    throw error;
  }
}

/** Whether a body of the type JSON goes as text after all, because its Content-Type names another kind of text. */
export const isOtherText = (body: Json, labelled: string): boolean =>
  labelled !== "" && isTextType(labelled) && !isJsonType(labelled) && !isJsonText(body);

/** `labelled` is the media type that the step's own headers give the body, if any. */
export function fillBody(
  body: Json,
  { bodyType, labelled }: { bodyType: "json" | "text"; labelled: string },
  scope: Scope,
  options?: TemplateOptions,
): FilledBody {
  if (bodyType === "json" && !isOtherText(body, labelled)) return fillJson(body, scope, options);
  const encode = isMarkupType(labelled) ? inMarkup() : isJsonType(labelled) ? inJson(jsonToText) : undefined;
  const isEscaped = encode && typeof body === "string" && !solePlaceholder(body.trim());
  const value = isEscaped ? fillText(body, scope, options, encode) : fillValue(body, scope, options);
  return { value, text: jsonToText(value) };
}
