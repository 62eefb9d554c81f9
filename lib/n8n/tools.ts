// An agent's tools. Each is an ordinary node in a small flow, whose input is what the model gives.
import type { Setup } from "@/lib/flow/import-report";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Converted } from "./convert-node";
import { asOrdinaryNode, calledFlowOf, mcpToolsOf } from "./nodes/tool-nodes";
import type { Parameters } from "./parameters";
import { js } from "./source";
import { Unsupported, unsupported } from "./unsupported";
import type { Node } from "./workflow";

export interface Tool {
  /** As the Agent step lists it. */
  names: string[];
  offer?: { name: string; description: string; parameters: JsonObject };
  /** What the tool's flow does. */
  work?: { node: Node; converted: Converted };
  needs: string[];
  connection?: Setup;
}

const LITERAL = String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|\`(?:[^\`\\]|\\[^])*\`|[-\w.]+(?![-\w.])`;
const FROM_MODEL = new RegExp(
  String.raw`(?:/\*n8n-auto-generated-fromAI-override\*/\s*)?\$fromAI\(\s*((?:(?:${LITERAL})\s*,?\s*){1,4})\)`,
  "gi",
);
const FLOW_DATA = /\$(?:json|node|input|binary|items?|prevNode)\b|\$\(/;
const TYPES = new Set(["string", "number", "boolean"]);

const textOf = (literal: string) =>
  /^["'`]/.test(literal)
    ? literal.slice(1, -1).replace(/\\([^])/g, (_, mark) => (mark === "n" ? "\n" : mark))
    : literal;

/** Turns each `$fromAI(name, description, type, default)` into a field of the item, and gathers their schema. */
function createArguments() {
  const [properties, required] = [new Map<string, Json>(), new Set<string>()];
  function read(_: string, list: string): string {
    const [first = "", about = '""', kind = "string", fallback] = list.match(new RegExp(LITERAL, "g")) ?? [];
    const [name, description, type] = [textOf(first), textOf(about), textOf(kind).toLowerCase()];
    properties.set(name, { ...(type !== "json" && { type: TYPES.has(type) ? type : "string" }), description });
    if (fallback === undefined) required.add(name);
    const field = /^[a-z_]\w*$/i.test(name) ? `$json.${name}` : `$json[${js(name)}]`;
    return fallback === undefined ? field : `(${field} ?? ${fallback})`;
  }
  function fill(value: Json): Json {
    if (Array.isArray(value)) return value.map(fill);
    if (isJsonObject(value)) return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, fill(one)]));
    if (typeof value !== "string" || !value.includes("{{")) return value;
    const found = FLOW_DATA.exec(value.replace(FROM_MODEL, ""))?.[0];
    if (found) unsupported(`It reads the flow's data by ${found}, and a tool gets only what the model gives.`);
    return value.replace(FROM_MODEL, read);
  }
  const schema = (): JsonObject => ({
    type: "object",
    properties: Object.fromEntries(properties),
    required: [...required],
  });
  return { fill, schema };
}

/** Tools belong to the project, so a name ends in a mark of what the tool does. Two that differ do not meet. */
function nameOf({ name, type, parameters, credentials }: Node): string {
  let mark = 0;
  for (const letter of stringifyJson([type, parameters, credentials]))
    mark = (mark * 31 + (letter.codePointAt(0) as number)) % 1_679_609;
  const given = typeof parameters.name === "string" && /^\w+$/.test(parameters.name) ? parameters.name : name;
  return `${(given.match(/[a-z\d]+/gi)?.join("_") ?? "tool").slice(0, 50)}_${mark.toString(36).padStart(4, "0")}`;
}

function convert(
  node: Node,
  own: Parameters,
  connect: (setup: Omit<Setup, "name">) => Setup,
  convertNode: (node: Node) => Converted,
): Tool {
  if (node.type.endsWith(".mcpClientTool") && node.type.startsWith("@n8n/"))
    return mcpToolsOf(node.typeVersion, own, connect);
  const name = nameOf(node);
  const { toolDescription, description: about } = node.parameters;
  const given = toolDescription ?? (node.type.startsWith("@n8n/") ? about : undefined);
  const description = (typeof given === "string" ? given.replace(/^=/, "") : "") || node.name;
  if (description.length > 2000) unsupported("Its description has more than 2,000 characters.");
  own.ignore("toolDescription", "descriptionType");
  const { fill, schema } = createArguments();
  if (node.type.endsWith(".toolWorkflow")) {
    const { parameters, need } = calledFlowOf(own, fill, schema);
    return { names: [name], offer: { name, description, parameters }, needs: [need] };
  }
  const { type, typeVersion, parameters, schema: stated, usualDescription } = asOrdinaryNode(node, own);
  const ordinary = { ...node, type, typeVersion, parameters: stated ? parameters : (fill(parameters) as JsonObject) };
  const converted = convertNode(ordinary);
  if (converted.refusal) unsupported(converted.refusal);
  return {
    names: [name],
    offer: { name, description: (!given && usualDescription) || description, parameters: stated ?? schema() },
    work: { node: ordinary, converted },
    needs: converted.needs,
    connection: converted.connection,
  };
}

export const convertTool: typeof convert = (node, ...others) => {
  try {
    return convert(node, ...others);
  } catch (error) {
    if (error instanceof Unsupported) unsupported(`Its tool "${node.name}" does not convert. ${error.message}`);
    throw error;
  }
};
