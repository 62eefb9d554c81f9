// A step does not know which of its fields have a syntax of their own. So it says where it put values into text, and
// the server, which has the document, keeps those values as text.
import { isJsonObject, type JsonObject } from "@/lib/flow/json";
import { isMarkupType } from "@/lib/flow/media-type";
import { escapeMarkup } from "@/lib/flow/template-body";
import type { Arguments } from "./arguments";
import { propertiesOf, type Escape, type Operation, type Schema } from "./operation";
import { essenceOf } from "./read-operation";

/** By field, its text in pieces. A body that is text has the name "". Every second piece is a placeholder's value. */
export type Pieces = Record<string, string[]>;

export const MAY_NEED_ESCAPING = /[&<>"'\\\s]/;

/** Each is given a value, and all the text before it. */
const ESCAPERS: Record<Escape, (value: string, before: string) => string> = {
  html(value, before) {
    const text = escapeMarkup(value);
    // A space would end an attribute that has no quotes, and begin another.
    const isInTag = before.lastIndexOf("<") > before.lastIndexOf(">");
    return isInTag ? text.replace(/\s/g, (space) => `&#${space.charCodeAt(0)};`) : text;
  },
  slack: (value) => value.replace(/[&<>]/g, escapeMarkup),
  quoted(value, before) {
    const [quote] = /["']/.exec(before.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(["'])[^]*/g, "$1")) ?? [];
    return quote ? value.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`) : value;
  },
};

const joined = (parts: string[], escape: Escape) =>
  parts.reduce((text, part, at) => text + (at % 2 ? ESCAPERS[escape](part, text) : part));

function escapeFields(values: JsonObject, schemas: Record<string, Schema>, pieces: Pieces = {}): JsonObject {
  const escaped = Object.entries(pieces).flatMap(([name, parts]) => {
    const { escape } = (Object.hasOwn(schemas, name) && schemas[name]) || {};
    if (!escape || typeof values[name] !== "string") return [];
    return [[name, joined(parts, escape)]];
  });
  return { ...values, ...Object.fromEntries(escaped) };
}

export function withEscapes(
  operation: Operation,
  given: Arguments,
  pieces: { params?: Pieces; body?: Pieces } = {},
): Arguments {
  const ofParams = Object.fromEntries(operation.parameters.map(({ key, schema }) => [key, schema]));
  const isMarkup = isMarkupType(essenceOf(operation.body?.mediaType ?? ""));
  const whole = pieces.body?.[""];
  const body = isMarkup && whole && typeof given.body === "string" ? joined(whole, "html") : given.body;
  return {
    params: escapeFields(given.params, ofParams, pieces.params),
    body: isJsonObject(body) ? escapeFields(body, propertiesOf(operation.body?.schema ?? {}), pieces.body) : body,
  };
}
