// What Runnel keeps of an OpenAPI document. It is the same for every version of the format.
import type { Json } from "@/lib/flow/json";

/** How a placeholder's value is kept as text inside a field that has a syntax of its own. */
export const ESCAPES = ["html", "slack", "quoted"] as const;
export type Escape = (typeof ESCAPES)[number];

/** A part of JSON Schema. */
export interface Schema {
  type?: string | string[];
  description?: string;
  format?: string;
  enum?: Json[];
  default?: Json;
  examples?: Json[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  anyOf?: Schema[];
  readOnly?: boolean;
  writeOnly?: boolean;
  escape?: Escape;
  /** These two are gone once the schema is expanded. The number is a place in `Api.schemas`. */
  allOf?: Schema[];
  ref?: number;
}

export interface Encoding {
  style: string;
  explode: boolean;
}

export interface Parameter extends Encoding {
  /** Its name in `params`. Where two share a name, the second is such as `query.id`. */
  key: string;
  name: string;
  in: "path" | "query" | "header" | "cookie";
  required: boolean;
  schema: Schema;
  /** In a path, its slashes separate segments. */
  keepsSlashes?: boolean;
}

export interface Body {
  mediaType: string;
  required: boolean;
  schema: Schema;
  /** Of a form's fields, where the document gives one. */
  encoding?: Record<string, Encoding>;
  /** Of the parts of a multipart body. */
  partTypes?: Record<string, string>;
}

export interface OperationSummary {
  id: string;
  method: string;
  path: string;
  summary: string;
  tags?: string[];
  deprecated?: boolean;
}

export interface Operation extends OperationSummary {
  description?: string;
  /** Where the document sends it, if that is not where it sends the others. */
  server?: string;
  parameters: Parameter[];
  body?: Body;
  accept?: string;
  reply: Schema;
  /** Only in an app. It names what turns the operation's plain arguments into the service's own requests. */
  adapter?: string;
}

export interface Api {
  title: string;
  version: string;
  server?: string;
  operations: Operation[];
  schemas: Schema[];
  /** How many references lead to another file, or nowhere. */
  unfollowed: number;
}

export const summaryOf = ({ id, method, path, summary, tags, deprecated }: Operation): OperationSummary => ({
  id,
  method,
  path,
  summary,
  tags,
  deprecated,
});

export const typesOf = ({ type = [], anyOf = [] }: Schema): string[] => [
  ...new Set([type, ...anyOf.map(typesOf)].flat().filter((one) => one !== "null")),
];

/** An object's fields, with those of each form that it may take. */
export const propertiesOf = ({ properties, anyOf = [] }: Schema): Record<string, Schema> =>
  Object.fromEntries([...anyOf.map(propertiesOf), properties ?? {}].flatMap(Object.entries));

/** One with a default is sent with that. */
export const mustBeGiven = ({ required, schema }: Parameter): boolean => required && schema.default === undefined;

/** The JSON Schema of `{params, body}`, for an expanded operation. */
export function argumentsSchema({ parameters, body }: Operation): Schema {
  const required = parameters.filter(mustBeGiven).map(({ key }) => key);
  const properties = Object.fromEntries(parameters.map(({ key, schema }) => [key, schema]));
  return {
    type: "object",
    properties: {
      ...(parameters.length > 0 && { params: { type: "object", properties, required } }),
      ...(body && { body: body.schema }),
    },
    required: [...(required.length > 0 ? ["params"] : []), ...(body?.required ? ["body"] : [])],
  };
}
