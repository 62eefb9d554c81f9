// The nodes that exist only as an agent's tools.
import type { Setup } from "@/lib/flow/import-report";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import type { Parameters } from "../parameters";
import { js } from "../source";
import type { Tool } from "../tools";
import { unsupported } from "../unsupported";
import type { Node } from "../workflow";
import { schemaIn } from "./models";

interface Ordinary extends Pick<Node, "type" | "typeVersion" | "parameters"> {
  /** Of the model's arguments, where `$fromAI` does not give it. */
  schema?: JsonObject;
  usualDescription?: string;
}

const oneText = (name: string, description: string): JsonObject => ({
  type: "object",
  properties: { [name]: { type: "string", description } },
  required: [name],
});

const coded = (jsCode: string, schema: JsonObject, usualDescription?: string): Ordinary => ({
  ...{ type: "n8n-nodes-base.code", typeVersion: 2, parameters: { jsCode } },
  ...{ schema, usualDescription },
});

const CALCULATOR = String.raw`const names = Object.getOwnPropertyNames(Math);
const sum = $json.expression.replace(/(?<![\d.])[a-z]\w*/gi, (word) => {
  if (!names.includes(word)) throw new Error("The calculator does not know " + word);
  return "Math." + word;
});
if (/[^\w\s.,()+*/%^-]/.test(sum)) throw new Error("That is not arithmetic.");
return { result: new Function("return " + sum.replaceAll("^", "**"))() };`;

function codeTool(own: Parameters): Ordinary {
  own.choice("language", ["javaScript"]);
  const source = String(own.raw("jsCode") ?? "") || unsupported("It has no code.");
  if (/\$(json|node|input)\b|\$\(/.test(source))
    unsupported("It reads the flow's data, and a tool gets only what the model gives.");
  const hasSchema = own.flag("specifyInputSchema");
  own.ignore("schemaType", "jsonSchemaExample", "inputSchema");
  return coded(
    `const run = async (query) => {\n${source}\n};\n\nreturn { response: await run(${hasSchema ? "$json" : "$json.query"}) };`,
    hasSchema ? schemaIn(own) : oneText("query", "The tool's input"),
  );
}

/** The older tool, in which `{name}` stands for what the model gives. */
function requestTool(own: Parameters): Ordinary {
  const placeholders = own.list("placeholderDefinitions.values").map((one) => {
    const [name, type] = [one.text("name"), one.text("type", "string")];
    return { name, type, value: `$fromAI(${js(name)}, ${js(one.text("description"))}, ${js(type)})` };
  });
  function filled(given: Json | undefined, write: (value: string) => string, isJson = false): string {
    let text = String(given ?? "").replace(/^=/, "");
    for (const { name, value } of placeholders) {
      const whole = () => `{{ ${write(value)} }}`;
      if (isJson)
        text = text
          .replaceAll(`"{${name}}"`, whole)
          .replace(/"(?:[^"\\]|\\.)*"/g, (quoted) =>
            quoted.replaceAll(`{${name}}`, () => `{{ ${write(`String(${value})`)}.slice(1, -1) }}`),
          );
      text = text.replaceAll(`{${name}}`, whole);
    }
    return `=${text}`;
  }
  function section(name: string, list: string): JsonObject {
    const parameters = own.list(`parameters${name}.values`).map((one) => {
      const [field, given] = [one.text("name"), one.raw("value")];
      const way = one.choice("valueProvider", ["modelRequired", "modelOptional", "fieldValue"]);
      const asked = `={{ $fromAI(${js(field)}${way === "modelOptional" ? ', "", "string", undefined' : ""}) }}`;
      return { name: field, value: way === "fieldValue" ? filled(given, (value) => value) : asked };
    });
    return {
      [`send${name}`]: own.flag(`send${name}`),
      [`specify${name}`]: own.choice(`specify${name}`, ["keypair", "json"]),
      [`json${name}`]: filled(own.raw(`json${name}`), (value) => `JSON.stringify(${value})`, true),
      [list]: { parameters },
    };
  }
  own.only("optimizeResponse", false);
  const same = ["method", "authentication", "genericAuthType", "nodeCredentialType"].filter((name) => own.has(name));
  const parameters = {
    ...Object.fromEntries(same.map((name) => [name, own.raw(name) as Json])),
    url: filled(own.raw("url"), (value) => `encodeURIComponent(${value})`),
    ...section("Query", "queryParameters"),
    ...section("Headers", "headerParameters"),
    ...section("Body", "bodyParameters"),
  };
  return { type: "n8n-nodes-base.httpRequest", typeVersion: 4.2, parameters };
}

const QUERY = '={{ $fromAI("query", "What to search for") }}';

