import { z } from "zod";
import type { ConnectionType } from "@/lib/flow/connection-types";

export type Control =
  /** One line of plain text, or many. */
  | "text"
  | "long-text"
  /** One line, or many, in which `{{…}}` is filled in. */
  | "template"
  | "template-text"
  /** Names, each with a template for its value. */
  | "template-pairs"
  /** Names, each with any JSON value whose strings are templates. */
  | "template-values"
  /** Any JSON value whose strings are templates, or text with templates. */
  | "template-body"
  /** Any JSON value whose strings are templates. */
  | "template-json"
  /** Milliseconds, entered in minutes, hours or days, or a template that gives them. */
  | "template-duration"
  /** SQL, whose placeholders become parameters. */
  | "template-sql"
  /** The fields of a form, as they are or with templates. */
  | "form"
  | "template-form"
  | "number"
  | "switch"
  /** One of `options`, or several. */
  | "select"
  | "multi-select"
  /** An expression over the names in scope. */
  | "javascript"
  | "jsonata"
  /** Ports, each with a JavaScript expression. */
  | "cases"
  | "cron"
  | "time-zone"
  | "connection"
  | "flow"
  | "webhook-auth"
  | "origins"
  | "paging"
  /** Edited somewhere other than the generated form. */
  | "none";

/** How a config field appears in its kind's form and reference page. */
export interface FieldMeta {
  label: string;
  control: Control;
  help?: string;
  placeholder?: string;
  options?: readonly { value: string; label: string }[];
  /** Which connections the control offers. Those to an HTTP API unless given. */
  connectionTypes?: readonly ConnectionType[];
  advanced?: boolean;
  /** A bare name in its expressions is never a field of the input, where a caller could plant it. */
  ownVariablesOnly?: boolean;
  /** The field applies only while each of these other fields has one of the given values. */
  when?: Record<string, readonly string[]>;
}

const metas = new WeakMap<z.ZodType, FieldMeta>();

export function field<Schema extends z.ZodType>(schema: Schema, meta: FieldMeta): Schema {
  const own = schema.clone();
  metas.set(own, meta);
  return own;
}

export interface Field extends FieldMeta {
  name: string;
  schema: z.ZodType;
}

export function fieldsOf(config: z.ZodType): Field[] {
  if (!(config instanceof z.ZodObject)) return [];
  return Object.entries<z.ZodType>(config.shape).flatMap(([name, schema]) => {
    const meta = metas.get(schema);
    return meta ? [{ ...meta, name, schema }] : [];
  });
}

/** `config` has its defaults filled in. */
export const fieldApplies = ({ when = {} }: FieldMeta, config: Record<string, unknown>): boolean =>
  Object.entries(when).every(([name, values]) => values.includes(String(config[name])));

export const isTemplated = ({ control }: FieldMeta): boolean => control.startsWith("template");

/** Select options from a table of value to label. */
export const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));
