import { anyObject, describe, flag, integer, list, longText, object, text, texts, type App } from "./app";

const channel = { "channelId!": text("With Developer Mode on, Copy Channel ID gives it.") };
const one = { ...channel, "messageId!": text("The message's id.") };
const server = { "guildId!": text("The server's id.") };
const content = {
  "content!": longText("At most 2,000 characters."),
  embeds: list(object({ ...texts("title description url"), color: integer() }), "Cards under the text."),
  allowed_mentions: anyObject(
    'Who is notified, as in {"parse": ["users"]}. By default nobody is, whatever the text says.',
  ),
};
const message = object({
  ...texts("id channel_id content timestamp"),
  author: object({ ...texts("id username global_name"), bot: flag() }),
  attachments: list(object(texts("id filename url"))),
});
const place = object({ ...texts("id name parent_id"), type: integer() });

export const discord: App = {
  id: "discord",
  name: "Discord",
  keywords: ["chat", "bot", "notify", "alert"],
  baseUrl: "https://discord.com/api/v10",
  auth: { type: "header", name: "Authorization" },
  key: {
    label: "Bot token",
    url: "https://discord.com/developers/applications",
    steps: "Create an application, reset the token on its Bot page, and add the bot to your server.",
    prefix: "Bot ",
  },
  headers: { "user-agent": "DiscordBot (Runnel, 1)" },
  check: "users/@me",
  document: describe({
    sendMessage: {
      route: "POST /channels/{channelId}/messages",
      summary: "Send a message",
      params: channel,
      body: { ...content, message_reference: object({ message_id: text() }, "The message to answer.") },
      reply: message,
      adapter: "discord.message",
    },
    editMessage: {
      route: "PATCH /channels/{channelId}/messages/{messageId}",
      summary: "Change a message",
      params: one,
      body: content,
      reply: message,
      adapter: "discord.message",
    },
    listMessages: {
      route: "GET /channels/{channelId}/messages",
      summary: "Read a channel's latest messages",
      params: {
        ...channel,
        limit: integer("From 1 to 100.", { default: 50 }),
        after: text("Only those after the message with this id."),
      },
      reply: list(message),
    },
    addReaction: {
      route: "PUT /channels/{channelId}/messages/{messageId}/reactions/{emoji}/@me",
      summary: "Add a reaction",
      params: { ...one, "emoji!": text("The emoji itself, or name:id for a server's own.") },
    },
    listChannels: {
      route: "GET /guilds/{guildId}/channels",
      summary: "List channels",
      params: server,
      reply: list(place),
    },
    addRole: {
      route: "PUT /guilds/{guildId}/members/{userId}/roles/{roleId}",
      summary: "Give a member a role",
      params: { ...server, "userId!": text(), "roleId!": text() },
    },
  }),
};
