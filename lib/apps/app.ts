// An app is data. These functions only make its OpenAPI document short to write.
import type { JsonObject } from "@/lib/flow/json";

export interface App {
  id: string;
  name: string;
  /** Everyday words by which the palette finds its operations. */
  keywords: string[];
  baseUrl: string;
  /** A connection's `auth`, without its credential. */
  auth:
    | { type: "bearer" | "path" }
    | { type: "header"; name: string }
    | { type: "oauth2-code"; authorizeUrl: string; tokenUrl: string; scope: string; params?: Record<string, string> };
  /** How to get the credential. `prefix` goes before it, where the service wants a word there. */
  key: { label: string; url: string; steps: string; prefix?: string };
  /** A path that any credential of the app may read, to test it. */
  check?: string;
  /** Sent with each operation. */
  headers?: Record<string, string>;
  /** Finds the id in a link that is given for a parameter whose name ends in Id. */
  idInLink?: RegExp;
  /** For a service that wraps each answer: the field that says it worked, that of the cause, and that of the result. */
  envelope?: { ok: string; error: string; result?: string };
  document: { openapi: string; paths: Record<string, Record<string, JsonObject>> };
}

/** A name that ends in ! is required. */
type Fields = Record<string, JsonObject>;

const nameOf = (key: string) => key.replace(/!$/, "");
const of =
  (type: string) =>
  (description?: string, more?: JsonObject): JsonObject => ({ type, ...(description && { description }), ...more });

export const [text, integer, flag, anyObject] = [of("string"), of("integer"), of("boolean"), of("object")];
export const longText = (description?: string, more?: JsonObject) => text(description, { format: "textarea", ...more });
export const html = (description: string) => text(description, { format: "html" });
export const file = (description: string) => text(description, { format: "binary" });
export const oneOf = (description: string, ...choices: string[]) => text(description, { enum: choices });
export const list = (items: JsonObject, description?: string) => of("array")(description, { items });
export const oneOrMore = (item: JsonObject, description: string) => ({ description, anyOf: [list(item), item] });

export const object = (fields: Fields, description?: string): JsonObject =>
  anyObject(description, {
    properties: Object.fromEntries(Object.entries(fields).map(([key, schema]) => [nameOf(key), schema])),
    required: Object.keys(fields).flatMap((key) => (key.endsWith("!") ? nameOf(key) : [])),
  });

/** Fields of one type, with spaces between their names. */
export const all = (schema: JsonObject, names: string): Fields =>
  Object.fromEntries(names.split(" ").map((name) => [name, schema]));
export const texts = (names: string) => all(text(), names);

/** For an operation that goes through pages. */
export const limit = (usual?: number): Fields =>
  usual === undefined
    ? { limit: integer("The most to give. Without it, all.") }
    : { "limit!": integer("The most to give.", { default: usual }) };

interface Described {
  /** The method and the path. */
  route: string;
  summary: string;
  description?: string;
  /** Those that the path does not name are in the query. */
  params?: Fields;
  body?: Fields;
  /** Of the body, and JSON unless given. */
  mediaType?: string;
  /** Nested values of a form are written as `a[b][0]`. */
  brackets?: boolean;
  reply?: JsonObject;
  /** One of lib/server/outside/apis/adapters. */
  adapter?: string;
}

function operationOf(operationId: string, path: string, described: Described): JsonObject {
  const { summary, description, params = {}, body, mediaType = "application/json", reply, adapter } = described;
  const encoding = all(
    { style: "deepObject", explode: true },
    Object.keys(body ?? {})
      .map(nameOf)
      .join(" "),
  );
  return {
    operationId,
    summary,
    ...(description && { description }),
    parameters: Object.entries(params).map(([key, schema]) => {
      const name = nameOf(key);
      return { name, in: path.includes(`{${name}}`) ? "path" : "query", required: key !== name, schema };
    }),
    ...(body && {
      requestBody: {
        required: Object.keys(body).some((key) => key.endsWith("!")),
        content: { [mediaType]: { schema: object(body), ...(described.brackets && { encoding }) } },
      },
    }),
    responses: { 200: { description: "", ...(reply && { content: { "application/json": { schema: reply } } }) } },
    ...(adapter && { "x-runnel-adapter": adapter }),
  };
}

/** Each path ends in its operation's id, as a fragment. So two operations can share a route, and they keep their order. */
export const describe = (operations: Record<string, Described>): App["document"] => ({
  openapi: "3.1.0",
  paths: Object.fromEntries(
    Object.entries(operations).map(([id, described]) => {
      const [method = "", path = ""] = described.route.split(" ");
      return [`${path}#${id}`, { [method.toLowerCase()]: operationOf(id, path, described) }];
    }),
  ),
});
