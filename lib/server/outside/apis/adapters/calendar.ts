import type { Json, JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import { collect, type Call, type Limited } from "./adapter";
import { addressesIn } from "./mail";

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

/** A time with neither an offset nor a zone could be any of several, so it is refused. */
export function readTime(name: string, given: string, timeZone?: string | null) {
  const [, date, minutes, seconds = ":00", offset] = TIME.exec(given.trim()) ?? [];
  if (!date)
    throw stepError("config", `"${name}" must be a time such as 2030-01-31T09:00:00Z, and is "${given.slice(0, 40)}".`);
  if (minutes && !offset && !timeZone)
    throw stepError("config", `"${name}" has no offset. End it with Z or +01:00, or give a time zone.`);
  return { date, offset, dateTime: minutes && `${date}T${minutes}${seconds}${offset ?? ""}` };
}

/** A date stands for its start in UTC. */
export function instantOf(name: string, given: string): string {
  const { date, dateTime } = readTime(name, given);
  const time = new Date(dateTime ?? date);
  if (Number.isNaN(time.getTime())) throw stepError("config", `"${name}" is ${given}, which no calendar has.`);
  return time.toISOString();
}

type Event = JsonObject & Partial<Record<"start" | "end" | "timeZone", string | null>>;
type Span = { timeMin: string; timeMax: string };

const spanOf = ({ timeMin, timeMax }: Span) => ({
  timeMin: instantOf("timeMin", timeMin),
  timeMax: instantOf("timeMax", timeMax),
});

export const calendarAdapters = {
  "calendar.event"({ send, method, url, body: { start, end, timeZone, attendees, ...others } }: Call<unknown, Event>) {
    function timeOf(name: string, given: string | null = null) {
      if (given === null) return undefined;
      const { date, dateTime } = readTime(name, given, timeZone);
      // A change is laid over the event, which must then lose its other kind of time.
      const gone = method === "PATCH" ? null : undefined;
      return dateTime ? { dateTime, timeZone: timeZone ?? undefined, date: gone } : { date, dateTime: gone };
    }
    const guests =
      (attendees ?? null) === null
        ? undefined
        : addressesIn("attendees", attendees).map(({ address }) => ({ email: address }));
    return send(method, url, {
      json: { ...others, start: timeOf("start", start), end: timeOf("end", end), attendees: guests },
    });
  },

  "calendar.events": ({ send, path, params }: Call<Limited & Span & { q?: string }>) =>
    collect(params.limit, async (pageToken, wanted) => {
      const query = {
        ...spanOf(params),
        q: params.q,
        singleEvents: true,
        orderBy: "startTime",
        pageToken,
        maxResults: wanted(2500),
      };
      const page = await send<{ items?: Json[]; nextPageToken?: string }>("GET", path, { query });
      return [page.items, page.nextPageToken];
    }),

  /** Google says that a calendar which it could not read has no busy times, and lists the fault beside that. */
  async "calendar.busy"({ send, path, params: { calendarId: id }, body }: Call<{ calendarId: string }, Span>) {
    type Reply = { calendars?: Record<string, { busy?: Json[]; errors?: Json }> };
    const { calendars = {} } = await send<Reply>("POST", path, { json: { ...spanOf(body), items: [{ id }] } });
    const [calendar] = Object.values(calendars);
    if (calendar && !calendar.errors) return calendar.busy ?? [];
    throw stepError("http", `Google could not read the calendar ${id}: ${jsonToText(calendar?.errors ?? "no answer")}`);
  },
};
