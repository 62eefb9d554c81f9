import { describe, limit, list, longText, object, oneOf, oneOrMore, text, texts, type App } from "./app";
import { googleAccess } from "./google";

const calendar = { "calendarId!": text("The calendar's id, which is often an email address.", { default: "primary" }) };
const one = { ...calendar, "eventId!": text("The event's id.") };
const notices = { sendUpdates: oneOf("Which guests get an email.", "all", "externalOnly", "none") };
const instant = (description: string) => text(description, { example: "2030-01-31T09:00:00Z" });
const [start, end] = [
  instant("A time, or a date for a whole day."),
  instant("A time, or the date after the last day."),
];
const details = {
  timeZone: text("Needed when the times have no offset.", { example: "Europe/Lisbon" }),
  description: longText("It may hold HTML.", { "x-runnel-escape": "html" }),
  location: text(),
  attendees: oneOrMore(text(), "All of the guests' addresses."),
};
const time = object(texts("dateTime date timeZone"));
const event = object({
  ...texts("id status htmlLink summary description location hangoutLink created updated"),
  start: time,
  end: time,
  organizer: object(texts("email displayName")),
  attendees: list(object(texts("email displayName responseStatus"))),
});

export const googleCalendar: App = {
  id: "google-calendar",
  name: "Google Calendar",
  keywords: ["meeting", "appointment", "booking"],
  baseUrl: "https://www.googleapis.com/calendar/v3",
  ...googleAccess("Google Calendar API", "calendar"),
  check: "users/me/calendarList?maxResults=1",
  document: describe({
    createEvent: {
      route: "POST /calendars/{calendarId}/events",
      summary: "Create an event",
      params: { ...calendar, ...notices },
      body: { "summary!": text("Its title."), "start!": start, "end!": end, ...details },
      reply: event,
      adapter: "calendar.event",
    },
    listEvents: {
      route: "GET /calendars/{calendarId}/events",
      summary: "List events",
      description: "In the order of their starts, with each occurrence of one that repeats.",
      params: {
        "timeMin!": instant("Those that end after this."),
        "timeMax!": instant("Those that start before this."),
        q: text("Words to look for."),
        ...calendar,
        ...limit(),
      },
      reply: list(event),
      adapter: "calendar.events",
    },
    getEvent: {
      route: "GET /calendars/{calendarId}/events/{eventId}",
      summary: "Read an event",
      params: one,
      reply: event,
    },
    updateEvent: {
      route: "PATCH /calendars/{calendarId}/events/{eventId}",
      summary: "Change an event",
      params: { ...one, ...notices },
      body: { summary: text("Its title."), start, end, ...details },
      reply: event,
      adapter: "calendar.event",
    },
    deleteEvent: {
      route: "DELETE /calendars/{calendarId}/events/{eventId}",
      summary: "Delete an event",
      params: { ...one, ...notices },
    },
    findBusyTimes: {
      route: "POST /freeBusy",
      summary: "Find busy times",
      params: calendar,
      body: { "timeMin!": instant("From."), "timeMax!": instant("Until.") },
      reply: list(object(texts("start end"))),
      adapter: "calendar.busy",
    },
  }),
};
