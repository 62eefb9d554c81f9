// Each service is stood in for by a server on loopback. The requests expected here follow its vendor's SDK.
import PostalMime from "postal-mime";
import { expect, test } from "vitest";
import { apiOfApp, APPS, findApp } from "@/lib/apps";
import { manual, step } from "../../testing/flows";
import { ownUpstream, sharedServer } from "../../testing/use-server";
import { ADAPTERS } from "./adapters";

const server = sharedServer();
const TOKEN = "tok-0123456789";
const FILE = { filename: "a.txt", contentType: "text/plain", base64: "aGk=" };
let count = 0;

/** `answer` gives the JSON for a request. `sent` lists the requests since it was last asked. */
async function connect(
  app: string,
  answer: (request) => unknown = () => ({}),
  auth: object = { type: "bearer", token: TOKEN },
) {
  const { url, requests } = await ownUpstream((request) => ({
    json: answer({ ...request, url: decodeURIComponent(request.url) }),
  }));
  const name = `app${++count}`;
  await server.api.connections.create({
    name,
    app,
    auth,
    baseUrl: findApp(app).baseUrl.replace(/^https:\/\/[^/]+/, url),
  });
  async function call(operation, params = {}, body?, input = {}) {
    const flow = manual(step("call", "api", { connection: name, operation, params, body }));
    const { output, error } = await server.api.runs.start({ flow, ctx: { input } });
    return error?.message ?? output;
  }
  const read = ({ method, url, text, headers }) => ({
    ...{ line: `${method} ${decodeURIComponent(url)}`, headers },
    body: headers["content-type"]?.includes("json") ? JSON.parse(text) : text,
  });
  return { name, url, call, sent: () => requests.splice(0).map(read) };
}

test("each app has four to eight operations, and each adapter is used", async () => {
  const apis = await Promise.all(APPS.map(apiOfApp));
  expect(apis.map(({ operations }) => operations.length).filter((length) => length < 4 || length > 8)).toEqual([]);
  const named = new Set(apis.flatMap(({ operations }) => operations.flatMap(({ adapter }) => adapter ?? [])));
  expect(named).toEqual(new Set(Object.keys(ADAPTERS)));
  expect(await server.api.connections.create({ name: "slack", app: "slack" })).toMatchObject({
    baseUrl: "https://slack.com/api",
  });
  await expect(server.api.connections.create({ name: "other", app: "slak" })).rejects.toThrow("There are slack,");
});

test("Slack: a value mentions nobody, a refusal fails the step, and pages become one list", async () => {
  const { name, call, sent } = await connect("slack", ({ path, query, text }) =>
    text.includes("#gone") || path.endsWith("auth.test")
      ? { ok: false, error: "not_allowed" }
      : {
          ok: true,
          channels: [{ id: query.cursor ?? "a" }],
          response_metadata: { next_cursor: query.cursor ? "" : "b" },
        },
  );
  await call("sendMessage", {}, { channel: "#shop", text: "<@U1> {{input.note}}!" }, { note: "<!channel> & 'co'" });
  expect(sent()).toMatchObject([
    { line: "POST /api/chat.postMessage", body: { text: "<@U1> &lt;!channel&gt; &amp; 'co'!" } },
  ]);
  expect(await call("sendMessage", {}, { channel: "#gone", text: "a" })).toBe("Slack refused the request: not_allowed");
  expect(await call("listChannels")).toEqual([{ id: "a" }, { id: "b" }]);
  expect(await call("listChannels", { limit: "1" })).toEqual([{ id: "a" }]);
  expect(await server.api.connections.test(name)).toMatchObject({
    ok: false,
    message: expect.stringContaining("not_allowed"),
  });
});