const searching = (url: string, usualDescription: string, auth: string | undefined, query: JsonObject): Ordinary => ({
  ...{ type: "n8n-nodes-base.httpRequest", typeVersion: 4.2, usualDescription },
  parameters: {
    ...{ url, sendQuery: true },
    queryParameters: { parameters: Object.entries(query).flatMap(([name, value]) => (value ? { name, value } : [])) },
    ...(auth && { authentication: "genericCredentialType", genericAuthType: auth }),
  },
});

/** The node that does the same in a flow. */
export function asOrdinaryNode({ type, typeVersion, parameters }: Node, own: Parameters): Ordinary {
  const base = /^(n8n-nodes-base\.\w+|@n8n\/n8n-nodes-langchain\.agent)Tool$/.exec(type)?.[1];
  if (base) {
    own.ignore(...Object.keys(parameters));
    const { toolDescription, descriptionType, ...others } = parameters;
    return { type: base, typeVersion, parameters: others };
  }
  own.ignore("name", "description");
  switch (typeVersion < 2 && type.replace("@n8n/n8n-nodes-langchain.", "")) {
    case "toolCode":
      return codeTool(own);
    case "toolHttpRequest":
      return requestTool(own);
    case "toolThink":
      return coded("return $json;", oneText("thought", ""), "Write down a thought. It changes nothing.");
    case "toolSerpApi":
      return searching("https://serpapi.com/search", "Searches the web.", "httpQueryAuth", {
        ...{ q: QUERY, engine: "google", ...(own.options.pick("gl", "hl", "device") as JsonObject) },
        json_restrictor: "answer_box,knowledge_graph,organic_results[].{title,link,snippet}",
      });
    case "toolWikipedia":
      return searching("https://en.wikipedia.org/w/api.php", "Searches Wikipedia.", undefined, {
        ...{ action: "query", format: "json", generator: "search", gsrsearch: QUERY, gsrlimit: 3 },
        ...{ prop: "extracts", exintro: 1, explaintext: 1 },
      });
    case "toolCalculator":
      return coded(CALCULATOR, oneText("expression", "As in sqrt(2) * (3 + 4^2)"), "Works out a sum.");
    default:
      return unsupported(`Runnel has no converter for ${type}.`);
  }
}

export function mcpToolsOf(version: number, own: Parameters, connect: (setup: Omit<Setup, "name">) => Setup): Tool {
  const isOld = own.choice("serverTransport", ["httpStreamable", "sse"], version < 1.2 ? "sse" : undefined) === "sse";
  const way = own.choice("authentication", ["none", "bearerAuth", "headerAuth", "mcpOAuth2Api"]);
  own.options.ignore("timeout");
  const baseUrl = own.text("endpointUrl") || own.text("sseEndpoint");
  const auth = way === "bearerAuth" ? "bearer" : way === "headerAuth" ? "header" : undefined;
  const connection = connect({ type: "mcp", baseUrl, auth });
  const chosen = [own.raw("includeTools") ?? []].flat();
  const names = own.choice("include", ["all", "selected"]) === "all" || chosen.length === 0 ? ["*"] : chosen;
  const needs = isOld ? ["It used SSE. Give the connection the server's address for streamable HTTP."] : [];
  return { names: names.map((name) => `${connection.name}.${String(name)}`), needs, connection };
}

/** The tool runs another workflow with the model's arguments. A fixed input is an argument with one allowed value. */
export function calledFlowOf(own: Parameters, fill: (value: Json) => Json, schema: () => JsonObject) {
  own.choice("source", ["database"]);
  own.ignore("name", "description");
  const called = valueAt(own.raw("workflowId") ?? null, ["cachedResultName"]);
  const need = `It runs ${called ? `"${String(called)}"` : "another workflow"}, so import that first.`;
  if (own.flag("specifyInputSchema")) unsupported("Runnel does not convert its input schema.");
  own.ignore("jsonSchemaExample");
  const given = valueAt(own.raw("workflowInputs") ?? null, ["value"]);
  const inputs = Object.entries(isJsonObject(given) ? given : {});
  if (inputs.length === 0) return { parameters: oneText("query", "The tool's input"), need };
  const properties = inputs.map(([name, value]): [string, Json] => {
    const filled = fill(value);
    if (typeof filled !== "string" || !filled.includes("{{"))
      return [name, { enum: [typeof filled === "string" ? filled.replace(/^=/, "") : filled] }];
    const [, plain, quoted] = /^=\{\{\s*\$json(?:\.(\w+)|\["([^"]*)"\])\s*\}\}$/.exec(filled) ?? [];
    const asked = valueAt(schema(), ["properties", plain ?? quoted ?? ""]);
    return [name, asked ?? unsupported(`Its input "${name}" is worked out by an expression.`)];
  });
  const parameters = {
    type: "object",
    properties: Object.fromEntries(properties),
    required: inputs.map(([name]) => name),
  };
  return { parameters, need };
}
