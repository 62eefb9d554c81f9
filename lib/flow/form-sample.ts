import { fileValue } from "./file";
import { choicesOf, type FieldType, type FormField } from "./form";
import type { Json, JsonObject } from "./json";

const CSV = "Name,Email\nHarbour Books,desk@harbour.example\nOld Mill,team@mill.example\n";

const SAMPLES: Record<FieldType, (field: FormField) => Json> = {
  text: ({ label, name }) => `Sample ${(label || name).toLowerCase()}`,
  textarea: () => "A first line.\nAnd a second.",
  number: () => 3,
  email: () => "name@example.com",
  date: () => "2030-01-31",
  select: (field) => choicesOf(field)[0] ?? null,
  checkbox: () => true,
  file: () => fileValue("sample.csv", "text/csv", new TextEncoder().encode(CSV)),
};

/** What `input` might be when every field is filled in. */
export const sampleValues = (fields: readonly FormField[]): JsonObject =>
  Object.fromEntries(fields.map((field) => [field.name, SAMPLES[field.type](field)]));
