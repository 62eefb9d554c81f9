import { versions, type Converter } from "../converter";

const ITEM = 'return { json: { sessionId: $json.session, action: "sendMessage", chatInput: $json.message } };';
const REPLY = "{{last_output.map(({ json }) => json.output ?? json.text ?? json.message ?? json)[0]}}";

export const chatTrigger: Converter = {
  label: "Chat Trigger",
  types: ["langchain.chatTrigger"],
  versions: versions(1, 1.4),
  becomes: "A chat page that shows the last node's `output` or `text`. It takes no files.",
  isTrigger: true,
  convert(parameters, { node, attached, remark }) {
    const { options } = parameters;
    options.only("allowFileUploads", false);
    options.choice("responseMode", ["lastNode", "streaming"]);
    options.ignore("inputPlaceholder", "customCss", "showWelcomeScreen", "getStarted", "allowedFilesMimeTypes");
    const memories = attached("ai_memory");
    for (const memory of memories) memory.parameters.ignore(...Object.keys(memory.node.parameters));
    if (options.choice("loadPreviousSession", ["notSupported", "memory"]) === "memory")
      remark("The page does not load earlier messages.");
    if (parameters.choice("mode", ["hostedChat", "webhook"]) === "webhook" || options.raw("allowedOrigins"))
      remark("n8n's chat widget cannot call it. Link to its page.");
    const isGuarded = parameters.choice("authentication", ["none", "basicAuth", "n8nUserAuth"]) !== "none";
    if (isGuarded) remark("It is open to the project's members, who sign in.");
    const config = {
      type: "chat",
      path: node.webhookId ?? "",
      title: options.text("title"),
      description: [options.text("subtitle"), parameters.text("initialMessages")].filter(Boolean).join("\n"),
      access: parameters.flag("public") && !isGuarded ? "public" : "members",
    };
    return {
      parts: [
        { role: "chat", kind: "trigger", config },
        { script: { summary: "The message, under n8n's names", code: ITEM, each: true } },
      ],
      answer: { body: REPLY },
    };
  },
};
