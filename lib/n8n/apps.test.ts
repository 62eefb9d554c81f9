import { expect, test } from "vitest";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { connectApp, pick } from "./testing/apps";
import { node, runImported, START, workflow } from "./testing/workflows";

const server = sharedServer();
const connect = (app, answer) => connectApp(server, app, answer);

test("the apps' nodes send what their operations take", async () => {
  const { url, requests } = await ownUpstream(({ path }) => ({
    json: path.includes("chat.") ? { ok: true, ts: "1.2" } : { ok: true, result: { message_id: 7 } },
  }));
  await server.api.connections.create({
    name: "slack",
    app: "slack",
    baseUrl: url,
    auth: { type: "bearer", token: "a-test-token" },
  });
  await server.api.connections.create({
    name: "telegram",
    app: "telegram",
    baseUrl: `${url}/bot{token}`,
    auth: { type: "path", token: "a-bot-token" },
  });
  const channelId = { __rl: true, mode: "name", value: "#stock" };
  const nodes = [
    START,
    node("Post", "slack", 2.2, { select: "channel", channelId, text: "Low" }),
    node("Tell", "telegram", 1.2, { chatId: "5", text: "=At {{ $json.message_timestamp }}" }),
  ];
  const { run, itemsOf } = await runImported(server, workflow(nodes));
  expect(run.error).toBeNull();
  expect(requests.map(({ path, text }) => [path, JSON.parse(text)])).toEqual([
    ["/chat.postMessage", { channel: "#stock", text: "Low" }],
    ["/bota-bot-token/sendMessage", { chat_id: "5", text: "At 1.2", parse_mode: "Markdown" }],
  ]);
  expect(itemsOf("Tell")).toEqual([{ ok: true, result: { message_id: 7 } }]);
});

test("Airtable: a search gives flat records, and an update goes by the id", async () => {
  const record = { id: "rec1", createdTime: "t", fields: { Name: "Ann" } };
  const { play, sent } = await connect("airtable", ({ method }) => (method === "GET" ? record : { records: [record] }));
  const table = { base: pick("appX"), table: pick("tblY") };
  const flat = [{ id: "rec1", createdTime: "t", Name: "Ann" }];
  expect(await play("airtable", 2.1, { ...table, operation: "search", returnAll: false, limit: 3 })).toEqual(flat);
  expect(await play("airtable", 2.1, { ...table, id: "rec1" })).toEqual(flat);
  const columns = { value: { id: "rec1", Age: "={{ 6 * 7 }}" }, matchingColumns: ["id"] };
  expect(await play("airtable", 2.1, { ...table, operation: "update", columns })).toEqual([record]);
  expect(sent()).toEqual([
    ["POST /appX/tblY/listRecords", { maxRecords: 3 }],
    ["GET /appX/tblY/rec1", ""],
    ["PATCH /appX/tblY", { records: [{ id: "rec1", fields: { Age: 42 } }] }],
  ]);
});

test("Calendar: a time with no offset is in the workflow's zone", async () => {
  const { play, sent } = await connect("google-calendar", () => ({
    items: [{ id: "e" }],
    calendars: { c: { busy: [] } },
  }));
  const calendar = pick("c");
  const [start, end] = ["2030-07-01 09:00:00", "2030-07-01T10:00:00+02:00"];
  await play("googleCalendar", 1.3, {
    calendar,
    start,
    end,
    additionalFields: { summary: "Tea", attendees: ["a@b.example, c@d.example"] },
  });
  expect(sent()[0][1]).toEqual({
    summary: "Tea",
    start: { dateTime: "2030-07-01T09:00:00.000+01:00" },
    end: { dateTime: "2030-07-01T10:00:00.000+02:00" },
    attendees: [{ email: "a@b.example" }, { email: "c@d.example" }],
  });
  expect(await play("googleCalendar", 1.3, { calendar, operation: "getAll" })).toEqual([{ id: "e" }]);
  expect(await play("googleCalendar", 1.3, { calendar, resource: "calendar" })).toEqual([{ available: true }]);
});

