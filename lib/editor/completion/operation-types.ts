// An API's operations, as TypeScript sees them.
import { stringifyOutgoing } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import { argumentsSchema, type Operation, type OperationSummary, type Schema } from "@/lib/openapi/operation";

/** Types are made only for the operations that a script names, so a large document costs little more than its ids. */
export interface ApiTypes {
  operations: readonly OperationSummary[];
  named: readonly Operation[];
}

const MAX_NAMED = 30;
const PLAIN: Record<string, string> = {
  string: "string",
  number: "number",
  integer: "number",
  boolean: "boolean",
  null: "null",
};

const idsOf = cached((operations: readonly OperationSummary[]) => new Set(operations.map(({ id }) => id)));

/** The ids that stand in quotes in the code. */
export function namedOperations(code: string, operations: readonly OperationSummary[]): string[] {
  const quoted = [...code.matchAll(/["'`]([^"'`\n]{1,200})(?=["'`])/g)].map(([, text = ""]) => text);
  return [...new Set(quoted.filter((text) => idsOf(operations).has(text)))].slice(0, MAX_NAMED).sort();
}

const comment = (text?: string) => (text ? `/** ${text.replaceAll("*/", "* /")} */` : "");

/** Of a union TypeScript offers only the fields that every member has, so a reply's forms are merged. */
function typeOf(schema: Schema, isReply: boolean): string {
  const {
    type = [],
    format,
    enum: choices,
    anyOf = [],
    items,
    properties,
    required = [],
    additionalProperties,
  } = schema;
  if (format === "binary")
    return isReply ? "{filename: string | null; contentType: string; size: number; base64: string}" : "object | string";
  if (choices) return choices.map((choice) => stringifyOutgoing(choice)).join(" | ");
  const own = [type].flat().map((name) => {
    if (name === "array") return `(${items ? typeOf(items, isReply) : "any"})[]`;
    if (name !== "object") return PLAIN[name];
    if (!properties) return `{[key: string]: ${additionalProperties ? typeOf(additionalProperties, isReply) : "any"}}`;
    const members = Object.entries(properties).map(
      ([key, field]) =>
        `${comment(field.description)}${JSON.stringify(key)}${isReply || required.includes(key) ? "" : "?"}: ${typeOf(field, isReply)};`,
    );
    // Documents leave fields out.
    return `{${members.join("")}${isReply ? "[key: string]: any" : ""}}`;
  });
  const merged = isReply && anyOf.some((form) => form.properties) ? anyOf.filter((form) => form.properties) : undefined;
  const forms = (merged ?? anyOf).map((form) => `(${typeOf(form, isReply)})`).join(merged ? " & " : " | ");
  const hasOwn = own.length > 0 && (!forms || properties !== undefined);
  if (!hasOwn) return forms || "any";
  const informative = forms && !forms.includes("(any)");
  return informative ? `(${own.join(" | ")}) & (${forms})` : own.join(" | ");
}

const signatureOf = cached((operation: Operation): string => {
  const { id, summary, description, reply } = operation;
  const given = argumentsSchema(operation);
  const words = [summary, description !== summary && description].filter(Boolean).join("\n\n");
  return `${comment(words)} ${JSON.stringify(id)}: {given: ${typeOf(given, false)}; reply: ${typeOf(reply, true)}};`;
});

const unionOf = cached((operations: readonly OperationSummary[]) =>
  operations.map(({ id }) => JSON.stringify(id)).join(" | "),
);

const OPTIONS = `{/** Gives {status, headers, body}, and does not throw on a status of 400 or more. */ fullResponse?: Full; timeoutMs?: number}`;
const UNTYPED = "{given: {params?: {[name: string]: any}; body?: any}; reply: any}";

/** The member `call`, and the types that it needs beside it. `name` is unique among the script's connections. */
export function declareCall(name: string, api?: ApiTypes): { types: string; member: string } {
  const ids = api?.operations.length ? unionOf(api.operations) : "string";
  return {
    types: `interface ${name}Named {${api?.named.map(signatureOf).join("\n") ?? ""}}
      type ${name}<Id> = Id extends keyof ${name}Named ? ${name}Named[Id] : ${UNTYPED};
      type ${name}Id = ${ids};`,
    member: `
      /** Calls an operation of the connection's app or OpenAPI document, and gives the reply's body. It throws on a status of 400 or more. */
      call<Id extends ${name}Id | (string & {}), Full extends boolean = false>(
        operation: Id extends ${name}Id ? Id : string extends Id ? Id : ${name}Id, options?: ${name}<Id>["given"] & ${OPTIONS}):
        Promise<Full extends true ? {status: number; headers: Record<string, string>; body: ${name}<Id>["reply"]} : ${name}<Id>["reply"]>;`,
  };
}
