import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { fileValue } from "@/lib/flow/file";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { parseJsonOrText } from "@/lib/flow/json-text";
import type { Operation, Schema } from "@/lib/openapi/operation";

const MAX_DEPTH = 8;

const textsIn = (value: Json | undefined) => [value].flat().filter((one) => typeof one === "string");

/** As much of it as a form and completion read. */
function schemaOf(given: Json | undefined, depth = 0): Schema {
  if (!isJsonObject(given) || depth > MAX_DEPTH) return {};
  const { description, properties, items, anyOf } = given;
  const inner = (one: Json) => schemaOf(one, depth + 1);
  const types = textsIn(given.type);
  return {
    ...(types.length > 0 && { type: types.length > 1 ? types : types[0] }),
    ...(typeof description === "string" && { description }),
    ...(Array.isArray(given.enum) && { enum: [...given.enum] }),
    ...(isJsonObject(items) && { items: inner(items) }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map(inner) }),
    ...(isJsonObject(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, inner(one)])),
      required: textsIn(given.required),
    }),
  };
}

/** A tool as an operation, whose `params` are its arguments. */
export function operationOf({ name, title, description = "", inputSchema, outputSchema }: Tool): Operation {
  const { properties = {}, required = [] } = schemaOf(inputSchema as Json);
  const [first = "", ...rest] = description.trim().split("\n");
  return {
    id: name,
    method: "TOOL",
    path: name,
    summary: title ?? first,
    description: title ? description : rest.join("\n"),
    parameters: Object.entries(properties).map(([key, schema]) => ({
      ...{ key, name: key, schema, required: required.includes(key) },
      ...{ in: "query" as const, style: "form", explode: true },
    })),
    reply: schemaOf(outputSchema as Json),
  };
}

export const textOf = ({ content }: CallToolResult): string =>
  content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");

/** Its structured content, or else its text, which is parsed if it is a JSON object or list. With media, it is a list of the parts. */
export function answerOf(result: CallToolResult): Json {
  const { content, structuredContent } = result;
  const text = textOf(result);
  const parsed = /^\s*[[{]/.test(text) ? parseJsonOrText(text) : text;
  if (structuredContent !== undefined) {
    // The SDK has rounded any long number, and the text mostly has the same with every digit.
    const isSame = typeof parsed !== "string" && JSON.stringify(JSON.parse(text)) === JSON.stringify(structuredContent);
    return isSame ? parsed : (structuredContent as Json);
  }
  if (content.every(({ type }) => type === "text")) return parsed;
  return content.map((part) => {
    if (part.type === "text") return part.text;
    return "data" in part ? fileValue(null, part.mimeType, Buffer.from(part.data, "base64")) : (part as Json);
  });
}
