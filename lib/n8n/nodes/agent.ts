import type { JsonObject } from "@/lib/flow/json";
import { versions, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, Code, ITEM, js } from "../source";
import { unsupported } from "../unsupported";
import { modelOf, schemaIn, schemaOf, sessionOf } from "./models";

/** An Agent step for each item. What is fixed is in its form, and a script ahead of it works out the rest. */
export function asking(config: JsonObject, fields: Record<string, unknown>, result: string): Conversion {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const isFixed = (value: unknown) => typeof value === "string" && !value.includes("{{");
  const settings = given.map(([name, value]) => [name, isFixed(value) ? value : `{{last_output[0].json.${name}}}`]);
  const asText = (value: unknown) =>
    value instanceof Code && !value.text.startsWith("n8n.text") ? code(`n8n.convert.string(${value})`) : value;
  const worked = given
    .filter(([, value]) => !isFixed(value))
    .map(([name, value]) => [name, name === "files" ? value : asText(value)]);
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
  parameters.ignore("hasOutputParser", "needsFallback", "batching");
  const text = parameters.optional("text") ?? parameters.optional("prompt");
  const isOwn =
    parameters.choice("promptType", ["auto", "define"], text === undefined ? "auto" : "define") === "define";
  return isOwn ? (text ?? unsupported("It has no prompt.")) : code("$json.chatInput");
}

export const agent: Converter = {
  label: "AI Agent",
  types: ["langchain.agent"],
  versions: [...versions(1, 1.9), ...versions(2, 2.3), 3, 3.1],
  becomes: "An Agent step for each item, with its model, tools, memory and parser",
  convert(parameters, context) {
    const { options } = parameters;
    parameters.choice("agent", ["toolsAgent", "conversationalAgent", "openAiFunctionsAgent"]);
    if (options.flag("returnIntermediateSteps")) {
      if (context.isMentioned("intermediateSteps")) unsupported("Another node reads its intermediate steps.");
      context.remark("Its item has no intermediateSteps. The run shows the conversation.");
    }
    options.ignore("enableStreaming", "batching");
    const tools = context.tools();
    const { config, model } = modelOf(context);
    const schema = schemaOf(context);
    const fields = {
      model,
      system: options.optional("systemMessage"),
      prompt: promptOf(parameters),
      session: sessionOf(context),
      files: options.flag("passthroughBinaryImages", true) ? code("n8n.images(item)") : undefined,
    };
    const output = config.json && !schema ? "JSON.stringify(reply)" : "reply";
    return asking(
      {
        ...config,
        maxTurns: Math.min(100, options.number("maxIterations", 10)),
        ...(tools.length > 0 && { tools }),
        ...(schema && { schema }),
      },
      fields,
      `{ output: ${output} }`,
    );
  },
};

const joined = (texts: unknown[]) => (texts.length > 1 ? code(`${js(texts)}.join("\\n\\n")`) : texts[0]);

export const chain: Converter = {
  label: "Basic LLM Chain",
  types: ["langchain.chainLlm"],
  versions: versions(1, 1.9),
  becomes: "The same. Several messages are joined.",
  convert(parameters, context) {
    const messages = parameters.list("messages.messageValues").map((one) => {
      const isSystem = one
        .choice("type", ["SystemMessagePromptTemplate", "HumanMessagePromptTemplate"])
        .startsWith("System");
      const isImage = one.choice("messageType", ["text", "imageBinary"]) === "imageBinary";
      const file = isImage && call("n8n.fileOf", ITEM, one.value("binaryImageDataKey", "data"));
      return { isSystem, file, text: one.optional("message") };
    });
    const textsOf = (wanted: boolean) =>
      messages.flatMap(({ isSystem, file, text }) => (isSystem === wanted && !file ? (text ?? []) : []));
    const [systems, prompts] = [textsOf(true), [...textsOf(false), promptOf(parameters)]];
    if (systems.length > 1 || prompts.length > 1) context.remark("Messages of one role are sent as one.");
    const files = messages.flatMap(({ file }) => file || []);
    const { config, model } = modelOf(context);
    const schema = schemaOf(context);
    const fields = {
      model,
      system: joined(systems),
      prompt: joined(prompts),
      files: files.length > 0 ? files : undefined,
    };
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
    parameters.options.ignore("batching");
    const system =
      parameters.options.optional("systemPromptTemplate") ??
      "Extract the fields from the text. Leave out any that it does not give.";
    return asking({ ...config, schema }, { model, system, prompt: parameters.value("text", "") }, "{ output: reply }");
  },
};

export const summarization: Converter = {
  label: "Summarization Chain",
  types: ["langchain.chainSummarization"],
  versions: [2, 2.1],
  becomes: "The same, with the item's text in one prompt",
  convert(parameters, context) {
    parameters.choice("operationMode", ["nodeInputJson"]);
    parameters.choice("chunkingMode", ["simple"]);
    parameters.ignore("chunkSize", "chunkOverlap");
    parameters.options.ignore("batching");
    const own = parameters.group("options.summarizationMethodAndPrompts.values");
    own.choice("summarizationMethod", ["map_reduce", "stuff"]);
    const [last, first] = [own.optional("combineMapPrompt"), own.optional("prompt")];
    const template = first ?? last ?? "Summarise this in a few sentences.\n\n{text}";
    context.remark(
      `The model gets the text whole, where n8n summarised it in pieces${first && last ? ", and only the final prompt is used" : ""}.`,
    );
    const { config, model } = modelOf(context);
    const prompt = code(`String(${js(template)}).replace("{text}", () => n8n.textsIn($json).join("\\n\\n"))`);
    return asking(
      config,
      { model, prompt },
      context.version < 2.1 ? "{ response: { text: reply } }" : "{ output: { text: reply } }",
    );
  },
};
