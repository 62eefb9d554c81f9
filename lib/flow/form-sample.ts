import { fileOf } from "./file";
import { choicesOf, type FieldType, type FormField } from "./form";
import type { Json, JsonObject } from "./json";

/** A form's files are stored, so its made-up one is too. Every project has it, with no upload. */
export const SAMPLE_FILE = {
  id: "file_ee0744b9c2ad96121f5a305fa5df11907d2ea620",
  bytes: new TextEncoder().encode("Name,Email\nHarbour Books,desk@harbour.example\nOld Mill,team@mill.example\n"),
};

const SAMPLES: Record<FieldType, (field: FormField) => Json> = {
  text: ({ label, name }) => `Sample ${(label || name).toLowerCase()}`,
  textarea: () => "A first line.\nAnd a second.",
  number: () => 3,
  email: () => "name@example.com",
  date: () => "2030-01-31",
  select: (field) => choicesOf(field)[0] ?? null,
  checkbox: () => true,
  file: () => fileOf("sample.csv", "text/csv", { size: SAMPLE_FILE.bytes.length, id: SAMPLE_FILE.id }),
};

/** What `input` might be when every field is filled in. */
export const sampleValues = (fields: readonly FormField[]): JsonObject =>
  Object.fromEntries(fields.map((field) => [field.name, SAMPLES[field.type](field)]));
