// What is attached to an agent or a chain: its model, its parser and its memory.
import { isJsonObject, type JsonDraft, type JsonObject } from "@/lib/flow/json";
import { JsonTextError, parseJson } from "@/lib/flow/json-text";
import { schemaOfExample } from "@/lib/steps/agent/schema";
import type { Context } from "../converter";
import type { Parameters } from "../parameters";
import { code } from "../source";
import { unsupported } from "../unsupported";
import type { Node } from "../workflow";
import { plain } from "./triggers";

interface Provider {
  baseUrl?: string;
  /** What an export that names none means, where that is the same in all versions. */
  model?: string;
  api?: string;
  auth?: "header";
  need?: string;
}

export const OPENAI: Provider = { baseUrl: "https://api.openai.com/v1" };

const PROVIDERS = new Map<string, Provider>([
  ["lmChatOpenAi", OPENAI],
  ["lmChatAnthropic", { baseUrl: "https://api.anthropic.com/v1", api: "anthropic", auth: "header" }],
  ["lmChatGoogleGemini", { baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai" }],
  ["lmChatOpenRouter", { baseUrl: "https://openrouter.ai/api/v1" }],
  ["lmChatGroq", { baseUrl: "https://api.groq.com/openai/v1" }],
  ["lmChatDeepSeek", { baseUrl: "https://api.deepseek.com", model: "deepseek-chat" }],
  ["lmChatMistralCloud", { baseUrl: "https://api.mistral.ai/v1" }],
  ["lmChatXAiGrok", { baseUrl: "https://api.x.ai/v1" }],
  ["lmChatVercelAiGateway", { baseUrl: "https://ai-gateway.vercel.sh/v1" }],
  ...["lmChatOllama", "lmOllama"].map((type): [string, Provider] => [
    type,
    { need: "Give the connection Ollama's address, with /v1 at its end." },
  ]),
  [
    "lmChatAzureOpenAi",
    {
      auth: "header",
      need: "Give the connection your resource's address, with /openai/v1 at its end, and the header api-key.",
    },
  ],
]);

const TUNING = ["topP", "topK", "frequencyPenalty", "presencePenalty", "reasoningEffort", "keepAlive"];
const MEMORIES = ["memoryBufferWindow", "memoryPostgresChat", "memoryRedisChat", "memoryMongoDbChat"];

const typeOf = ({ type }: Node) => type.replace("@n8n/n8n-nodes-langchain.", "");
const refuse = (node: Node) => unsupported(`Runnel does not convert "${node.name}", which is attached to it.`);

function only(context: Context, type: string) {
  const [first, other] = context.attached(type);
  return other ? refuse(other.node) : first;
}

/** An Agent step's settings, and the model's name, which may be an expression. */
export function modelSettings(
  parameters: Parameters,
  owner: Node,
  provider: Provider,
  { connect, needs, remark }: Context,
) {
  const { options } = parameters;
  const { baseUrl = "", api, auth = "bearer", need } = provider;
  if (need) needs(need);
  const config: JsonDraft = {
    connection: connect({ type: "http", baseUrl: options.text("baseURL") || baseUrl, auth }, owner),
  };
  if (api) config.api = api;
  options.ignore("timeout", "maxRetries");
  const untuned = TUNING.filter((name) => options.raw(name) !== undefined);
  if (untuned.length > 0) remark(`An Agent step has no ${untuned.join(", ")}, so the provider's defaults apply.`);
  if (options.has("temperature")) config.temperature = options.number("temperature", 1);
  const most = ["maxTokens", "maxTokensToSample", "maxOutputTokens"]
    .map((name) => options.number(name, -1))
    .find((one) => one > 0);
  if (most) config.maxTokens = most;
  if (options.choice("responseFormat", ["text", "json_object"]) === "json_object") config.json = true;
  const given =
    ["model", "modelName", "modelId"].map((name) => parameters.optional(name)).find(Boolean) ?? provider.model;
  if (!given) needs("Name the model, since the export leaves it to n8n's default.");
  return { config, model: typeof given === "string" ? plain(given.replace(/^models\//, "")) : (given ?? "") };
}

export function modelOf(context: Context) {
  const { node, parameters } = only(context, "ai_languageModel") ?? unsupported("It has no model.");
  parameters.ignore("responsesApiEnabled");
  return modelSettings(parameters, node, PROVIDERS.get(typeOf(node)) ?? refuse(node), context);
}

export function objectIn(parameters: Parameters, name: string) {
  try {
    return parseJson(plain(parameters.text(name)));
  } catch (error) {
    if (error instanceof JsonTextError) unsupported(`Its ${name} is missing, or is not JSON.`);
    throw error;
  }
}

/** `isExample` where the node says nothing, which differs between versions. */
export function schemaIn(parameters: Parameters, isExample = true): JsonObject {
  if (parameters.choice("schemaType", ["fromJson", "manual"], isExample ? "fromJson" : "manual") === "fromJson")
    return schemaOfExample(objectIn(parameters, "jsonSchemaExample")) as JsonObject;
  const schema = objectIn(parameters, parameters.has("jsonSchema") ? "jsonSchema" : "inputSchema");
  return isJsonObject(schema) ? schema : unsupported("Its schema is not an object.");
}

export function schemaOf(context: Context): JsonObject | undefined {
  let parser = only(context, "ai_outputParser");
  if (!parser) return undefined;
  const fixers = context.attached("ai_languageModel", parser.node);
  if (fixers.length > 0) context.remark("A reply that is off its schema goes back to the same model, once.");
  for (const { node, parameters } of fixers) parameters.ignore(...Object.keys(node.parameters));
  if (typeOf(parser.node) === "outputParserAutofixing") {
    parser.parameters.options.ignore("prompt");
    parser = context.attached("ai_outputParser", parser.node)[0] ?? refuse(parser.node);
  }
  if (typeOf(parser.node) !== "outputParserStructured") refuse(parser.node);
  parser.parameters.ignore("autoFix", "customizeRetryPrompt", "prompt");
  return schemaIn(parser.parameters, parser.node.typeVersion >= 1.2);
}

export function sessionOf(context: Context): unknown {
  const memory = only(context, "ai_memory");
  if (!memory) return undefined;
  const { node, parameters } = memory;
  if (!MEMORIES.includes(typeOf(node))) refuse(node);
  parameters.ignore("tableName", "collectionName", "databaseName", "sessionTTL");
  if (typeOf(node) !== "memoryBufferWindow")
    context.remark(`Runnel keeps the history itself, and neither reads nor writes the database of "${node.name}".`);
  context.remark(`It remembers the last 20 exchanges, where n8n kept ${parameters.number("contextWindowLength", 5)}.`);
  parameters.choice("sessionIdType", ["fromInput", "customKey"]);
  return parameters.optional("sessionKey") ?? code("$json.sessionId");
}
