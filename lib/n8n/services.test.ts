import { describe, expect, test } from "vitest";
import { selectRows, updateRow } from "@/lib/script/n8n/library/sql";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { connectApp, pick } from "./testing/apps";
import { node, rows, runImported, START, workflow } from "./testing/workflows";

const server = sharedServer();
const connect = (app, answer) => connectApp(server, app, answer);
const ID = "0123456789abcdef0123456789abcdef";

async function play(type, version, parameters, given = [{}]) {
  const source = workflow([START, rows("In", given), node("It", type, version, parameters)]);
  const { run, itemsOf } = await runImported(server, { ...source, settings: { timezone: "Europe/Berlin" } });
  return run.error ? run.error.message : itemsOf("It");
}

test("Notion: a query goes through its pages, and properties are written by their types", async () => {
  const properties = {
    Name: { type: "title", title: [{ plain_text: "A" }, { plain_text: "nn" }] },
    "Due Date": { type: "date", date: { start: "2030-01-01" } },
    Tags: { type: "multi_select", multi_select: [{ name: "x" }] },
  };
  const page = { id: "p", url: "u", properties };
  const { play, sent } = await connect("notion", ({ path, text }) =>
    path.endsWith("query") ? { results: [page], next_cursor: JSON.parse(text).start_cursor ? null : "c" } : page,
  );
  const base = { resource: "databasePage", databaseId: pick(`https://www.notion.so/Stock-${ID}?v=1`) };
  const filters = { conditions: [{ key: "Done|checkbox", condition: "equals" }] };
  const simple = {
    id: "p",
    name: "Ann",
    url: "u",
    property_name: "Ann",
    property_due_date: { start: "2030-01-01" },
    property_tags: ["x"],
  };
  expect(
    await play("notion", 2.2, { ...base, operation: "getAll", returnAll: true, filterType: "manual", filters }),
  ).toEqual([simple, simple]);
  expect(sent()[1]).toEqual([
    `POST /databases/${ID}/query`,
    { filter: { or: [{ property: "Done", checkbox: { equals: false } }] }, start_cursor: "c", page_size: 100 },
  ]);
  const propertyValues = [
    { key: "Age|number", numberValue: "={{ '7' }}" },
    { key: "Day|date", date: "2030-07-01T09:00:00" },
  ];
  expect(await play("notion", 2.2, { ...base, title: "Bo", propertiesUi: { propertyValues }, simple: false })).toEqual([
    page,
  ]);
  expect(sent()[0][1]).toEqual({
    parent: { database_id: ID },
    properties: {
      title: { title: [{ text: { content: "Bo" } }] },
      Age: { number: 7 },
      Day: { date: { start: "2030-07-01T09:00:00.000+01:00" } },
    },
  });
});

const DOCUMENT = { body: { content: [{}, { paragraph: { elements: [{ textRun: { content: "Hi\n" } }] } }] } };
const FILE = { resource: "file", owner: pick("o"), repository: pick("r"), filePath: "a b/c.md" };
const SHEET = { documentId: pick("doc"), sheetName: { __rl: true, mode: "name", value: "Ann's" } };
const TWO = {
  conditions: [
    { keyName: "a", condition: "eq", keyValue: "x,y" },
    { keyName: "b", condition: "is", keyValue: "null" },
  ],
};

