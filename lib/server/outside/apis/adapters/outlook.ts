import type { Json } from "@/lib/flow/json";
import type { Sending } from "../session";
import { collect, type Call, type Limited } from "./adapter";
import { instantOf, readTime } from "./calendar";
import { addressesIn, mailOf, type MailFields } from "./mail";

type Event = Record<"subject" | "start" | "end", string> &
  Partial<Record<"timeZone" | "text" | "location", string | null>> & { attendees?: Json };

const recipientsOf = (people: ReturnType<typeof addressesIn>) =>
  people.length > 0
    ? people.map(({ name, address }) => ({ emailAddress: { address, name: name || undefined } }))
    : undefined;

const pages = ({ send, path, params }: Call<Limited>, query: Sending["query"]) =>
  collect(params.limit, async (link, wanted) => {
    type Page = { value?: Json[]; "@odata.nextLink"?: string };
    const page = await (link
      ? send<Page>("GET", link)
      : send<Page>("GET", path, { query: { ...query, $top: wanted(100) } }));
    return [page.value, page["@odata.nextLink"]];
  });

export const outlookAdapters = {
  async "outlook.send"(call: Call<unknown, MailFields>) {
    const { to, cc, bcc, replyTo, subject, text = "", html, attachments } = await mailOf(call);
    const message = {
      subject,
      body: html ? { contentType: "html", content: html } : { contentType: "text", content: text },
      toRecipients: recipientsOf(to),
      ccRecipients: recipientsOf(cc),
      bccRecipients: recipientsOf(bcc),
      replyTo: recipientsOf(replyTo),
      attachments: attachments.map(({ filename: name, contentType, content }) => ({
        "@odata.type": "#microsoft.graph.fileAttachment",
        ...{ name, contentType, contentBytes: content.toString("base64") },
      })),
    };
    return call.send("POST", call.path, { json: { message } });
  },

  "outlook.messages"(call: Call<Limited & { unread?: boolean; since?: string }>) {
    const { unread, since = "1900-01-01" } = call.params;
    // Graph sorts only by a field that its filter starts with.
    const $filter = `receivedDateTime ge ${instantOf("since", since)}${unread === undefined ? "" : ` and isRead eq ${!unread}`}`;
    return pages(call, { $filter, $orderby: "receivedDateTime desc" });
  },

  "outlook.events": (call: Call<Limited & Record<"startDateTime" | "endDateTime", string>>) =>
    pages(call, {
      startDateTime: instantOf("startDateTime", call.params.startDateTime),
      endDateTime: instantOf("endDateTime", call.params.endDateTime),
    }),

  "outlook.event"({ send, path, body }: Call<unknown, Event>) {
    const { subject, timeZone, text, location } = body;
    function timeOf(name: "start" | "end") {
      const { date, dateTime = `${date}T00:00:00`, offset } = readTime(name, body[name], timeZone);
      return offset
        ? { dateTime: instantOf(name, dateTime).slice(0, -1), timeZone: "UTC" }
        : { dateTime, timeZone: timeZone ?? "UTC" };
    }
    const json = {
      ...{ subject, start: timeOf("start"), end: timeOf("end") },
      isAllDay: !readTime("start", body.start, timeZone).dateTime,
      ...(text && { body: { contentType: "text", content: text } }),
      ...(location && { location: { displayName: location } }),
      attendees: recipientsOf(addressesIn("attendees", body.attendees))?.map((one) => ({ ...one, type: "required" })),
    };
    return send("POST", path, { json });
  },
};
