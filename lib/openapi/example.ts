import type { Json } from "@/lib/flow/json";
import { propertiesOf, typesOf, type Schema } from "./operation";

const BLANKS: Record<string, Json> = { string: "", number: 0, integer: 0, boolean: false, object: {}, array: [] };

/** A value with every field that an expanded schema names, for completion. */
export function exampleOf(schema: Schema): Json {
  const fields = Object.entries(propertiesOf(schema));
  const items = [schema, ...(schema.anyOf ?? [])].find((one) => one.items)?.items;
  const [type = ""] = typesOf(schema);
  if (items && (type === "array" || fields.length === 0)) return [exampleOf(items)];
  if (fields.length > 0) return Object.fromEntries(fields.map(([name, field]) => [name, exampleOf(field)]));
  if (schema.format === "binary") return { filename: "", contentType: "", size: 0 };
  const blank = BLANKS[type] ?? null;
  return [...(schema.examples ?? []), ...(schema.enum ?? [])].find((one) => typeof one === typeof blank) ?? blank;
}