test("Google Sheets: objects go under their columns, and text is never a formula", async () => {
  let values = [
    ["", "Email", "Total ", "Email"],
    ["x", "a@b.example", 5],
    [],
    ["", "c@d.example", 7, "second", "more"],
  ];
  const { call, sent } = await connect("google-sheets", ({ url }) =>
    url.includes("/values/")
      ? { values: url.includes("!1:1") ? values.slice(0, 1) : values }
      : { sheets: [{ properties: { sheetId: 9 } }] },
  );
  const place = { spreadsheetId: "https://docs.google.com/spreadsheets/d/1AbCdEfGhIjK/edit#gid=0", sheet: "Ann's" };
  const writes = () => sent().flatMap(({ body }) => body || []);

  expect(await call("readRows", { ...place, column: "Total", equals: 7 })).toEqual([
    { row_number: 4, column_1: "", Email: "c@d.example", Total: 7, Email_2: "second", column_5: "more" },
  ]);
  expect(sent()[0].line).toContain("GET /v4/spreadsheets/1AbCdEfGhIjK/values/'Ann''s'?");

  expect(await call("appendRows", place, { rows: { Total: 3, Email: "=1+1" } })).toEqual({ added: 1 });
  const cells = [{}, { userEnteredValue: { stringValue: "=1+1" } }, { userEnteredValue: { numberValue: 3 } }, {}];
  expect(writes()).toEqual([
    { requests: [{ appendCells: { sheetId: 9, fields: "userEnteredValue", rows: [{ values: cells }] } }] },
  ]);

  expect(await call("appendRows", place, { rows: [{ Totl: 1 }] })).toContain('no column "Totl"');
  expect(await call("appendRows", place, { row: [] })).toContain('no field "row"');
  expect(await call("upsertRows", place, { match: "Email", rows: [{ Email: "e" }], onlyUpdate: true })).toContain(
    "nothing was written",
  );
  expect(writes()).toEqual([]);

  const rows = [{ Email: "c@d.example", Total: 8 }, { Email: "e" }, { Email: "e", Total: 1 }];
  expect(await call("upsertRows", place, { match: "Email", rows })).toEqual({ updated: 1, added: 1 });
  expect(writes()[0]).toEqual({
    valueInputOption: "RAW",
    data: [{ range: "'Ann''s'!A4", values: [[null, "c@d.example", 8, null, null]] }],
  });

  values = [];
  await call("appendRows", place, { rows: [{ a: 1 }, { b: 2 }] });
  expect(writes()[0].data).toEqual([{ range: "'Ann''s'!A1", values: [["a", "b"]] }]);
});

test("Google Drive: uploads with its name, searches with values as text, and exports a document", async () => {
  const { call, sent } = await connect("google-drive", () => ({
    name: "Plan",
    mimeType: "application/vnd.google-apps.document",
  }));
  await call("uploadFile", { folderId: "https://drive.google.com/drive/folders/0AbCdEfGhIjK" }, { file: FILE });
  const [{ line, body }] = sent();
  expect(line).toContain("POST /upload/drive/v3/files?uploadType=multipart");
  expect(body).toMatch(
    /\r\n\r\n{"name":"a.txt","parents":\["0AbCdEfGhIjK"\]}\r\n--.*\r\nContent-Type: text\/plain\r\n\r\nhi\r\n--/,
  );
  await call("searchFiles", { name: "it's", query: "fullText contains '{{input.word}}'" }, undefined, {
    word: "' or 'a",
  });
  expect(sent()[0].line).toContain("q=trashed = false and name = 'it\\'s' and (fullText contains '\\' or \\'a')");
  expect(await call("downloadFile", { fileId: "f" })).toMatchObject({
    filename: "Plan.pdf",
    contentType: "application/pdf",
  });
  expect(sent()[1].line).toBe("GET /drive/v3/files/f/export?mimeType=application/pdf");
});