// prettier-ignore
test.each([
  ["stripe", 1, "stripe", { resource: "customer", operation: "create", name: "Ann", additionalFields: { email: "a@shop.example" } },
    { id: "c" }, ["POST /customers", "name=Ann&email=a@shop.example"], { id: "c" }],
  ["stripe", 1, "stripe", { resource: "charge", operation: "getAll", limit: 2 },
    { data: [{ id: "c" }], has_more: true }, ["GET /charges?limit=100&starting_after=c", ""], { id: "c" }],
  ["googleDocs", 2, undefined, { operation: "get", documentURL: "https://docs.google.com/document/d/d-1/edit" },
    DOCUMENT, ["GET /documents/d-1", ""], { documentId: "d-1", content: "Hi\n" }],
  ["googleDocs", 2, undefined, { operation: "update", documentURL: "d", actionsUi: { actionFields: [{ action: "insert", text: "x" }] } },
    { replies: [{}] }, ["POST /documents/d:batchUpdate", { requests: [{ insertText: { text: "x", endOfSegmentLocation: {} } }] }], { documentId: "d" }],
  ["supabase", 1, undefined, { operation: "delete", tableId: "t", filters: TWO },
    [{ id: 1 }], ['DELETE /t?or=(a.eq."x,y",b.is.null)', ""], { id: 1 }],
  ["github", 1.1, "github", { ...FILE, operation: "edit", fileContent: "é", commitMessage: "m" },
    { sha: "s" }, ["PUT /repos/o/r/contents/a b/c.md", { message: "m", content: "w6k=", sha: "s" }], { sha: "s" }],
  ["gmail", 2.1, "gmail", { resource: "thread", operation: "addLabels", threadId: "t", labelIds: ["L"] },
    { id: "t" }, ["POST /threads/t/modify", { addLabelIds: ["L"] }], { id: "t" }],
  ["googleSheets", 4.5, "google-sheets", { ...SHEET, operation: "clear", keepFirstRow: true },
    {}, ["POST /spreadsheets/doc/values/'Ann''s'!A2:ZZZ:clear", ""], {}],
  ["googleSheets", 4.5, "google-sheets", { ...SHEET, operation: "delete", startIndex: 3, numberToDelete: 2 },
    { spreadsheetId: "doc", sheets: [{ properties: { title: "Ann's", sheetId: 9 } }] },
    ["POST /spreadsheets/doc:batchUpdate", { requests: [{ deleteDimension: { range: { sheetId: 9, dimension: "ROWS", startIndex: 2, endIndex: 4 } } }] }], { success: true }],
  ["discord", 2, undefined, { authentication: "webhook", content: "Hi" }, {}, ["POST /", { content: "Hi" }], { success: true }],
  ["twilio", 1, undefined, { from: "+1", to: "+2", message: "Hi", toWhatsapp: true },
    { sid: "s" }, ["POST /Messages.json", "From=whatsapp:+1&To=whatsapp:+2&Body=Hi"], { sid: "s" }],
  ["whatsApp", 1, undefined, { operation: "send", phoneNumberId: "5", recipientPhoneNumber: "+1-2", textBody: "Hi" },
    { a: 1 }, ["POST /5/messages", { messaging_product: "whatsapp", type: "text", to: "12", text: { body: "Hi" } }], { a: 1 }],
  ["facebookGraphApi", 1, undefined, { graphApiVersion: "v22.0", node: "me", options: { fields: { field: [{ name: "id" }, { name: "name" }] } } },
    { id: "1" }, ["GET /v22.0/me?fields=id,name", ""], { id: "1" }],
  ["perplexity", 1, undefined, { messages: { message: [{ content: "Why" }] }, simplify: true },
    { id: "i", choices: [{ message: { content: "So" } }] }, ["POST /chat/completions", { model: "sonar", messages: [{ role: "user", content: "Why" }] }], { id: "i", message: "So" }],
  ["@n8n/n8n-nodes-langchain.googleGemini", 1, undefined, { modelId: pick("models/m"), messages: { values: [{ content: "Why" }] } },
    { candidates: [{ index: 0 }] }, ["POST /models/m:generateContent", { contents: [{ role: "user", parts: [{ text: "Why" }] }], generationConfig: {} }], { index: 0 }],
])("%s (%#) sends its request, and gives n8n's item", async (type, version, app, parameters, reply, request, item) => {
  const { play, sent } = await connect(app, () => reply);
  expect((await play(type, version, parameters))[0]).toEqual(item);
  expect(sent().at(-1)).toEqual(request);
});

test("Telegram: a file comes from beside the bot's address", async () => {
  const about = { ok: true, result: { file_path: "voice/a.oga" } };
  const { url, requests } = await ownUpstream(({ path }) =>
    path.endsWith("getFile") ? { json: about } : { body: "sound" },
  );
  const auth = { type: "path", token: "a-bot-token" };
  await server.api.connections.create({ name: "telegram", app: "telegram", baseUrl: `${url}/bot{token}`, auth });
  const { run } = await runImported(
    server,
    workflow([START, node("It", "telegram", 1.2, { resource: "file", fileId: "f" })]),
  );
  expect(run.output).toMatchObject([
    { json: about, binary: { data: { data: btoa("sound"), mimeType: "audio/ogg", fileName: "a.oga" } } },
  ]);
  expect(requests.at(-1).url).toBe("/file/bota-bot-token/voice/a.oga");
});

