import { describe, flag, limit, list, longText, object, oneOrMore, text, texts, type App } from "./app";
import { MAIL, MAIL_CONTENT } from "./mail";

const AUTHORITY = "https://login.microsoftonline.com/common/oauth2/v2.0";

const one = { "id!": text("The message's id.") };
const FOLDER = "A folder's id, or a name such as inbox, archive or deleteditems.";
const instant = (description: string) => text(description, { example: "2030-01-31T09:00:00Z" });
const person = object({ emailAddress: object(texts("name address")) });
const message = object({
  ...texts("id conversationId subject bodyPreview receivedDateTime webLink"),
  from: person,
  toRecipients: list(person),
  body: object(texts("contentType content")),
  isRead: flag(),
  hasAttachments: flag(),
});
const time = object(texts("dateTime timeZone"));
const event = object({
  ...texts("id subject bodyPreview webLink"),
  start: time,
  end: time,
  isAllDay: flag(),
  location: object(texts("displayName")),
  organizer: person,
  attendees: list(person),
});

export const outlook: App = {
  id: "outlook",
  name: "Microsoft Outlook",
  keywords: ["email", "mail", "inbox", "office", "365", "exchange", "calendar"],
  baseUrl: "https://graph.microsoft.com/v1.0/me",
  auth: {
    type: "oauth2-code",
    authorizeUrl: `${AUTHORITY}/authorize`,
    tokenUrl: `${AUTHORITY}/token`,
    scope: "offline_access Mail.ReadWrite Mail.Send Calendars.ReadWrite",
  },
  key: {
    label: "Client secret",
    url: "https://entra.microsoft.com",
    steps:
      "Under App registrations, register a Web application for any directory and personal accounts, with the redirect address below, and add a client secret. For one directory only, put its id in place of common in both addresses.",
  },
  check: "mailFolders/inbox/messages?$top=1",
  document: describe({
    sendMessage: { route: "POST /sendMail", summary: "Send a message", body: MAIL, adapter: "outlook.send" },
    listMessages: {
      route: "GET /mailFolders/{folder}/messages",
      summary: "Read a folder's latest messages",
      params: {
        "folder!": text(FOLDER, { default: "inbox" }),
        unread: flag("Only the unread, or only the read."),
        since: instant("Only those received since this time."),
        ...limit(10),
      },
      reply: list(message),
      adapter: "outlook.messages",
    },
    getMessage: { route: "GET /messages/{id}", summary: "Read a message", params: one, reply: message },
    replyToMessage: {
      route: "POST /messages/{id}/reply",
      summary: "Reply to a message",
      params: one,
      body: MAIL_CONTENT,
      adapter: "outlook.send",
    },
    updateMessage: {
      route: "PATCH /messages/{id}",
      summary: "Mark a message read, or set its categories",
      params: one,
      body: { isRead: flag(), categories: list(text(), "All of its categories, by name.") },
      reply: message,
    },
    moveMessage: {
      route: "POST /messages/{id}/move",
      summary: "Move a message",
      params: one,
      body: { "destinationId!": text(FOLDER) },
      reply: message,
    },
    createEvent: {
      route: "POST /events",
      summary: "Create an event",
      body: {
        "subject!": text(),
        "start!": instant("A time."),
        "end!": instant("A time."),
        timeZone: text("Needed when the times have no offset.", { example: "Europe/Lisbon" }),
        text: longText("Its description."),
        location: text(),
        attendees: oneOrMore(text(), "The guests' addresses. Each gets an invitation."),
      },
      reply: event,
      adapter: "outlook.event",
    },
    listEvents: {
      route: "GET /calendar/calendarView",
      summary: "List events",
      params: { "startDateTime!": instant("From."), "endDateTime!": instant("Until."), ...limit() },
      reply: list(event),
      adapter: "outlook.events",
    },
  }),
};
