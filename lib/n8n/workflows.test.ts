import { expect, test } from "vitest";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { assign, check, conditions, node, rows, runImported, script, START, workflow } from "./testing/workflows";

const server = sharedServer();

const STOCK = [
  { sku: "b1", bin: "East", count: 4, tags: ["new", "red"], size: { cm: 10 } },
  { sku: "A2", bin: "West", count: 9, tags: [], size: { cm: null } },
  { sku: "c3", bin: "East", count: 1, tags: ["old"], size: { cm: 30 } },
];
const [B1, A2] = STOCK;
const one = (type, version, parameters, more?) => node("It", type, version, parameters, more);

test("items go both ways, each edge is a run, and ancestry holds through all of it", async () => {
  const rule = (outputKey, bin) => ({ outputKey, conditions: conditions("={{ $json.bin }}", "string.equals", bin) });
  const nodes = [
    START,
    rows("Stock", STOCK),
    node("Route", "switch", 3.2, {
      rules: { values: [rule("error", "North"), rule("", "East")] },
      options: { fallbackOutput: "extra" },
    }),
    node("North", "stopAndError", 1, { errorMessage: "Reached" }),
    assign("East", { side: "e" }, {}, { position: [0, 200] }),
    assign("West", { side: "w" }, {}, { position: [0, -200] }),
    assign("Label", { sku: "={{ $('Stock').item.json.sku }}" }),
    script("Tally", "return { run: $runIndex, skus: $('Label').all().map(({ json }) => json.sku) }"),
    node("Join", "merge", 3, {}),
    assign("Back", { sku: "={{ $('Stock').item.json.sku }}", first: "={{ $('Route').first(2).json.sku }}" }),
  ];
  const wires =
    "Start>Stock Stock>Route Route>North Route:1>East Route:2>West East>Label West>Label Label>Tally East>Join West>Join:1 Join>Back";
  const { run, itemsOf } = await runImported(server, workflow(nodes, ...wires.split(" ")));
  expect(run.error).toBeNull();
  expect(itemsOf("Tally")).toEqual([
    { run: 0, skus: ["A2"] },
    { run: 1, skus: ["b1", "c3"] },
  ]);
  expect(itemsOf("Back")).toEqual(["b1", "c3", "A2"].map((sku) => ({ sku, first: "A2" })));
});

test("a loop keeps ancestry inside it and after it, and a step waits for the branch that it reads", async () => {
  const nodes = [
    START,
    rows("Rates", [{ rate: 2 }], { position: [0, -200] }),
    rows("Stock", STOCK),
    node("Loop", "splitInBatches", 2, { batchSize: 2 }),
    assign("Blank", { same: "x" }),
    assign("Worth", { "worth:number": "={{ $('Stock').item.json.count * $('Rates').first().json.rate + $runIndex }}" }),
    assign("After", { line: "={{ $('Stock').item.json.sku }} {{ $json.worth }}" }),
  ];
  const wires = "Start>Stock Start>Rates Stock>Loop Loop>Blank Blank>Worth Worth>Loop Loop:1>After";
  const { run, itemsOf } = await runImported(server, workflow(nodes, ...wires.split(" ")));
  expect(run.error).toBeNull();
  expect(itemsOf("Worth")).toEqual([{ worth: 8 }, { worth: 18 }, { worth: 3 }]);
  expect(itemsOf("After")).toEqual([{ line: "b1 8" }, { line: "A2 18" }, { line: "c3 3" }]);
});

test("a request for each item, with the failed ones on the error output", async () => {
  const { url } = await ownUpstream((request) => ({
    status: request.url.includes("A2") ? 404 : 200,
    json: [{ url: request.url }, { body: request.text }],
  }));
  const parameters = {
    method: "POST",
    url: `=${url}/{{ $json.sku }}`,
    sendQuery: true,
    queryParameters: { parameters: [{ name: "bin", value: "={{ $json.bin }} & co" }] },
    sendBody: true,
    specifyBody: "json",
    jsonBody: '={"n": {{ $json.count }}}',
  };
  const nodes = [
    START,
    rows("Stock", [B1, A2]),
    one("httpRequest", 4.2, parameters, { onError: "continueErrorOutput" }),
    node("Good", "noOp", 1),
    node("Bad", "noOp", 1),
  ];
  const { itemsOf } = await runImported(server, workflow(nodes, "Start>Stock", "Stock>It", "It>Good", "It:1>Bad"));
  expect(itemsOf("Good")).toEqual([{ url: "/b1?bin=East%20%26%20co" }, { body: '{"n":4}' }]);
  expect(itemsOf("Bad")).toEqual([{ ...A2, error: expect.stringContaining("404") }]);
});

const greet = assign("Greet", { text: "=Hi {{ $json.body.name }}{{ $json.query.mark }}" });
const respond = node("Reply", "respondToWebhook", 1.1, {
  respondWith: "json",
  responseBody: '={"said": "{{ $json.text }}"}',
  options: { responseCode: 201 },
});

test.each([
  ["onReceived", [greet], 200, { message: "Workflow was started" }],
  ["lastNode", [greet], 200, { text: "Hi Ada!" }],
  ["responseNode", [greet, respond], 201, { said: "Hi Ada!" }],
])("a webhook answers in the mode %s", async (responseMode, nodes, status, body) => {
  const hook = node("Hook", "webhook", 2, { httpMethod: "POST", path: responseMode, responseMode });
  const { flow } = await server.api.flows.import({ source: workflow([hook, ...nodes]) });
  const { webhookPath } = await server.api.flows.publish((await server.api.flows.create(flow)).id);
  const headers = { "content-type": "application/json" };
  const answer = await fetch(`${server.url}${webhookPath}?mark=!`, { method: "POST", headers, body: '{"name":"Ada"}' });
  expect([answer.status, await answer.json()]).toEqual([status, body]);
});