test("Gmail: a message is composed, read and answered", async () => {
  const { call, sent } = await connect("gmail", ({ path, method }) =>
    method === "POST" ? {} : path.endsWith("/messages") ? { messages: [{ id: "m" }] } : { raw, threadId: "t" },
  );
  const mail = {
    to: "Zoë <z@shop.example>",
    bcc: ["b@shop.example"],
    replyTo: "r@shop.example",
    subject: "Né\r\nX-Added: 1",
  };
  await call("sendMessage", {}, { ...mail, html: "<p>{{input.note}}</p>", attachments: FILE }, { note: "<i>" });
  const raw = sent()[0].body.raw;
  const parsed = await PostalMime.parse(Buffer.from(raw, "base64url"));
  expect(parsed.bcc).toMatchObject([{ address: "b@shop.example" }]);
  expect(await call("searchMessages", { q: "is:unread", withAttachments: true })).toMatchObject([
    {
      id: "m",
      to: [{ name: "Zoë" }],
      subject: "Né X-Added: 1",
      html: expect.stringContaining("<p>&lt;i&gt;</p>"),
      attachments: [FILE],
    },
  ]);
  await call("replyToMessage", { id: "m" }, { text: "Thanks" });
  const { body } = sent().at(-1);
  expect([body.threadId, await PostalMime.parse(Buffer.from(body.raw, "base64url"))]).toMatchObject([
    "t",
    { to: [{ address: "r@shop.example" }], inReplyTo: parsed.messageId, subject: "Re: Né X-Added: 1" },
  ]);
  expect(await call("sendMessage", {}, { to: "nobody", subject: "" })).toContain("is not an email address");
});

test("calendars: a time needs an offset or a zone, and an unread calendar is not free", async () => {
  const google = await connect("google-calendar", () => ({
    calendars: { primary: { busy: [], errors: [{ reason: "notFound" }] } },
  }));
  const times = { start: "2030-01-31 09:00", end: "2030-01-31T10:00:00+01:00" };
  expect(await google.call("createEvent", {}, { summary: "a", ...times })).toContain('"start" has no offset');
  await google.call(
    "createEvent",
    {},
    { summary: "a", start: "2030-01-31", end: "2030-02-01", attendees: "a@b.example, c@d.example" },
  );
  expect(google.sent()).toMatchObject([
    {
      line: "POST /calendar/v3/calendars/primary/events",
      body: { start: { date: "2030-01-31" }, attendees: [{ email: "a@b.example" }, {}] },
    },
  ]);
  expect(await google.call("findBusyTimes", {}, { timeMin: "2030-01-31", timeMax: "2030-02-01" })).toContain(
    "notFound",
  );

  const outlook = await connect("outlook");
  await outlook.call("createEvent", {}, { subject: "a", ...times, timeZone: "Europe/Lisbon" });
  expect(outlook.sent()[0].body).toMatchObject({
    start: { dateTime: "2030-01-31T09:00:00", timeZone: "Europe/Lisbon" },
    end: { dateTime: "2030-01-31T09:00:00.000", timeZone: "UTC" },
  });
});

test("Outlook: sends plain addresses, and follows its links to further pages", async () => {
  const { url, call, sent } = await connect("outlook", ({ query }) =>
    query.$skip ? { value: [2] } : { value: [1], "@odata.nextLink": `${url}/v1.0/me/messages?$skip=1` },
  );
  await call("sendMessage", {}, { to: "a@b.example", subject: "s", text: "t", attachments: [FILE] });
  const message = {
    toRecipients: [{ emailAddress: { address: "a@b.example" } }],
    body: { content: "t" },
    attachments: [{ contentBytes: "aGk=" }],
  };
  expect(sent()).toMatchObject([{ line: "POST /v1.0/me/sendMail", body: { message } }]);
  expect(await call("listMessages", { unread: true })).toEqual([1, 2]);
  expect(sent()[0].line).toContain("and isRead eq false&$orderby=receivedDateTime desc&$top=10");
});

test("Telegram and Discord: each gets its token as it wants it, and a value stays text", async () => {
  const telegram = await connect("telegram", () => ({ ok: true, result: { message_id: 1 } }), {
    type: "path",
    token: TOKEN,
  });
  expect(await telegram.call("sendMessage", {}, { chat_id: 5, html: "<b>{{input.a}}</b>" }, { a: "1<2" })).toEqual({
    message_id: 1,
  });
  await telegram.call("sendDocument", {}, { chat_id: 5, document: FILE });
  expect(telegram.sent()).toMatchObject([
    { line: `POST /bot${TOKEN}/sendMessage`, body: { chat_id: "5", text: "<b>1&lt;2</b>", parse_mode: "HTML" } },
    { body: expect.stringContaining('name="document"; filename="a.txt"') },
  ]);

  const discord = await connect("discord", undefined, { type: "header", name: "Authorization", value: TOKEN });
  await discord.call("sendMessage", { channelId: 1234567890123456789n }, { content: "@everyone" });
  expect(discord.sent()).toMatchObject([
    {
      line: "POST /api/v10/channels/1234567890123456789/messages",
      headers: { authorization: `Bot ${TOKEN}` },
      body: { allowed_mentions: { parse: [] } },
    },
  ]);
});