test("pagination goes by a parameter or by the next address, and a page that repeats fails", async () => {
  const { url } = await ownUpstream(({ path, query: { page = 0 } }) => ({
    json:
      path === "/same"
        ? [1]
        : path === "/list"
          ? page < 2
            ? [{ page }]
            : []
          : { page, next: page ? null : `${url}/?page=1` },
  }));
  const paged = (path, pagination) =>
    play("httpRequest", 4.2, { url: url + path, options: { pagination: { pagination } } });
  const counted = { parameters: { parameters: [{ name: "page", value: "={{ $pageCount }}" }] } };
  expect(await paged("/list", counted)).toEqual([{ page: "0" }, { page: "1" }]);
  expect(await paged("/same", counted)).toContain("The same page came 3 times");
  const linked = {
    ...{ paginationMode: "responseContainsNextURL", nextURL: "={{ $response.body.next }}" },
    ...{ paginationCompleteWhen: "other", completeExpression: "={{ !$response.body.next }}" },
  };
  expect(await paged("/", linked)).toMatchObject([{ page: 0 }, { page: "1" }]);
});

test("a feed's entries, in RSS and in Atom", async () => {
  const feeds = {
    "/rss": `<?xml version="1.0"?><rss><channel><item><title>1 &amp; 2</title><guid isPermaLink="false">007</guid>
      <pubDate>Tue, 01 Jan 2030 10:00:00 +0100</pubDate><description><![CDATA[<p>A &#233;</p><p>B</p>]]></description></item></channel></rss>`,
    "/atom":
      '<feed><entry><link rel="self" href="s"/><link rel="alternate" href="a"/><author><name>Ann</name></author></entry></feed>',
    "/page": "<html></html>",
  };
  const { url } = await ownUpstream(({ path }) => ({ body: feeds[path] }));
  const read = (path) => play("rssFeedRead", 1.1, { url: url + path });
  expect(await read("/rss")).toMatchObject([
    { title: "1 & 2", guid: "007", contentSnippet: "A é\nB", isoDate: "2030-01-01T09:00:00.000Z" },
  ]);
  expect(await read("/atom")).toEqual([{ link: "a", author: "Ann" }]);
  expect(await read("/page")).toContain("not an RSS or Atom feed");
});

// prettier-ignore
test.each([
  ["xml", 1, {}, { data: '<a id="1"><b>2</b><b c="3">4</b></a>' }, { a: { id: "1", b: ["2", { c: "3", _: "4" }] } }],
  ["crypto", 1, { type: "MD5", value: "={{ $json.a }}" }, { a: "a" }, { a: "a", data: "0cc175b9c0f1b6a831c399e269772661" }],
  ["dateTime", 2, { operation: "formatDate", date: "={{ $json.a }}" }, { a: "2030-01-31T23:30:00-05:00" }, { formattedDate: "01/31/2030" }],
  ["dateTime", 2, { operation: "addToDate", magnitude: "={{ $json.a }}", duration: 1 }, { a: 1893456000 }, { newDate: "2030-01-02T01:00:00.000+01:00" }],
])("%s works out its field", async (type, version, parameters, given, wanted) => {
  expect(await play(type, version, parameters, [given])).toEqual([wanted]);
});

test("a Data Table is a collection", async () => {
  await server.api.collections.create({ name: "Hat stock" });
  const table = { dataTableId: { __rl: true, mode: "list", value: "x", cachedResultName: "Hat stock!" } };
  const bySku = { filters: { conditions: [{ keyName: "sku", keyValue: "={{ $json.sku }}" }] } };
  const upsert = { ...table, ...bySku, operation: "upsert", columns: { mappingMode: "autoMapInputData" } };
  await play("dataTable", 1, upsert, [
    { sku: "a", n: 1 },
    { sku: "b", n: 2 },
    { sku: "a", n: 3 },
  ]);
  await play("dataTable", 1, { ...table, ...bySku, operation: "deleteRows" }, [{ sku: "b" }]);
  expect(await play("dataTable", 1, { ...table, operation: "get" })).toMatchObject([{ sku: "a", n: 3 }]);
});

