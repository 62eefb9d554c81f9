// Users' JSON Schemas. One can hold a pattern that never ends, so values are checked against it only in a sandbox.
import { isJsonObject, type Json, type JsonObject } from "./json";

const TYPES: Json[] = ["object", "array", "string", "number", "integer", "boolean", "null"];
const KEYWORDS = ["type", "properties", "enum", "const", "anyOf", "oneOf", "allOf", "$ref"];

function faultWithin(schema: Json | undefined, where: string): string | undefined {
  if (schema === undefined || typeof schema === "boolean") return undefined;
  if (!isJsonObject(schema)) return `${where} must be a schema, such as {"type": "string"}.`;
  const { type = [], required = [], properties = {}, items } = schema;
  const odd = [type].flat().find((one) => !TYPES.includes(one));
  if (odd !== undefined) return `${where} has the type "${String(odd)}". There are ${TYPES.join(", ")}.`;
  if (!Array.isArray(required)) return `${where} must have a list of names as "required".`;
  if (!isJsonObject(properties)) return `${where} must have an object as "properties".`;
  return [
    ...Object.entries(properties).map(([name, one]) => faultWithin(one, `The field "${name}"`)),
    ...[items].flat().map((one) => faultWithin(one, `${where}'s item`)),
  ].find(Boolean);
}

/** The usual slips. An example in a schema's place would let every value through. */
export const schemaFault = (schema: JsonObject): string | undefined =>
  KEYWORDS.some((keyword) => Object.hasOwn(schema, keyword))
    ? faultWithin(schema, "The schema")
    : 'This is not a JSON Schema, which looks like {"type": "object", "properties": {…}}.';
