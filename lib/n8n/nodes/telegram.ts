import { versions, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, Entries, js } from "../source";
import { appScript, hooked, operation, requesting } from "./app";

const MEDIA = {
  sendPhoto: "photo",
  sendDocument: "document",
  sendAudio: "audio",
  sendVideo: "video",
  sendAnimation: "animation",
};
const EXTRAS = [
  "caption",
  "disable_notification",
  "disable_web_page_preview",
  "reply_to_message_id",
  "message_thread_id",
];

function keyboardOf(parameters: Parameters): unknown {
  if (parameters.choice("replyMarkup", ["none", "inlineKeyboard"]) === "none") return undefined;
  const rows = parameters.list("inlineKeyboard.rows").map((row) =>
    row.list("row.buttons").map((button) => {
      const more = button.group("additionalFields");
      return {
        text: button.value("text", ""),
        callback_data: more.optional("callback_data"),
        url: more.optional("url"),
      };
    }),
  );
  return { inline_keyboard: rows };
}

function requestOf(parameters: Parameters): [method: string, body: object] {
  const more = parameters.group("additionalFields");
  if (parameters.choice("resource", ["message", "callback"]) === "callback") {
    parameters.choice("operation", ["answerQuery"]);
    const json = {
      callback_query_id: parameters.value("queryId", ""),
      text: more.optional("text"),
      show_alert: more.optional("show_alert"),
    };
    return ["answerCallbackQuery", { json }];
  }
  const method = parameters.choice("operation", [
    "sendMessage",
    "editMessageText",
    "deleteMessage",
    "sendChatAction",
    ...Object.keys(MEDIA),
  ]);
  const chat = { chat_id: parameters.value("chatId", "") };
  if (method === "sendChatAction") return [method, { json: { ...chat, action: parameters.value("action", "typing") } }];
  if (method === "deleteMessage") return [method, { json: { ...chat, message_id: parameters.value("messageId", "") } }];
  more.ignore("appendAttribution");
  const field = MEDIA[method as keyof typeof MEDIA] as string | undefined;
  const fields = {
    ...chat,
    message_id: method === "editMessageText" ? parameters.value("messageId", "") : undefined,
    text: field ? undefined : parameters.value("text", ""),
    parse_mode: more.optional("parse_mode") ?? (method === "sendMessage" ? "Markdown" : undefined),
    ...Object.fromEntries(EXTRAS.map((name) => [name, more.optional(name)])),
  };
  const keyboard = keyboardOf(parameters);
  if (!parameters.flag("binaryData")) more.ignore("fileName");
  if (!field || !parameters.flag("binaryData"))
    return [
      method,
      { json: { ...fields, ...(field && { [field]: parameters.value("file", "") }), reply_markup: keyboard } },
    ];
  const file = { file: parameters.value("binaryPropertyName", "data"), name: more.optional("fileName") };
  const markup = keyboard && call("JSON.stringify", keyboard);
  return [method, { multipart: new Entries([...Object.entries(fields), [field, file], ["reply_markup", markup]]) }];
}

function fileOf(parameters: Parameters): string {
  parameters.choice("operation", ["get"]);
  const params = { file_id: parameters.value("fileId", "") };
  const about = requesting({ url: "getFile", query: params });
  const type = parameters.group("additionalFields").optional("mimeType");
  if (!parameters.flag("download", true)) return `return ${about};`;
  const file = type ? `{ ...file, contentType: ${js(type)} }` : "file";
  return `const [{ json }] = ${about};\nconst file = ${operation("downloadFile", { params })};\nreturn { json, binary: { data: n8n.binaryOf(${file}) } };`;
}

export const telegram: Converter = {
  label: "Telegram",
  types: ["telegram"],
  versions: versions(1, 1.2),
  becomes: "Sending, changing and deleting messages, answering buttons, and getting a file",
  convert(parameters, context) {
    if (parameters.raw("resource") === "file")
      return appScript("telegram", context, "Telegram: get a file", fileOf(parameters));
    const [method, body] = requestOf(parameters);
    return appScript(
      "telegram",
      context,
      `Telegram: ${method}`,
      `return ${requesting({ method: "POST", url: method, ...body })};`,
    );
  },
};

export const telegramTrigger: Converter = {
  label: "Telegram Trigger",
  types: ["telegramTrigger"],
  versions: versions(1, 1.2),
  becomes: "A webhook, whose address you give to Telegram",
  isTrigger: true,
  convert(parameters, { needs }) {
    parameters.group("additionalFields").only("download", false);
    needs(
      "After publishing, give the webhook's address to Telegram's setWebhook. Keep it secret, since it has no other check.",
    );
    const kinds = [parameters.raw("updates") ?? []].flat();
    return hooked({ dedupeKey: "{{input.update_id}}" }, kinds, "kind in $json", "$input.all()");
  },
};
