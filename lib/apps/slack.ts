import { anyObject, describe, flag, limit, list, longText, object, text, texts, type App } from "./app";

const mediaType = "application/json; charset=utf-8";
const channel = { "channel!": text("The channel's id, from its details.", { example: "C0123456789" }) };
const stamp = text("The message's ts.", { example: "1712345678.000100" });
const content = {
  "text!": longText("In Slack's markup. A placeholder's value cannot mention anyone.", { "x-runnel-escape": "slack" }),
  blocks: list(anyObject(), "Block Kit blocks, shown in place of the text."),
};
const message = object(texts("ts thread_ts user bot_id text type"));
const posted = object({ ...texts("channel ts"), message });

export const slack: App = {
  id: "slack",
  name: "Slack",
  keywords: ["chat", "notify", "alert", "post"],
  baseUrl: "https://slack.com/api",
  auth: { type: "bearer" },
  key: {
    label: "Bot token",
    url: "https://api.slack.com/apps",
    steps:
      "Create an app, add the bot scope chat:write under OAuth & Permissions, install it, and copy its bot token (xoxb-…). Invite the bot to each channel. Other operations name the scope that they lack.",
  },
  envelope: { ok: "ok", error: "error" },
  check: "auth.test",
  document: describe({
    sendMessage: {
      route: "POST /chat.postMessage",
      summary: "Send a message",
      mediaType,
      body: {
        "channel!": text("A channel's name or id, or a person's id.", { example: "#general" }),
        ...content,
        thread_ts: text("The ts of the message to answer in a thread."),
        unfurl_links: flag("Shows previews of links."),
      },
      reply: posted,
    },
    updateMessage: {
      route: "POST /chat.update",
      summary: "Change a message",
      mediaType,
      body: { ...channel, "ts!": stamp, ...content },
      reply: posted,
    },
    addReaction: {
      route: "POST /reactions.add",
      summary: "Add a reaction",
      mediaType,
      body: { ...channel, "timestamp!": stamp, "name!": text("The emoji's name.", { example: "thumbsup" }) },
      reply: object({ ok: flag() }),
    },
    listMessages: {
      route: "GET /conversations.history",
      summary: "Read a channel's latest messages",
      params: { ...channel, oldest: text("Only those after this ts."), ...limit(100) },
      reply: list(message),
      adapter: "slack.pages",
    },
    listReplies: {
      route: "GET /conversations.replies",
      summary: "Read a thread",
      params: { ...channel, "ts!": stamp, ...limit() },
      reply: list(message),
      adapter: "slack.pages",
    },
    listChannels: {
      route: "GET /conversations.list",
      summary: "List channels",
      params: {
        types: text("Public ones, unless given.", { example: "public_channel,private_channel" }),
        exclude_archived: flag(),
        ...limit(),
      },
      reply: list(object({ ...texts("id name"), is_private: flag(), is_member: flag(), is_archived: flag() })),
      adapter: "slack.pages",
    },
    findUser: {
      route: "GET /users.lookupByEmail",
      summary: "Find a person by their address",
      params: { "email!": text() },
      reply: object({
        user: object({ ...texts("id name real_name tz"), profile: object(texts("email display_name")) }),
      }),
    },
  }),
};
