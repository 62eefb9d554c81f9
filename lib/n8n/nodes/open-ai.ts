import { LONGEST, script, versions, type Context, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, Entries, ITEM, js } from "../source";
import { unsupported } from "../unsupported";
import { asking } from "./agent";
import { modelSettings, OPENAI } from "./models";

/** What an Agent step cannot say is sent to OpenAI's API as it is. `result` makes items of `reply`. */
function direct({ connect }: Context, url: string, body: object, result = "{ json: reply }"): Conversion {
  const name = connect({ type: "http", baseUrl: OPENAI.baseUrl, auth: "bearer" });
  const request = call("n8n.request", ITEM, { method: "POST", url, ...body }, code(`connection(${js(name)}).fetch`));
  const taken = "read" in body ? "file" : "{ json: reply }";
  return script({
    summary: `OpenAI: ${url}`,
    code: `import { connection } from "runnel";\n\nconst [${taken}] = await ${request};\nreturn ${result};`,
    each: true,
    config: { connections: [name], ...LONGEST },
  });
}

const tuningOf = ({ options }: Parameters, most = "max_completion_tokens") => ({
  [most]: options.optional("maxTokens"),
  top_p: options.optional("topP"),
  ...options.pick("temperature", "frequency_penalty", "presence_penalty", "n"),
});

const messagesIn = (parameters: Parameters, list: string) =>
  parameters.list(list).map((one) => {
    one.only("type", "text");
    return { role: one.choice("role", ["user", "system", "assistant"]), content: one.value("content", "") };
  });

function message(parameters: Parameters, context: Context): Conversion {
  const messages = messagesIn(parameters, "messages.values");
  if (messages.length === 0) unsupported("It has no message.");
  const [json, isSimple] = [parameters.flag("jsonOutput"), parameters.flag("simplify", true)];
  const [system, prompt] = ["system", "user"].map((wanted) => messages.find(({ role }) => role === wanted)?.content);
  const fitsAgent = prompt !== undefined && messages.length === (system === undefined ? 1 : 2) && isSimple;
  if (
    fitsAgent &&
    !["topP", "frequency_penalty", "presence_penalty", "n"].some((name) => parameters.options.has(name))
  ) {
    const { config, model } = modelSettings(parameters, context.node, OPENAI, context);
    parameters.ignore("hideTools");
    const tools = context.tools();
    return asking(
      { ...config, ...(json && { json }), ...(tools.length > 0 && { tools }) },
      { model, system, prompt },
      '{ index: 0, message: { role: "assistant", content: reply }, finish_reason: "stop" }',
    );
  }
  const body = {
    model: parameters.value("modelId", ""),
    messages: json ? [{ role: "system", content: "Answer in JSON." }, ...messages] : messages,
    response_format: json ? { type: "json_object" } : undefined,
    ...tuningOf(parameters),
  };
  const choices = json ? "reply.choices.map(n8n.withParsedContent)" : "reply.choices";
  const result = isSimple ? `${choices}.map((json) => ({ json }))` : `{ json: { ...reply, choices: ${choices} } }`;
  return direct(context, "chat/completions", { json: body }, result);
}

/** From version 2, a message goes through the Responses API. */
function response(parameters: Parameters, context: Context): Conversion {
  const { options } = parameters;
  const format = options.group("textFormat.textOptions");
  const type = format.choice("type", ["text", "json_object"]);
  const input = messagesIn(parameters, "responses.values");
  const body = {
    model: parameters.value("modelId", ""),
    input: type === "text" ? input : [{ role: "system", content: "Answer in JSON." }, ...input],
    text: { format: { type }, ...format.pick("verbosity") },
    ...options.pick("instructions"),
    ...tuningOf(parameters, "max_output_tokens"),
  };
  const isSimple = parameters.flag("simplify", true);
  const output = `reply.output${isSimple ? '.filter(({ type }) => type === "message")' : ""}${type === "text" ? "" : ".map(n8n.withParsedContent)"}`;
  return direct(context, "responses", { json: body }, `{ json: { ${isSimple ? "" : "...reply, "}output: ${output} } }`);
}