test("Notion: plain values go in and come out", async () => {
  const properties = {
    Name: { type: "title", title: [{ plain_text: "Order " }, { plain_text: "7" }] },
    Tags: { type: "multi_select", multi_select: [{ name: "new" }] },
    Due: { type: "date", date: { start: "2030-01-31", end: null } },
    Total: { type: "number", number: 5 },
    Twice: { type: "formula", formula: { type: "number", number: 10 } },
  };
  const { call, sent } = await connect("notion", () => ({
    id: "p",
    data_sources: [{ id: "source" }],
    properties,
    results: [{ id: "p", properties }],
  }));
  const params = { databaseId: `https://www.notion.so/shop/Orders-${"a".repeat(32)}?v=${"b".repeat(32)}` };
  await call("addRow", params, { properties: { Name: "Order 7", Tags: "new", Due: "2030-01-31", Total: "5" } });
  const [first, , last] = sent();
  expect([first.line, first.headers["notion-version"]]).toEqual([`GET /v1/databases/${"a".repeat(32)}`, "2025-09-03"]);
  expect(last.body).toEqual({
    parent: { data_source_id: "source" },
    properties: {
      Name: { title: [{ text: { content: "Order 7" } }] },
      Tags: { multi_select: [{ name: "new" }] },
      Due: { date: { start: "2030-01-31" } },
      Total: { number: 5 },
    },
  });
  expect(await call("queryDatabase", params)).toMatchObject([
    { title: "Order 7", properties: { Tags: ["new"], Due: "2030-01-31", Twice: 10 } },
  ]);
  expect(await call("updatePage", { pageId: "p" }, { properties: { Total: "1,5" } })).toContain("takes a number");
});

test("Airtable: records go ten at a time, and a value cannot end a formula's text", async () => {
  const { call, sent } = await connect("airtable", ({ text }) => ({ records: JSON.parse(text).records }));
  const table = { baseId: "https://airtable.com/appAbCdEfGhIjKlMn/tblX", table: "My orders" };
  expect(
    await call("upsertRecords", table, { match: "n", records: Array.from({ length: 11 }, (_, n) => ({ n })) }),
  ).toHaveLength(11);
  expect(sent()[1]).toMatchObject({
    line: "PATCH /v0/appAbCdEfGhIjKlMn/My orders",
    body: { records: [{ fields: { n: 10 } }], performUpsert: { fieldsToMergeOn: ["n"] } },
  });
  await call("listRecords", table, { filterByFormula: "AND({a} = \"it's\", {b} = '{{input.b}}')" }, { b: "O'Neil" });
  expect(sent()[0].body).toEqual({ filterByFormula: "AND({a} = \"it's\", {b} = 'O\\'Neil')" });
});

test("GitHub lists issues without pull requests, and Stripe gets brackets and its pages followed", async () => {
  const github = await connect("github", ({ query }) =>
    query.page === "1" ? Array(100).fill({ pull_request: {} }) : [{ number: 1 }],
  );
  expect(await github.call("listIssues", { owner: "o", repo: "r", state: "all" })).toEqual([{ number: 1 }]);
  expect(github.sent()[1].line).toBe("GET /repos/o/r/issues?state=all&page=2&per_page=100");

  const stripe = await connect("stripe", ({ query }) => ({
    data: [{ id: query.starting_after ? "b" : "a" }],
    has_more: !query.starting_after,
  }));
  await stripe.call(
    "createCheckoutSession",
    {},
    { mode: "payment", line_items: [{ price: "p", quantity: 2 }], metadata: { order: 7 } },
  );
  expect(decodeURIComponent(stripe.sent()[0].body)).toBe(
    "mode=payment&line_items[0][price]=p&line_items[0][quantity]=2&metadata[order]=7",
  );
  expect(await stripe.call("listInvoices")).toEqual([{ id: "a" }, { id: "b" }]);
});
