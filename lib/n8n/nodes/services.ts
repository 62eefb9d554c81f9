// Nodes that are one request to a service which is not among Runnel's apps.
import { LONGEST, script, versions, type Converter } from "../converter";
import { call, code, Entries, ITEM, js } from "../source";
import { pathOf, requesting, webScript } from "./app";

const FACEBOOK = "https://graph.facebook.com";

export const graphql: Converter = {
  label: "GraphQL",
  types: ["graphql"],
  versions: [1.1],
  becomes: "A POST of JSON, which fails if the answer has errors",
  convert(parameters, context) {
    parameters.choice("requestMethod", ["POST"]);
    parameters.choice("requestFormat", ["json"]);
    parameters.choice("responseFormat", ["json"]);
    const way = parameters.choice("authentication", ["none", "headerAuth", "basicAuth", "queryAuth"]);
    const [url, variables] = [parameters.value("endpoint", ""), parameters.optional("variables")];
    const headers = parameters
      .list("headerParametersUi.parameter")
      .map((one): [unknown, unknown] => [one.value("name", ""), one.value("value", "")]);
    const json = {
      query: parameters.value("query", ""),
      variables: variables && call("n8n.parseObject", variables),
      operationName: parameters.optional("operationName"),
    };
    const request = { method: "POST", url, headers: headers.length > 0 ? new Entries(headers) : undefined, json };
    const linesOf = (asking: string) =>
      `const [{ json }] = ${asking};\nif (json.errors) throw new Error(json.errors.map(({ message }) => message).join(" "));\nreturn { json };`;
    if (way === "none") {
      const lines = linesOf(`await ${call("n8n.request", ITEM, request)}`);
      return script({ summary: "GraphQL", code: lines, each: true, config: { networkAccess: "on", ...LONGEST } });
    }
    const baseUrl = /^https?:\/\/[^/?]+/.exec(typeof url === "string" ? url : "")?.[0];
    const auth = ({ headerAuth: "header", basicAuth: "basic", queryAuth: "query" } as const)[way];
    return webScript({ baseUrl, auth }, context, "GraphQL", linesOf(requesting(request)));
  },
};

export const facebookGraph: Converter = {
  label: "Facebook Graph API",
  types: ["facebookGraphApi"],
  versions: [1],
  becomes: "A request",
  convert(parameters, context) {
    const { options } = parameters;
    const host = parameters.choice("hostUrl", ["graph.facebook.com", "graph-video.facebook.com"]);
    parameters.only("allowUnauthorizedCerts", false);
    const method = parameters.choice("httpRequestMethod", ["GET", "POST", "DELETE"]);
    const path = ["graphApiVersion", "node", "edge"].flatMap((name) => parameters.optional(name) ?? []);
    const fields = options.list("fields.field").map((one) => one.text("name"));
    const pairs = options
      .list("queryParameters.parameter")
      .map((one): [unknown, unknown] => [one.value("name", ""), one.value("value", "")]);
    const query = new Entries([["fields", fields.join() || undefined], ...pairs]);
    const file = parameters.value("binaryPropertyName", "");
    const multipart = parameters.flag("sendBinaryData") ? { file: { file } } : undefined;
    const request = { method, url: code(`${js(path)}.join("/")`), query, multipart };
    return webScript(
      { baseUrl: `https://${host}`, auth: "bearer" },
      context,
      `Facebook: ${method}`,
      `return ${requesting(request)};`,
    );
  },
};

export const whatsApp: Converter = {
  label: "WhatsApp Business Cloud",
  types: ["whatsApp"],
  versions: [1, 1.1],
  becomes: "Sending text",
  convert(parameters, context) {
    parameters.choice("resource", ["message"]);
    parameters.choice("operation", ["send"], "sendTemplate");
    parameters.choice("messageType", ["text"]);
    const json = {
      ...{ messaging_product: "whatsapp", type: "text" },
      to: code(`String(${js(parameters.value("recipientPhoneNumber", ""))}).replace(/[-()+]/g, "")`),
      text: {
        body: parameters.value("textBody", ""),
        preview_url: parameters.group("additionalFields").optional("previewUrl"),
      },
    };
    const request = { method: "POST", url: pathOf("", [parameters.value("phoneNumberId", "")], "messages"), json };
    return webScript(
      { baseUrl: FACEBOOK, auth: "bearer" },
      context,
      "WhatsApp: send a message",
      `return ${requesting(request)};`,
    );
  },
};

