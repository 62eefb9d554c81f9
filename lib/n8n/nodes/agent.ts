import type { JsonObject } from "@/lib/flow/json";
import { versions, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, Code, js } from "../source";
import { unsupported } from "../unsupported";
import { modelOf, modelSettings, OPENAI, schemaIn, schemaOf, sessionOf } from "./models";

/** An Agent step for each item. What is fixed is in its form, and a script ahead of it works out the rest. */
function asking(config: JsonObject, fields: Record<string, unknown>, result: string): Conversion {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const isFixed = (value: unknown) => typeof value === "string" && !value.includes("{{");
  const settings = given.map(([name, value]) => [name, isFixed(value) ? value : `{{last_output[0].json.${name}}}`]);
  const asText = (value: unknown) =>
    value instanceof Code && !value.text.startsWith("n8n.text") ? code(`n8n.convert.string(${value})`) : value;
  const worked = given.filter(([, value]) => !isFixed(value)).map(([name, value]) => [name, asText(value)]);
  return {
    forEach: true,
    parts: [
      { role: "prompt", script: { code: `return ${js(Object.fromEntries(worked))};`, each: true } },
      { role: "model", kind: "agent", config: { ...config, ...Object.fromEntries(settings) } },
      { role: "reply", kind: "code", config: { code: "result = { reply: last_output };" } },
      { script: { code: `const { reply } = $json;\nreturn { json: ${result} };` } },
    ],
  };
}

function promptOf(parameters: Parameters): unknown {
  parameters.ignore("hasOutputParser");
  parameters.only("needsFallback", false);
  const text = parameters.optional("text") ?? parameters.optional("prompt");
  const isOwn =
    parameters.choice("promptType", ["auto", "define"], text === undefined ? "auto" : "define") === "define";
  return isOwn ? (text ?? unsupported("It has no prompt.")) : code("$json.chatInput");
}

export const agent: Converter = {
  label: "AI Agent",
  types: ["langchain.agent"],
  versions: [...versions(1, 1.9), ...versions(2, 2.3), 3, 3.1],
  becomes: "An Agent step for each item, with its model, parser and simple memory. No tools yet.",
  convert(parameters, context) {
    const { options } = parameters;
    parameters.choice("agent", ["toolsAgent", "conversationalAgent", "openAiFunctionsAgent"]);
    options.only("returnIntermediateSteps", false);
    options.ignore("enableStreaming");
    const { config, model } = modelOf(context);
    const schema = schemaOf(context);
    const fields = {
      model,
      system: options.optional("systemMessage"),
      prompt: promptOf(parameters),
      session: sessionOf(context),
    };
    const output = config.json && !schema ? "JSON.stringify(reply)" : "reply";
    return asking(
      { ...config, maxTurns: options.number("maxIterations", 10), ...(schema && { schema }) },
      fields,
      `{ output: ${output} }`,
    );
  },
};

export const chain: Converter = {
  label: "Basic LLM Chain",
  types: ["langchain.chainLlm"],
  versions: versions(1, 1.9),
  becomes: "The same, with one system message",
  convert(parameters, context) {
    const [system, other] = parameters.list("messages.messageValues");
    if (other) unsupported("It has several messages ahead of its prompt.");
    system?.choice("type", ["SystemMessagePromptTemplate"]);
    const { config, model } = modelOf(context);
    const schema = schemaOf(context);
    const fields = { model, system: system?.optional("message"), prompt: promptOf(parameters) };
    const result = schema ? "{ output: reply }" : config.json ? "reply" : "{ text: reply }";
    return asking({ ...config, ...(schema && { schema }) }, fields, result);
  },
};

export const informationExtractor: Converter = {
  label: "Information Extractor",
  types: ["langchain.informationExtractor"],
  versions: versions(1, 1.2),
  becomes: "The same, with a schema",
  convert(parameters, context) {
    const attributes = parameters.list("attributes.attributes").map((one) => {
      const type = one.choice("type", ["string", "number", "boolean", "date"]);
      const schema = { type: type === "date" ? "string" : type, description: one.text("description") };
      return { name: one.text("name"), schema, isRequired: one.flag("required") };
    });
    const schema =
      parameters.text("schemaType", "fromAttributes") === "fromAttributes"
        ? {
            type: "object",
            properties: Object.fromEntries(attributes.map(({ name, schema }) => [name, schema])),
            required: attributes.filter(({ isRequired }) => isRequired).map(({ name }) => name),
          }
        : schemaIn(parameters);
    const { config, model } = modelOf(context);
    const system =
      parameters.options.optional("systemPromptTemplate") ??
      "Extract the fields from the text. Leave out any that it does not give.";
    return asking({ ...config, schema }, { model, system, prompt: parameters.value("text", "") }, "{ output: reply }");
  },
};

export const openAi: Converter = {
  label: "OpenAI",
  types: ["langchain.openAi"],
  versions: versions(1, 1.8),
  becomes: "The same, for Message a Model with a system and a user message",
  convert(parameters, context) {
    parameters.choice("resource", ["text"]);
    parameters.choice("operation", ["message"]);
    parameters.only("simplify", true);
    const messages = parameters
      .list("messages.values")
      .map((one) => ({ role: one.choice("role", ["user", "system"]), content: one.value("content", "") }));
    const [system, prompt] = ["system", "user"].map((wanted) => {
      const [first, other] = messages.filter(({ role }) => role === wanted);
      return other ? unsupported(`It has several ${wanted} messages.`) : first?.content;
    });
    const { config, model } = modelSettings(parameters, context.node, OPENAI, context);
    const json = parameters.flag("jsonOutput");
    const fields = {
      model,
      system: prompt === undefined ? undefined : system,
      prompt: prompt ?? system ?? unsupported("It has no message."),
    };
    return asking(
      { ...config, ...(json && { json }) },
      fields,
      '{ index: 0, message: { role: "assistant", content: reply } }',
    );
  },
};
