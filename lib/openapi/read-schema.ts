import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { ESCAPES, type Schema } from "./operation";
import type { Source } from "./source";

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];
// A schema is repeated wherever it is referred to, so each of its parts is bounded.
const MAX_CHOICES = 300;
const MAX_TEXT_LENGTH = 4000;
const MAX_NAME_LENGTH = 200;
const MAX_FIELDS = 1500;
const MAX_EXAMPLE_LENGTH = 80;

const isScalar = (value: Json | undefined): value is Json =>
  typeof value === "string"
    ? value.length <= MAX_TEXT_LENGTH
    : value !== undefined && (typeof value !== "object" || value === null);

const some = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

export const withoutBlanks = <Value extends object>(value: Value): Value =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;

/** Reads what is referred to once, however often that is. `next` reads one of those, and says whether there was one. */
export function createSchemaReader(source: Source) {
  const places = new Map<Json, number>();
  const waiting: Json[] = [];
  const schemas: Schema[] = [];

  function placeOf(reference: string): number | undefined {
    const target = source.target(reference);
    if (!isJsonObject(target)) return undefined;
    if (!places.has(target)) places.set(target, waiting.push(target) - 1);
    return places.get(target);
  }

  function typeOf(given: JsonObject): Schema["type"] {
    const named = Array.isArray(given.type) ? source.list(given.type) : [given.type === "file" ? "string" : given.type];
    const types = TYPES.filter((type) => named.includes(type));
    if (types.length === 0 && given.properties) types.push("object");
    if (types.length === 0 && given.items) types.push("array");
    if (types.length > 0 && !types.includes("null") && (given.nullable ?? given["x-nullable"]) === true)
      types.push("null");
    return types.length > 1 ? types : types[0];
  }

  const scalar = (value: Json | undefined) =>
    isScalar(value) ? (typeof value === "string" ? source.name(value) : value) : undefined;

  function read(given: Json | undefined): Schema {
    if (!isJsonObject(given)) return {};
    const type = typeOf(given);
    const choices = given.const === undefined ? source.list(given.enum) : [given.const];
    const isListed =
      choices.length <= MAX_CHOICES && choices.every(isScalar) && choices.join().length <= MAX_TEXT_LENGTH;
    const example = given.example ?? (Array.isArray(given.examples) ? given.examples[0] : undefined);
    const isShort = isScalar(example) && String(example).length <= MAX_EXAMPLE_LENGTH;
    const fields = source
      .entries(given.properties)
      .filter(([name], at) => at < MAX_FIELDS && name.length <= MAX_NAME_LENGTH)
      .map(([name, field]) => [name, read(field)] as const);
    const isHtml = given.contentMediaType === "text/html" || given.format === "html";
    const isFile = given.type === "file" || (given.contentMediaType !== undefined && given.type === undefined);
    return withoutBlanks({
      ref: typeof given.$ref === "string" ? placeOf(given.$ref) : undefined,
      type,
      description: source.words(given.description),
      format: isFile ? "binary" : source.words(given.format, 40),
      enum: isListed ? some(choices.map((choice) => scalar(choice) ?? null)) : undefined,
      default: scalar(given.default),
      examples: isShort ? [scalar(example) ?? null] : undefined,
      properties: some(fields) && Object.fromEntries(fields),
      required: some(
        source
          .list(given.required)
          .slice(0, MAX_FIELDS)
          .flatMap((name) => source.name(name) ?? []),
      ),
      additionalProperties: isJsonObject(given.additionalProperties) ? read(given.additionalProperties) : undefined,
      items: isJsonObject(given.items) ? read(given.items) : undefined,
      anyOf: some(source.list(given.oneOf ?? given.anyOf).map(read)),
      allOf: some(source.list(given.allOf).map(read)),
      readOnly: given.readOnly === true || undefined,
      writeOnly: given.writeOnly === true || undefined,
      escape: isHtml ? "html" : ESCAPES.find((name) => name === given["x-runnel-escape"]),
    });
  }

  const next = () => schemas.length < waiting.length && schemas.push(read(waiting[schemas.length])) > 0;
  return { read, next, schemas };
}

export type ReadSchema = (given: Json | undefined) => Schema;