const MAIL = "From: Ann <ann@shop.example>\r\nTo: bo@shop.example\r\nSubject: Hats\r\n\r\nTwo, please";
const mailbox =
  (ids) =>
  ({ path }) =>
    path.endsWith("/labels")
      ? { labels: [{ id: "Label_1", name: "To do" }] }
      : path.endsWith("/messages")
        ? { messages: ids.map((id) => ({ id })) }
        : { threadId: "t", labelIds: ["Label_1"], raw: Buffer.from(MAIL).toString("base64url") };

test("Gmail: filters become a search, and a message has n8n's fields", async () => {
  const { play, sent } = await connect("gmail", mailbox(["m"]));
  const filters = { labelIds: ["Label_1"], readStatus: "unread", receivedAfter: "2030-01-01T00:00:00Z" };
  expect(await play("gmail", 2.1, { operation: "getAll", returnAll: true, filters })).toMatchObject([
    { id: "m", From: "Ann <ann@shop.example>", Subject: "Hats", labels: [{ name: "To do" }] },
  ]);
  expect(sent()[1][0]).toContain('q=label:"To do" is:unread after:1893456000');
  expect(await play("gmail", 2.1, { operation: "get", messageId: "m", simple: false })).toMatchObject([
    { from: { value: [{ address: "ann@shop.example" }] }, text: expect.stringContaining("Two, please") },
  ]);
});

test.each([
  ["gmail", "gmailTrigger", {}, mailbox],
  ...["fileCreated", "fileUpdated"].map((event) => [
    ...["google-drive", "googleDriveTrigger", { event, triggerOn: "specificFolder", folderToWatch: pick("f") }],
    (ids) => () => ({ files: ids.map((id) => ({ id })) }),
  ]),
])("a trigger of %s gives each thing once", async (app, type, settings, answer) => {
  const ids = ["a"];
  const { one } = await connect(app, answer(ids));
  const { flow, report } = await server.api.flows.import({ source: workflow([one(type, 1, settings)]) });
  flow.steps[0].config = { type: "webhook" };
  const { call } = await server.publish(flow);
  async function poll() {
    const { error, steps } = await server.api.runs.get((await call()).headers.get("x-runnel-run-id"));
    expect(error).toBeNull();
    return (steps[report[0].step].output ?? []).map(({ json }) => json.id);
  }
  expect(await poll()).toEqual(["a"]);
  ids.push("b");
  expect([await poll(), await poll()]).toEqual([["b"], []]);
});

test("Drive: a name is searched as text, and a moved file leaves its folder", async () => {
  const { play, sent } = await connect("google-drive", () => ({ files: [{ id: "x" }], parents: ["old"] }));
  const search = { resource: "fileFolder", queryString: "it's", filter: { whatToSearch: "folders" } };
  expect(await play("googleDrive", 3, search)).toEqual([{ id: "x" }]);
  expect(sent()[0][0]).toContain("((name contains 'it\\'s') and (mimeType = 'application/vnd.google-apps.folder'))");
  await play("googleDrive", 3, { operation: "move", fileId: pick("x"), folderId: pick("new") });
  expect(sent()[1][0]).toContain("addParents=new&removeParents=old");
});

test.each([
  [
    "discord",
    "discord",
    2,
    { resource: "message", channelId: pick("7"), content: "Hi" },
    "POST /channels/7/messages",
    { content: "Hi" },
  ],
  [
    "github",
    "github",
    1,
    { owner: pick("o"), repository: pick("https://github.com/o/r"), title: "Hi" },
    "POST /repos/o/r/issues",
    { title: "Hi" },
  ],
  [
    "outlook",
    "microsoftOutlook",
    2,
    { toRecipients: "a@b.example", subject: "Hi", bodyContent: "x" },
    "POST /sendMail",
    { message: { subject: "Hi" } },
  ],
])("%s gets its request", async (app, type, version, settings, line, body) => {
  const { play, sent } = await connect(app, () => ({}));
  await play(type, version, settings);
  expect(sent()).toMatchObject([[line, body]]);
});