function image(parameters: Parameters, context: Context): Conversion {
  const { options } = parameters;
  if (parameters.choice("operation", context.version < 2 ? ["generate", "analyze"] : ["generate"]) === "generate") {
    const model = parameters.text("model", "dall-e-3");
    const asLinks = options.flag("returnImageUrls");
    const body = {
      ...{ model, prompt: parameters.value("prompt", "") },
      quality: options.optional("dalleQuality"),
      ...(options.has("quality") && options.pick("quality")),
      ...options.pick("size", "style", "n"),
      response_format: model.startsWith("dall-e") ? (asLinks ? "url" : "b64_json") : undefined,
    };
    const file = `{ [${js(options.value("binaryPropertyOutput", "data"))}]: { data: b64_json, mimeType: "image/png", fileName: "data", fileExtension: "png" } }`;
    const each = asLinks
      ? "(json) => ({ json })"
      : `({ b64_json }) => ({ json: { mimeType: "image/png" }, binary: ${file} })`;
    return direct(context, "images/generations", { json: body }, `reply.data.map(${each})`);
  }
  const [links, names] = [parameters.value("imageUrls", ""), parameters.value("binaryPropertyName", "data")];
  const isLink = parameters.choice("inputType", ["url", "base64"]) === "url";
  const urls = isLink ? `String(${js(links)}).split(",")` : `(await ${call("n8n.dataUrls", ITEM, names)})`;
  const detail = js(options.value("detail", "auto"));
  const content = [
    { type: "text", text: parameters.value("text", "What's in this image?") },
    code(`...${urls}.map((url) => ({ type: "image_url", image_url: { url: url.trim(), detail: ${detail} } }))`),
  ];
  const model = parameters.value("modelId", "gpt-4o");
  const body = { model, messages: [{ role: "user", content }], max_tokens: options.value("maxTokens", 300) };
  const result = parameters.flag("simplify", true)
    ? "{ json: { content: reply.choices[0].message.content } }"
    : undefined;
  return direct(context, "chat/completions", { json: body }, result);
}

function audio(parameters: Parameters, context: Context): Conversion {
  const { options } = parameters;
  const operation = parameters.choice("operation", ["generate", "transcribe", "translate"]);
  if (operation === "generate") {
    const json = {
      model: parameters.value("model", "tts-1"),
      input: parameters.value("input", ""),
      voice: parameters.value("voice", "alloy"),
      ...options.pick("response_format", "speed"),
    };
    return direct(
      context,
      "audio/speech",
      { json, read: "file", into: options.optional("binaryPropertyOutput") },
      "file",
    );
  }
  const fields = { model: "whisper-1", ...options.pick("language", "temperature") };
  const multipart = new Entries([
    ...Object.entries(fields),
    ["file", { file: parameters.value("binaryPropertyName", "data") }],
  ]);
  return direct(context, operation === "transcribe" ? "audio/transcriptions" : "audio/translations", { multipart });
}

export const openAi: Converter = {
  label: "OpenAI",
  types: ["langchain.openAi"],
  versions: [...versions(1, 1.8), 2, 2.1],
  becomes: "An Agent step for a prompt. Longer conversations, images and audio are requests in a script.",
  convert(parameters, context) {
    const resource = parameters.choice("resource", ["text", "image", "audio"]);
    if (resource !== "text") return { image, audio }[resource](parameters, context);
    parameters.choice("operation", [context.version < 2 ? "message" : "response"]);
    return (context.version < 2 ? message : response)(parameters, context);
  },
};

export const firstOpenAi: Converter = {
  label: "OpenAI, the older node",
  types: ["openAi"],
  versions: [1, 1.1],
  becomes: "A request for a chat or a text completion",
  convert(parameters, context) {
    const isChat = parameters.choice("resource", ["text", "chat"]) === "chat";
    parameters.choice("operation", ["complete"]);
    const usual = isChat ? "gpt-3.5-turbo" : "gpt-3.5-turbo-instruct";
    const json = {
      model: parameters.optional("chatModel") ?? parameters.value("model", usual),
      ...(isChat
        ? { messages: messagesIn(parameters, "prompt.messages") }
        : { prompt: parameters.value("prompt", "") }),
      ...tuningOf(parameters, "max_tokens"),
    };
    const result = parameters.flag("simplifyOutput", true) ? "reply.choices.map((json) => ({ json }))" : undefined;
    return direct(context, isChat ? "chat/completions" : "completions", { json }, result);
  },
};
