import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";

const MAX_DEPTH = 8;

/** The schema of values like this one. A field that is `null`, or that some items of a list lack, is not held to much. */
export const schemaOfExample = (example: Json): JsonObject => schemaOfAll([example]);

const typeOf = (value: Json): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : typeof value === "bigint" ? "number" : typeof value;

function schemaOfAll(values: Json[]): JsonObject {
  if (values.every((value) => value === null)) return {};
  const types = [...new Set(values.map(typeOf))];
  const objects = values.filter(isJsonObject);
  const names = [...new Set(objects.flatMap(Object.keys))];
  const valuesOf = (name: string) => objects.map((one) => valueAt(one, [name])).filter((one) => one !== undefined);
  return {
    type: types.length === 1 ? (types[0] as string) : types,
    ...(objects.length > 0 && {
      properties: Object.fromEntries(names.map((name) => [name, schemaOfAll(valuesOf(name))])),
      required: names.filter((name) => valuesOf(name).length === objects.length),
    }),
    ...(types.includes("array") && { items: schemaOfAll(values.filter(Array.isArray).flat()) }),
  };
}

const SAMPLES: JsonObject = { string: "Sample", number: 1, integer: 1, boolean: true };

/** A value with every field that the schema names. */
export function exampleOfSchema(root: JsonObject): Json {
  // References can make a small schema stand for a vast value.
  let room = 2000;
  function example(schema: Json | undefined, depth: number): Json {
    if (!isJsonObject(schema) || depth > MAX_DEPTH || room-- <= 0) return null;
    const { $ref, properties, items } = schema;
    if (typeof $ref === "string") return example(valueAt(root, $ref.split("/").slice(1)), depth + 1);
    const given = schema.const ?? valueAt(schema.enum, [0]);
    if (given !== undefined) return given;
    if (isJsonObject(properties))
      return Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, example(one, depth + 1)]));
    const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    if (Array.isArray(choices))
      return choices.map((one) => example(one, depth + 1)).find((one) => one !== null) ?? null;
    const type = String([schema.type].flat().find((one) => one !== "null"));
    if (type === "array") return items === undefined ? [] : [example(items, depth + 1)];
    return type === "object" ? {} : (valueAt(SAMPLES, [type]) ?? null);
  }
  return example(root, 0);
}
