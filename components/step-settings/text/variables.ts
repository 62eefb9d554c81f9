import type { Json } from "@/lib/flow/json";
import { jsonToText, parseJson, stringifyJson } from "@/lib/flow/json-text";
import type { Variable } from "@/lib/flow/schema";
import { readNumber } from "./values";

interface VariableType {
  label: string;
  write(value: Json): string;
  /** Throws if the text is not of this type. */
  read(text: string): Json;
  /** For a variable that is given this type, and whose value does not fit it. */
  otherwise(text: string): Json;
}

export const VARIABLE_TYPES: Record<Variable["type"], VariableType> = {
  string: { label: "Text", write: jsonToText, read: (text) => text, otherwise: (text) => text },
  number: { label: "Number", write: jsonToText, read: (text) => readNumber(text) ?? 0, otherwise: () => 0 },
  boolean: {
    label: "Boolean",
    write: jsonToText,
    read: (text) => /^(true|1)$/i.test(text.trim()),
    otherwise: () => false,
  },
  json: {
    label: "JSON",
    write: (value) => stringifyJson(value),
    read: (text) => (text.trim() ? parseJson(text) : null),
    otherwise: (text) => text,
  },
};

/** The variable in another type, with as much of its value as fits. */
export function retype(variable: Variable, type: Variable["type"]): Variable {
  const text = jsonToText(variable.value);
  try {
    return { ...variable, type, value: VARIABLE_TYPES[type].read(text) };
  } catch {
    return { ...variable, type, value: VARIABLE_TYPES[type].otherwise(text) };
  }
}
