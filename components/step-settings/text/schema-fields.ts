// The fields of an object's JSON Schema, as rows of a form. What a row does not show is kept as it is.
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";

export const FIELD_TYPES = {
  string: "Text",
  number: "Number",
  integer: "Whole number",
  boolean: "Yes or no",
  choice: "One of",
  array: "List",
  object: "Object",
  other: "Anything else",
};
export type FieldType = keyof typeof FIELD_TYPES;

export interface SchemaField {
  name: string;
  type: FieldType;
  description: string;
  /** With commas between them. */
  choices: string;
  isRequired: boolean;
  rest: JsonObject;
}

export const NEW_FIELD: SchemaField = {
  name: "",
  type: "string",
  description: "",
  choices: "",
  isRequired: true,
  rest: {},
};

const isPlainChoice = (one: Json) => typeof one === "string" && one !== "" && one === one.trim() && !one.includes(",");

export const hasFields = (schema: Json | undefined): boolean =>
  schema === undefined ||
  (valueAt(schema, ["type"]) === "object" && Object.values(valueAt(schema, ["properties"]) ?? {}).every(isJsonObject));

export function fieldsIn(schema: Json | undefined): SchemaField[] {
  const required = [valueAt(schema, ["required"])].flat();
  return Object.entries(valueAt(schema, ["properties"]) ?? {}).map(([name, given]: [string, JsonObject]) => {
    const { description = "", ...whole } = given;
    const { type, enum: choices, ...rest } = whole;
    const field = { ...NEW_FIELD, name, description: String(description), isRequired: required.includes(name) };
    if (Array.isArray(choices) && choices.every(isPlainChoice))
      return { ...field, type: "choice", choices: choices.join(", "), rest };
    const isKnown = choices === undefined && typeof type === "string" && Object.hasOwn(FIELD_TYPES, type);
    return isKnown ? { ...field, type: type as FieldType, rest } : { ...field, type: "other", rest: whole };
  });
}

function schemaOf({ type, description, choices, rest }: SchemaField): JsonObject {
  const listed = choices.split(",").flatMap((one) => one.trim() || []);
  return {
    ...(type !== "other" && { type: type === "choice" ? "string" : type }),
    ...(type === "choice" && listed.length > 0 && { enum: listed }),
    // Providers refuse a list that does not say what is in it.
    ...(type === "array" && { items: { type: "string" } }),
    ...rest,
    ...(description.trim() && { description: description.trim() }),
  };
}

/** Throws when two share a name. */
export function withFields(schema: Json | undefined, rows: SchemaField[]): JsonObject | undefined {
  const fields = rows.map((row) => ({ ...row, name: row.name.trim() })).filter(({ name }) => name);
  const twin = fields.find(({ name }, at) => fields.findIndex((one) => one.name === name) !== at);
  if (twin) throw new Error(`Two fields are named "${twin.name}".`);
  if (fields.length === 0) return undefined;
  return {
    ...(isJsonObject(schema) && schema),
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)])),
    required: fields.flatMap(({ name, isRequired }) => (isRequired ? name : [])),
  };
}
