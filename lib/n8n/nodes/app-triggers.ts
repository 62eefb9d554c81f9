// The triggers of apps whose other nodes share nothing with them.
import type { Converter } from "../converter";
import { code, js } from "../source";
import { unsupported } from "../unsupported";
import { appScript, hooked, operation, pathOf, polling, requesting, SINCE } from "./app";

export const slackTrigger: Converter = {
  label: "Slack Trigger",
  types: ["slackTrigger"],
  versions: [1],
  becomes: "A webhook that checks Slack's signature",
  isTrigger: true,
  convert(parameters, { needs }) {
    parameters.ignore("authentication");
    parameters.only("downloadFiles", false);
    parameters.options.only("resolveIds", false);
    needs(
      "After publishing, give the webhook's address to the Slack app's Event Subscriptions, and choose its signing secret in the trigger.",
    );
    const channel = parameters.text("channelId");
    const isWatched =
      parameters.flag("watchWorkspace") || !channel
        ? "true"
        : `(event.channel ?? event.item?.channel) === ${js(channel)}`;
    const kinds = [parameters.raw("trigger") ?? []].flat().map((kind) => (kind === "any_event" ? "*" : kind));
    const config = { auth: { type: "slack", secret: "" }, dedupeKey: "{{input.event_id}}" };
    return hooked(
      config,
      kinds,
      "$json.event?.type === kind",
      `[$json.event].filter((event) => ${isWatched}).map((json) => ({ json }))`,
    );
  },
};

export const githubTrigger: Converter = {
  label: "GitHub Trigger",
  types: ["githubTrigger"],
  versions: [1],
  becomes: "A webhook that checks GitHub's signature",
  isTrigger: true,
  convert(parameters, { needs }) {
    parameters.ignore("authentication", "owner", "repository", "options");
    needs(
      "After publishing, add the webhook's address to the repository, with the content type JSON and a secret. Choose that secret in the trigger.",
    );
    const auth = { type: "hmac", secret: "", header: "x-hub-signature-256", prefix: "sha256=" };
    return hooked(
      { auth, asItem: true },
      [parameters.raw("events") ?? []].flat(),
      '$json.headers["x-github-event"] === kind',
      '$json.headers["x-github-event"] === "ping" ? [] : { body: $json.body, headers: $json.headers, query: $json.query }',
    );
  },
};

export const airtableTrigger: Converter = {
  label: "Airtable Trigger",
  types: ["airtableTrigger"],
  versions: [1],
  becomes: "A schedule with New items",
  isTrigger: true,
  convert(parameters, context) {
    parameters.ignore("authentication");
    parameters.only("downloadAttachments", false);
    const more = parameters.group("additionalFields");
    const field = parameters.text("triggerField");
    if (!field) context.needs("Name the field that holds each record's time, in the step's formula.");
    if (/[{}]/.test(field)) unsupported("Its trigger field has braces in its name.");
    const [formula, fields] = [more.text("formula"), more.text("fields")];
    const around = formula ? [`AND(IS_AFTER({${field}}, "`, `"), ${formula})`] : [`IS_AFTER({${field}}, "`, '")'];
    const body = {
      filterByFormula: code(`${js(around)}.join(since.toISOString())`),
      view: more.optional("viewId"),
      fields: fields ? [...new Set([field, ...fields.split(",").map((name) => name.trim())])] : undefined,
    };
    const table = parameters.text("tableId");
    const params = { baseId: parameters.value("baseId", ""), table: /\btbl\w{14}/.exec(table)?.[0] ?? table };
    const lines = `${SINCE}\nconst records = ${operation("listRecords", { params, body })};\nreturn records.map((json) => ({ json }));`;
    return polling(parameters, context, appScript("airtable", context, "Airtable: read records", lines, false), {
      key: "json",
      first: "all",
    });
  },
};

const CALENDAR_EVENTS = {
  eventCreated: { test: "new Date(event.created) >= since", key: "json.id" },
  // Creating an event sets both times, a moment apart.
  eventUpdated: {
    test: 'event.status !== "cancelled" && event.created.slice(0, 19) !== event.updated.slice(0, 19)',
    key: "json",
  },
  eventCancelled: { test: 'event.status === "cancelled"', key: "json.id" },
};

export const googleCalendarTrigger: Converter = {
  label: "Google Calendar Trigger",
  types: ["googleCalendarTrigger"],
  versions: [1],
  becomes: "A schedule with New items, for created, changed or cancelled events",
  isTrigger: true,
  convert(parameters, context) {
    const chosen = parameters.choice("triggerOn", ["eventCreated", "eventUpdated", "eventCancelled"], "");
    const { test, key } = CALENDAR_EVENTS[chosen];
    const url = pathOf("calendars", [parameters.value("calendarId", "")], "events");
    const query = {
      ...{ updatedMin: code("since"), showDeleted: chosen === "eventCancelled", pageToken: code("pageToken") },
      q: parameters.options.optional("matchTerm"),
    };
    const lines = `${SINCE}
const events = [];
let pageToken;
do {
  const [{ json }] = ${requesting({ url, query }, false)};
  events.push(...json.items);
  pageToken = json.nextPageToken;
} while (pageToken);
return events.filter((event) => ${test}).map((json) => ({ json }));`;
    return polling(parameters, context, appScript("google-calendar", context, "Calendar: list events", lines, false), {
      key,
      first: "all",
    });
  },
};

const SIMPLE_MESSAGE = `({ id, conversationId, subject, bodyPreview, from, toRecipients = [], categories, hasAttachments }) => ({
  json: {
    ...{ id, conversationId, subject, bodyPreview, categories, hasAttachments },
    from: from?.emailAddress?.address,
    to: toRecipients.map(({ emailAddress }) => emailAddress?.address),
  },
})`;

export const outlookTrigger: Converter = {
  label: "Microsoft Outlook Trigger",
  types: ["microsoftOutlookTrigger"],
  versions: [1],
  becomes: "A schedule with New items, for the inbox, without attachments",
  isTrigger: true,
  convert(parameters, context) {
    parameters.choice("event", ["messageReceived"]);
    parameters.choice("output", ["simple"]);
    parameters.options.only("downloadAttachments", false);
    context.remark("It watches the inbox alone.");
    const params = { folder: "inbox", since: code("since.toISOString()"), limit: 50_000 };
    const lines = `${SINCE}\nconst messages = ${operation("listMessages", { params })};\nreturn messages.map(${SIMPLE_MESSAGE});`;
    return polling(parameters, context, appScript("outlook", context, "Outlook: read new messages", lines, false), {
      key: "json.id",
      first: "all",
    });
  },
};