test("names in a select and an update are quoted, and values are parameters", () => {
  expect(
    selectRows("mysql", ["t`"], {
      where: [
        ["a", "=", 1],
        ["b", "IS NULL"],
      ],
      any: true,
      sort: [["a", "DESC"]],
      limit: 5,
    }),
  ).toEqual(["select * from `t``` where `a` = $1 or `b` IS NULL order by `a` DESC limit 5", [1]]);
  expect(updateRow(["s", "t"], { id: 7, a: "x" }, ["id"])).toEqual([
    'update "s"."t" set "a" = $1 where "id" = $2 returning *',
    ["x", 7],
  ]);
});

test("a node that the export leaves empty is to be set up, and fails until it is", async () => {
  const { report } = await server.api.flows.import({
    source: workflow([START, node("A", "code", 2), node("B", "httpRequest", 4.2)]),
  });
  expect(report.map(({ status }) => status)).toEqual(["converted", "needs-setup", "needs-setup"]);
  expect(await play("code", 2, {})).toContain("no code yet");
});

describe("a trigger", () => {
  /** Gives the node's items for a call with this body. */
  async function published(one, config = {}) {
    const { flow, report } = await server.api.flows.import({ source: workflow([one]) });
    flow.steps[0].config = { type: "webhook", ...config };
    const { call } = await server.publish(flow);
    return async (body = {}) => {
      const { error, steps } = await server.api.runs.get(
        (await call(JSON.stringify(body))).headers.get("x-runnel-run-id"),
      );
      expect(error).toBeNull();
      return (steps[report[0].step].output ?? []).map(({ json }) => json);
    };
  }

  const LATER = "2999-01-01T00:00:00Z";
  // prettier-ignore
  test.each([
    ["notion", "notionTrigger", { databaseId: pick(ID) }, (all) => ({ results: all.map(({ id }) => ({ id, properties: {} })) })],
    ["airtable", "airtableTrigger", { baseId: "b", tableId: "t", triggerField: "At" }, (records) => ({ records })],
    ["outlook", "microsoftOutlookTrigger", {}, (value) => ({ value })],
    ["google-calendar", "googleCalendarTrigger", { calendarId: pick("c"), triggerOn: "eventCreated" }, (items) => ({ items })],
  ])("of %s gives each thing once", async (app, type, settings, answer) => {
    const all = [{ id: "a", created: LATER }];
    const poll = await published((await connect(app, () => answer(all))).one(type, 1, settings));
    expect(await poll()).toMatchObject([{ id: "a" }]);
    all.push({ id: "b", created: LATER });
    expect([await poll(), await poll()]).toMatchObject([[{ id: "b" }], []]);
  });

  test("of a sheet gives the rows that changed, also when one changes back", async () => {
    let values = [["n"], [1]];
    const { one } = await connect("google-sheets", () => ({ values }));
    const poll = await published(one("googleSheetsTrigger", 1, SHEET));
    expect(await poll()).toEqual([]);
    values = [["n"], [2], [3]];
    expect(await poll()).toEqual([
      { row_number: 2, n: 2, change_type: "updated" },
      { row_number: 3, n: 3, change_type: "added" },
    ]);
    values = [["n"], [1], [3]];
    expect(await poll()).toMatchObject([{ n: 1 }]);
  });

  test("by webhook passes only the chosen events", async () => {
    const stripe = await published(node("It", "stripeTrigger", 1, { events: ["charge.failed"] }));
    expect([await stripe({ type: "charge.failed" }), await stripe({ type: "other" })]).toEqual([
      [{ type: "charge.failed" }],
      [],
    ]);
    const slack = await published(node("It", "slackTrigger", 1, { trigger: ["message"], channelId: pick("C1") }));
    const event = (channel) => ({ event: { type: "message", channel } });
    expect([await slack(event("C1")), await slack(event("C2"))]).toEqual([[event("C1").event], []]);
    const github = await published(node("It", "githubTrigger", 1, { events: ["*"] }), { asItem: true });
    expect(await github({ ref: "main" })).toMatchObject([{ body: { ref: "main" } }]);
  });

  test("for errors gives the failed run as n8n names it", async () => {
    const call = await published(node("It", "errorTrigger", 1));
    expect(await call({ flowName: "Stock", runId: "r", error: { message: "No", step: "s" } })).toMatchObject([
      { execution: { id: "r", error: { message: "No" }, lastNodeExecuted: "s" }, workflow: { name: "Stock" } },
    ]);
  });
});
