import { versions, type Converter } from "../converter";
import { call, code } from "../source";
import { appScript, operation } from "./app";

export const slack: Converter = {
  label: "Slack",
  types: ["slack"],
  versions: [1, ...versions(2, 2.4)],
  becomes: "Sending a message, as the bot",
  convert(parameters, context) {
    const isFirst = context.version < 2;
    const options = parameters.group("otherOptions");
    parameters.ignore("authentication");
    options.ignore("includeLinkToWorkflow");
    options.only("mrkdwn", true);
    parameters.choice("resource", ["message"]);
    parameters.choice("operation", ["post"]);
    const target = isFirst
      ? "channel"
      : parameters.choice("select", ["channel", "user"]) === "user"
        ? "user"
        : "channelId";
    const hasBlocks = parameters.choice("messageType", ["text", "block"]) === "block";
    const body = {
      channel: parameters.value(target, ""),
      text: parameters.value("text", ""),
      blocks: hasBlocks ? code(`${call("n8n.parseObject", parameters.value("blocksUi", ""))}.blocks`) : undefined,
      thread_ts: isFirst ? options.optional("thread_ts") : options.group("thread_ts.replyValues").optional("thread_ts"),
      unfurl_links: options.optional("unfurl_links"),
    };
    const sending = operation("sendMessage", { body });
    const lines = isFirst
      ? `return ${sending};`
      : `const { ts, ...sent } = ${sending};\nreturn { ...sent, message_timestamp: ts };`;
    return appScript("slack", context, "Slack: send a message", lines);
  },
};
