import { versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code } from "../source";
import { unsupported } from "../unsupported";
import { appScript, limitOf, operation } from "./app";

const timeOf = (given: unknown) => given && call("n8n.isoTime", given);

function detailsOf(fields: Parameters) {
  const guests = fields.optional("attendees");
  return {
    ...fields.pick("summary", "description", "location"),
    attendees: guests && call("n8n.addresses", guests),
  };
}

function listing(parameters: Parameters, calendar: object, { version, remark }: Context): string {
  const { options } = parameters;
  options.choice("orderBy", ["startTime"]);
  options.choice("recurringEventHandling", ["expand"]);
  if (version < 1.3 && !options.flag("singleEvents")) remark("It gives each occurrence of an event that repeats.");
  const [timeMin, timeMax] = [
    ["timeMin", "$now"],
    ["timeMax", "$now.plus({ week: 1 })"],
  ].map(([name = "", usual = ""]) => {
    const given =
      version < 1.3 ? options.optional(name) : parameters.has(name) ? parameters.optional(name) : code(usual);
    if (version >= 1.3) options.ignore(name);
    return timeOf(given ?? unsupported("Runnel lists events only between two times."));
  });
  const params = { ...calendar, timeMin, timeMax, q: options.optional("query"), limit: limitOf(parameters, 50) };
  return `const events = ${operation("listEvents", { params })};\nreturn events.map((json) => ({ json }));`;
}

function workOf(parameters: Parameters, context: Context): [summary: string, lines: string] {
  const calendar = { calendarId: parameters.value("calendar", "") };
  const span = (from: string, to: string) => ({
    [from]: timeOf(parameters.optional(from) ?? code("$now")),
    [to]: timeOf(parameters.optional(to) ?? code("$now.plus({ hour: 1 })")),
  });
  if (parameters.choice("resource", ["event", "calendar"]) === "calendar") {
    parameters.choice("operation", ["availability"]);
    const isPlain = parameters.options.choice("outputFormat", ["availability", "bookedSlots"]) === "availability";
    const asking = operation("findBusyTimes", { params: calendar, body: span("timeMin", "timeMax") });
    return [
      "find busy times",
      `const busy = ${asking};\nreturn ${isPlain ? "{ available: busy.length === 0 }" : "busy.map((json) => ({ json }))"};`,
    ];
  }
  const way = parameters.choice("operation", ["create", "getAll", "get", "update", "delete"]);
  if (way === "getAll") return ["list events", listing(parameters, calendar, context)];
  if (parameters.value("useDefaultReminders", true) !== true)
    context.remark("Events get the calendar's usual reminders.");
  const fields = parameters.group(
    way === "create" ? "additionalFields" : way === "update" ? "updateFields" : "options",
  );
  const params = {
    ...calendar,
    eventId: way === "create" ? undefined : parameters.value("eventId", ""),
    ...fields.pick("sendUpdates"),
  };
  if (way === "delete")
    return ["delete an event", `${operation("deleteEvent", { params })};\nreturn { success: true };`];
  if (way === "get") return ["read an event", `return ${operation("getEvent", { params })};`];
  const details = detailsOf(fields);
  const body =
    way === "create"
      ? { ...details, summary: fields.optional("summary") ?? "(No title)", ...span("start", "end") }
      : { ...details, start: timeOf(fields.optional("start")), end: timeOf(fields.optional("end")) };
  return [`${way} an event`, `return ${operation(`${way}Event`, { params, body })};`];
}

export const googleCalendar: Converter = {
  label: "Google Calendar",
  types: ["googleCalendar"],
  versions: versions(1, 1.3),
  becomes: "Events that do not repeat, and whether a time is free",
  convert(parameters, context) {
    const [summary, lines] = workOf(parameters, context);
    return appScript("google-calendar", context, `Calendar: ${summary}`, lines);
  },
};