export const twilio: Converter = {
  label: "Twilio",
  types: ["twilio"],
  versions: [1],
  becomes: "Sending an SMS or a WhatsApp message",
  convert(parameters, context) {
    parameters.choice("resource", ["sms"]);
    parameters.choice("operation", ["send"]);
    context.needs("Put your account's SID in place of SID in the connection's address. It is also the user name.");
    const isWhatsApp = parameters.flag("toWhatsapp");
    const number = (name: string) =>
      isWhatsApp ? code(`"whatsapp:" + ${js(parameters.value(name, ""))}`) : parameters.value(name, "");
    const form = {
      From: number("from"),
      To: number("to"),
      Body: parameters.value("message", ""),
      StatusCallback: parameters.options.optional("statusCallback"),
    };
    const setup = { baseUrl: "https://api.twilio.com/2010-04-01/Accounts/SID", auth: "basic" } as const;
    return webScript(
      setup,
      context,
      "Twilio: send a message",
      `return ${requesting({ method: "POST", url: "Messages.json", form })};`,
    );
  },
};

export const perplexity: Converter = {
  label: "Perplexity",
  types: ["perplexity"],
  versions: [1],
  becomes: "A request for a chat completion",
  convert(parameters, context) {
    const { options } = parameters;
    const json = {
      model: parameters.value("model", "sonar"),
      messages: parameters
        .list("messages.message")
        .map((one) => ({ role: one.text("role", "user"), content: one.value("content", "") })),
      ...{ temperature: options.optional("temperature"), max_tokens: options.optional("maxTokens") },
      search_recency_filter: options.optional("searchRecency"),
    };
    const asking = requesting({ method: "POST", url: "chat/completions", json });
    const lines = parameters.flag("simplify")
      ? `const [{ json }] = ${asking};\nreturn { id: json.id, created: json.created, citations: json.citations, message: json.choices[0].message.content };`
      : `return ${asking};`;
    return webScript({ baseUrl: "https://api.perplexity.ai", auth: "bearer" }, context, "Perplexity", lines);
  },
};

const MEDIA = ["image", "audio", "video", "document"];

export const gemini: Converter = {
  label: "Google Gemini",
  types: ["langchain.googleGemini"],
  versions: versions(1, 1.1),
  becomes: "A request with messages, or with a question about the item's files. It has no tools.",
  convert(parameters, context) {
    const { options } = parameters;
    const resource = parameters.choice("resource", ["text", ...MEDIA]);
    const isText = resource === "text";
    parameters.choice(
      "operation",
      [isText ? "message" : "analyze"],
      { text: "message", document: "analyze" }[resource] ?? "",
    );
    if (!isText) parameters.choice("inputType", ["binary"], "url");
    options.only("includeMergedResponse", false);
    const files = code(`...${call("await n8n.inlineData", ITEM, parameters.value("binaryPropertyName", "data"))}`);
    const messages = parameters
      .list("messages.values")
      .map((one) => ({ role: one.text("role", "user"), parts: [{ text: one.value("content", "") }] }));
    const system = options.optional("systemMessage");
    const json = {
      contents: isText
        ? messages
        : [{ role: "user", parts: [files, { text: parameters.value("text", `What's in this ${resource}?`) }] }],
      systemInstruction: system && { parts: [{ text: system }] },
      generationConfig: {
        ...options.pick("temperature", "maxOutputTokens", "topP", "topK"),
        responseMimeType: parameters.flag("jsonOutput") ? "application/json" : undefined,
      },
    };
    const url = code(`${js(parameters.value("modelId", ""))} + ":generateContent"`);
    const gives = parameters.flag("simplify", true) ? "json.candidates.map((json) => ({ json }))" : "{ json }";
    context.needs("The connection's key goes in the header x-goog-api-key.");
    const setup = { baseUrl: "https://generativelanguage.googleapis.com/v1beta", auth: "header" } as const;
    return webScript(
      setup,
      context,
      "Gemini",
      `const [{ json }] = ${requesting({ method: "POST", url, json })};\nreturn ${gives};`,
    );
  },
};
