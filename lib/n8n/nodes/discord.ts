import type { Converter } from "../converter";
import { appScript, operation, requesting, webScript } from "./app";

export const discord: Converter = {
  label: "Discord",
  types: ["discord"],
  versions: [2],
  becomes: "Sending text to a channel, as the bot or by a webhook",
  convert(parameters, context) {
    if (parameters.choice("authentication", ["botToken", "oAuth2", "webhook"]) === "webhook") {
      parameters.choice("operation", ["sendLegacy"]);
      context.needs("The connection's token is what follows /webhooks/ in the webhook's address.");
      const json = { content: parameters.value("content", ""), ...parameters.options.pick("username", "avatar_url") };
      const setup = { baseUrl: "https://discord.com/api/webhooks/{token}", auth: "path" } as const;
      return webScript(
        setup,
        context,
        "Discord: send a message",
        `${requesting({ method: "POST", url: "", json })};\nreturn { success: true };`,
      );
    }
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
