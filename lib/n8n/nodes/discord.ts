import type { Converter } from "../converter";
import { appScript, operation } from "./app";

export const discord: Converter = {
  label: "Discord",
  types: ["discord"],
  versions: [2],
  becomes: "Sending text to a channel, as the bot",
  convert(parameters, context) {
    parameters.choice("authentication", ["botToken", "oAuth2"]);
    parameters.choice("resource", ["message"], "channel");
    parameters.choice("operation", ["send"]);
    parameters.choice("sendTo", ["channel"]);
    parameters.ignore("guildId");
    const params = { channelId: parameters.value("channelId", "") };
    const body = {
      content: parameters.value("content", ""),
      allowed_mentions: { parse: ["users", "roles", "everyone"] },
    };
    return appScript(
      "discord",
      context,
      "Discord: send a message",
      `return ${operation("sendMessage", { params, body })};`,
    );
  },
};