test.each([
  ["lastNode", assign("Reply", { ok: "yes" })],
  ["responseNode", respond],
])("in the mode %s, a caller whom an If turns away is sent none of the items", async (responseMode, last) => {
  const hook = node("Hook", "webhook", 2, { httpMethod: "POST", path: `away-${responseMode}`, responseMode });
  const nodes = [
    hook,
    assign("Look up", { text: "internal" }),
    check("Known", "={{ $json.id }}", "number.exists"),
    last,
  ];
  const { flow } = await server.api.flows.import({ source: workflow(nodes) });
  const { webhookPath } = await server.api.flows.publish((await server.api.flows.create(flow)).id);
  const answer = await fetch(server.url + webhookPath, { method: "POST" });
  expect([answer.status, await answer.text()]).toEqual([200, ""]);
  const run = await server.api.runs.get(answer.headers.get("x-runnel-run-id"));
  expect([run.output[0].json, run.answer]).toMatchObject([{ text: "internal" }, { step: null, status: 200, body: "" }]);
});

test("a schedule gives the time in the workflow's zone", async () => {
  const rule = { interval: [{ triggerAtHour: 9 }, { triggerAtHour: 17 }] };
  const source = { ...workflow([one("scheduleTrigger", 1.2, { rule })]), settings: { timezone: "Asia/Tokyo" } };
  const { flow, itemsOf } = await runImported(server, source);
  expect(flow.steps[0].config).toEqual({ type: "schedule", cron: "0 9,17 * * *", timeZone: "Asia/Tokyo" });
  expect(itemsOf("It")).toMatchObject([{ Timezone: "Asia/Tokyo (UTC+09:00)" }]);
});

test("a placeholder blocks Publish, and what is not an export is refused", async () => {
  const { flow } = await server.api.flows.import({ source: workflow([START, one("community.odd", 1, { knob: 11 })]) });
  expect((await server.api.flows.validate(flow)).errors).toMatchObject([{ code: "UNSUPPORTED_NODE", step: "it" }]);
  await expect(server.api.flows.import({ source: flow })).rejects.toThrow("not an n8n export");
});

test("items become a file and come back, and a page is filled and read", async () => {
  const values = [{ key: "skus", cssSelector: "b", returnArray: true }];
  const nodes = [
    START,
    rows("Stock", [{ sku: "b1" }, { sku: "A2" }]),
    node("Workbook", "convertToFile", 1.1, { operation: "xlsx" }),
    node("Rows", "extractFromFile", 1, { operation: "xlsx" }),
    node("CSV", "convertToFile", 1.1),
    node("Read", "extractFromFile", 1),
    node("Page", "html", 1.2, { html: "<b> {{ $json.sku }}</b>" }),
    node("Found", "html", 1, {
      operation: "extractHtmlContent",
      dataPropertyName: "html",
      extractionValues: { values },
    }),
  ];
  const { run, itemsOf } = await runImported(server, workflow(nodes));
  expect(run.error).toBeNull();
  expect(itemsOf("Found")).toEqual([{ skus: ["b1"] }, { skus: ["A2"] }]);
});

test("the other converters write code that parses, and lack only their connections", async () => {
  const sheet = {
    documentId: { __rl: true, value: "d" },
    sheetName: { __rl: true, mode: "list", value: "gid=0", cachedResultName: "Stock" },
  };
  const columns = { mappingMode: "defineBelow", value: { sku: "={{ $json.sku }}" }, matchingColumns: ["sku"] };
  const nodes = [
    node("Form", "formTrigger", 2.2, { formTitle: "Stock", formFields: { values: [{ fieldLabel: "Your name?" }] } }),
    node("Find", "postgres", 2.5, {
      operation: "executeQuery",
      query: "select * from t where a like '%{{ $json.a }}''s' and n > {{ $json.n }}",
    }),
    node("Save", "postgres", 2.5, { operation: "upsert", table: "t", columns }),
    node(
      "Mail",
      "emailSend",
      2.1,
      { fromEmail: "a@shop.example", toEmail: "b@shop.example", html: "Hi", options: { attachments: "data" } },
      { onError: "continueErrorOutput", retryOnFail: true },
    ),
    node("Gmail", "gmail", 2.1, { sendTo: "b@shop.example", subject: "Hi", message: "There" }),
    node("Read", "googleSheets", 4.5, {
      ...sheet,
      filtersUI: { values: [{ lookupColumn: "sku", lookupValue: "b1" }] },
    }),
    node("Write", "googleSheets", 4.5, { ...sheet, operation: "appendOrUpdate", columns }),
    node("Drive", "googleDrive", 3, { operation: "download", fileId: "f" }),
    node("Text", "markdown", 1, { html: "={{ $json.html }}" }),
    node("Seen", "removeDuplicates", 2, {
      operation: "removeItemsSeenInPreviousExecutions",
      dedupeValue: "={{ $json.id }}",
    }),
    node("Child", "executeWorkflow", 1.2, { workflowId: { __rl: true, value: "w" } }),
  ];
  const { flow } = await server.api.flows.import({ source: workflow(nodes) });
  const { errors } = await server.api.flows.validate(flow);
  expect(errors.filter(({ code }) => code !== "UNKNOWN_CONNECTION")).toMatchObject([{ field: "flowId" }]);
  expect(flow.steps.find(({ key }) => key === "find").config.code).toContain(
    '"select * from t where a like $1 and n > $2"',
  );
});
