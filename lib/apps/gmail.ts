import { describe, file, flag, limit, list, object, text, texts, type App } from "./app";
import { googleAccess } from "./google";
import { MAIL, MAIL_CONTENT } from "./mail";

const one = { "id!": text("The message's id, as a search gives it.") };
const ids = { ...texts("id threadId"), labelIds: list(text()) };
const person = object(texts("name address"));
const message = object({
  ...ids,
  from: person,
  to: list(person),
  cc: list(person),
  ...texts("subject date text html"),
  attachments: list(file("")),
});

export const gmail: App = {
  id: "gmail",
  name: "Gmail",
  keywords: ["google", "email", "mail", "inbox"],
  baseUrl: "https://gmail.googleapis.com/gmail/v1/users/me",
  ...googleAccess("Gmail API", "gmail.modify"),
  check: "profile",
  document: describe({
    sendMessage: {
      route: "POST /messages/send",
      summary: "Send a message",
      body: MAIL,
      reply: object(ids),
      adapter: "gmail.send",
    },
    searchMessages: {
      route: "GET /messages",
      summary: "Search messages",
      description: "The newest come first, each with its text.",
      params: {
        q: text("As in Gmail's search box.", { example: "is:unread newer_than:1d" }),
        ...limit(10),
        withAttachments: flag("Gives the attachments as files. Otherwise they have only a name, a type and a size."),
      },
      reply: list(message),
      adapter: "gmail.search",
    },
    getMessage: {
      route: "GET /messages/{id}",
      summary: "Read a message and its attachments",
      params: one,
      reply: message,
      adapter: "gmail.read",
    },
    replyToMessage: {
      route: "POST /messages/send",
      summary: "Reply to a message",
      description: "Answers its sender, in the same thread.",
      params: one,
      body: MAIL_CONTENT,
      reply: object(ids),
      adapter: "gmail.reply",
    },
    createDraft: {
      route: "POST /drafts",
      summary: "Create a draft",
      body: MAIL,
      reply: object({ id: text(), message: object(ids) }),
      adapter: "gmail.draft",
    },
    changeLabels: {
      route: "POST /messages/{id}/modify",
      summary: "Label a message, or mark it read",
      params: one,
      body: {
        addLabelIds: list(text(), "The ids of the labels to add."),
        removeLabelIds: list(text(), "Removing UNREAD marks it read, and removing INBOX archives it."),
      },
      reply: object(ids),
    },
    listLabels: {
      route: "GET /labels",
      summary: "List labels",
      reply: object({ labels: list(object(texts("id name type"))) }),
    },
    trashMessage: {
      route: "POST /messages/{id}/trash",
      summary: "Move a message to the bin",
      params: one,
      reply: object(ids),
    },
  }),
};
