import { anyObject, describe, file, flag, html, integer, list, longText, object, text, texts, type App } from "./app";

const chat = { "chat_id!": text("The chat's id, as an update gives it, or a channel's @name.") };
const content = {
  text: longText("It is shown as it is written."),
  html: html("Shown in place of the text, with Telegram's few tags. A placeholder's value stays text."),
  reply_markup: anyObject("Buttons, as {inline_keyboard: [[{text, callback_data}]]}."),
};
const quietly = { disable_notification: flag("Sends it with no sound.") };
const person = object({ id: integer(), ...texts("first_name username") });
const message = object({
  message_id: integer(),
  date: integer(),
  text: text(),
  from: person,
  chat: object({ id: integer(), ...texts("type title username") }),
});
const upload = (field: string) => ({
  mediaType: "multipart/form-data",
  body: { ...chat, [`${field}!`]: file("A file, or its public URL."), caption: longText(), ...quietly },
  reply: message,
});

export const telegram: App = {
  id: "telegram",
  name: "Telegram",
  keywords: ["chat", "bot", "notify", "alert"],
  baseUrl: "https://api.telegram.org/bot{token}",
  auth: { type: "path" },
  key: {
    label: "Bot token",
    url: "https://t.me/BotFather",
    steps:
      "Send /newbot to BotFather, and copy the token. A bot can write only to those who have written to it, or added it.",
  },
  envelope: { ok: "ok", error: "description", result: "result" },
  check: "getMe",
  document: describe({
    sendMessage: {
      route: "POST /sendMessage",
      summary: "Send a message",
      body: {
        ...chat,
        ...content,
        ...quietly,
        reply_parameters: object({ message_id: integer() }, "The message to answer."),
      },
      reply: message,
      adapter: "telegram.message",
    },
    sendDocument: { route: "POST /sendDocument", summary: "Send a file", ...upload("document") },
    sendPhoto: { route: "POST /sendPhoto", summary: "Send a photo", ...upload("photo") },
    editMessage: {
      route: "POST /editMessageText",
      summary: "Change a message",
      body: { ...chat, "message_id!": integer(), ...content },
      reply: message,
      adapter: "telegram.message",
    },
    answerButton: {
      route: "POST /answerCallbackQuery",
      summary: "Answer a pressed button",
      body: { "callback_query_id!": text("The id of the update's callback_query."), text: text(), show_alert: flag() },
      reply: flag(),
    },
    downloadFile: {
      route: "GET /getFile",
      summary: "Download a file that the bot was sent",
      params: { "file_id!": text("As a message's document, voice or photo has it.") },
      reply: file(""),
      adapter: "telegram.download",
    },
    getUpdates: {
      route: "GET /getUpdates",
      summary: "Read what the bot was sent",
      description: "It also shows a chat's id. It works only while the bot has no webhook.",
      params: { offset: integer("The first update_id to give. Telegram forgets those before it.") },
      reply: list(object({ update_id: integer(), message })),
    },
    setWebhook: {
      route: "POST /setWebhook",
      summary: "Send the bot's updates to a webhook",
      body: {
        "url!": text("A flow's webhook address, with https."),
        secret_token: text("Comes back in the header X-Telegram-Bot-Api-Secret-Token."),
      },
      reply: flag(),
    },
  }),
};
