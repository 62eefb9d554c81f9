// The fields that a person fills in, and the check of what they send.
import { z } from "zod";
import { isFile } from "./file";
import { valueAt, type Json, type JsonObject } from "./json";

export const FIELD_TYPES = ["text", "textarea", "number", "email", "date", "select", "checkbox", "file"] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

export const formFieldSchema = z.strictObject({
  name: z.string(),
  label: z.string().optional(),
  type: z.enum(FIELD_TYPES).default("text"),
  required: z.boolean().optional(),
  /** Of a `select`. In a step's settings, one template may stand for the list. */
  options: z.union([z.array(z.string()), z.string()]).optional(),
});
export type FormField = z.infer<typeof formFieldSchema>;

export const labelOf = ({ label, name }: FormField): string => label || name;
export const choicesOf = ({ options }: FormField): string[] => (Array.isArray(options) ? options : []);

/** Why these fields make no form. `taken` are the names that the form itself uses. */
export function formFault(fields: readonly FormField[], taken: readonly string[] = []): string | undefined {
  const names = new Set<string>();
  for (const { name, type, options } of fields) {
    if (!/^\p{L}[\p{L}\p{N}_-]*$/u.test(name))
      return name
        ? `"${name}" cannot name a field. Use letters, digits, dashes and underscores, and begin with a letter.`
        : "Give each field a name.";
    if (taken.includes(name)) return `The name "${name}" is the form's own. Choose another.`;
    if (names.has(name)) return `Two fields are named "${name}".`;
    if (type === "select" && !options?.length) return `Give "${name}" some options to choose from.`;
    names.add(name);
  }
  return undefined;
}

type Read = { value: Json } | { fault: string };

const textThat = (given: Json, isValid: (text: string) => boolean, fault: string): Read =>
  typeof given === "string" && isValid(given.trim()) ? { value: given.trim() } : { fault };

function readNumber(given: Json): Read {
  if (typeof given === "number" || typeof given === "bigint") return { value: given };
  const text = typeof given === "string" ? given.trim() : "";
  const value = Number(text);
  if (!/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) || !Number.isFinite(value))
    return { fault: "Enter a number, such as 1250.50." };
  return { value: /^-?\d+$/.test(text) && !Number.isSafeInteger(value) ? BigInt(text) : value };
}

/** Browsers send each line break as two characters. */
const readText = (given: Json): Read =>
  typeof given === "string" ? { value: given.replaceAll("\r\n", "\n") } : { fault: "Enter text." };

const TICKS = new Map<Json, boolean>([
  [true, true],
  ["true", true],
  ["on", true],
  [false, false],
  ["false", false],
]);

const READERS: Record<FieldType, (given: Json, field: FormField) => Read> = {
  text: readText,
  textarea: readText,
  number: readNumber,
  email: (given) =>
    textThat(given, (text) => z.regexes.unicodeEmail.test(text), "Enter an address, such as name@example.com."),
  date: (given) => textThat(given, (text) => z.iso.date().safeParse(text).success, "Enter a date, as YYYY-MM-DD."),
  select(given, field) {
    const value = choicesOf(field).find((choice) => typeof given !== "object" && choice === String(given));
    return value === undefined ? { fault: "Choose one of the options." } : { value };
  },
  checkbox: (given) => (TICKS.has(given) ? { value: TICKS.get(given) === true } : { fault: "Give true or false." }),
  file: (given) => (isFile(given) ? { value: given } : { fault: "Choose one file." }),
};

/** Types what a page or a program sent. An empty field is `null`, or `false` for a checkbox. Faults are by name. */
export function readForm(fields: readonly FormField[], sent: JsonObject, { mayBeEmpty = false } = {}) {
  const values = new Map<string, Json>();
  const faults = new Map<string, string>();
  for (const field of fields) {
    const { name, type, required } = field;
    const given = valueAt(sent, [name]) ?? "";
    const isEmpty = typeof given === "string" && given.trim() === "";
    const read = isEmpty ? { value: type === "checkbox" ? false : null } : READERS[type](given, field);
    if ("fault" in read) faults.set(name, read.fault);
    else if (required && !mayBeEmpty && (read.value === null || read.value === false))
      faults.set(name, type === "checkbox" ? "Tick this box." : type === "file" ? "Choose a file." : "Fill this in.");
    else values.set(name, read.value);
  }
  for (const name of Object.keys(sent))
    if (!values.has(name) && !faults.has(name)) faults.set(name, "The form has no such field.");
  return { values: Object.fromEntries(values), faults };
}
