import { expect, test } from "vitest";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { assign, check, conditions, node, rows, runImported, script, START, workflow } from "./testing/workflows";

const server = sharedServer();

const STOCK = [
  { sku: "b1", bin: "East", count: 4, tags: ["new", "red"], size: { cm: 10 } },
  { sku: "A2", bin: "West", count: 9, tags: [], size: { cm: null } },
  { sku: "c3", bin: "East", count: 1, tags: ["old"], size: { cm: 30 } },
];
const [B1, A2, C3] = STOCK;
const FIRST = { executeOnce: true };
const one = (type, version, parameters, more?) => node("It", type, version, parameters, more);
const skus = (...list) => list.map((sku) => expect.objectContaining({ sku }));

test.each([
  [
    "Set 1 keeps other fields and converts nothing",
    one("set", 1, { values: { number: [{ name: "a.n", value: "={{ '7' }}" }] } }, FIRST),
    [{ ...B1, a: { n: "7" } }],
  ],
  [
    "Set 2 makes numbers",
    one(
      "set",
      2,
      { keepOnlySet: true, values: { number: [{ name: "n", value: "={{ '7' }}" }], boolean: [{ name: "b" }] } },
      FIRST,
    ),
    [{ n: 7, b: false }],
  ],
  [
    "Set 3.2 keeps other fields",
    one(
      "set",
      3.2,
      {
        fields: {
          values: [
            { name: "n", type: "numberValue", numberValue: "3" },
            { name: "s", stringValue: "={{ $json.size }}" },
          ],
        },
      },
      FIRST,
    ),
    [{ ...B1, n: 3, s: '{"cm":10}' }],
  ],
  [
    "Set 3.4 writes objects and missing values",
    assign(
      "It",
      {
        whole: "={{ $json.size }}",
        inText: "=<{{ $json.size }}{{ $json.no.deeper }}>",
        "no:number": "={{ $json.no.trim() }}",
        odd: "=`${x}` \\ {{ {a: {b: 1}}.a.b }}",
      },
      {},
      FIRST,
    ),
    [{ whole: '{"cm":10}', inText: "<[object Object]>", no: null, odd: "`${x}` \\ 1" }],
  ],
  [
    "Set from JSON",
    one(
      "set",
      3.4,
      {
        mode: "raw",
        jsonOutput: "={ tags: {{ $json.tags }}, 'n': {{ $json.count }}, }",
        includeOtherFields: true,
        include: "selected",
        includeFields: "sku",
      },
      FIRST,
    ),
    [{ sku: "b1", tags: ["new", "red"], n: 4 }],
  ],
  [
    "extension methods",
    assign(
      "It",
      {
        a: "={{ $json.tags.append('new').unique().last().toTitleCase() }}",
        b: "={{ `${$json.no.isEmpty()} ${!$json.tags.isEmpty()}` }}",
        c: "={{ (1 + $json.count / 3).round(1) + Math.max(...[1, 2]) }}",
        d: "={{ '2024-01-31T12:00:00Z'.toDateTime().plus(1, 'month').format('dd.MM. HH') }}",
        e: "={{ $if($input.first().json.size.keys().length, 'a'.hash().slice(0, 4), '') }}",
      },
      {},
      FIRST,
    ),
    [{ a: "Red", b: "true true", c: "4.3", d: "29.02. 07", e: "0cc1" }],
  ],
  [
    "Filter 1",
    one("filter", 1, {
      conditions: {
        number: [{ value1: "={{ $json.count }}", value2: 2 }],
        string: [{ value1: "={{ $json.sku }}", operation: "regex", value2: "/^a/i" }],
      },
      combineConditions: "OR",
    }),
    [A2, C3],
  ],
  [
    "loosely, null is less than a number",
    one("filter", 2.2, {
      conditions: conditions("={{ $json.size.cm }}", "number.lt", "20", { typeValidation: "loose" }),
    }),
    [B1, A2],
  ],
  [
    "dates",
    one("filter", 2.2, {
      conditions: conditions("=2024-0{{ $json.count }}-01", "dateTime.after", "2024-03-01T00:00:00"),
    }),
    [B1, A2],
  ],
  [
    "Function Item",
    one("functionItem", 1, { functionCode: "if (item.count > 5) return { n: item.count }" }),
    [{ n: 9 }],
  ],
  [
    "Split Out with a dotted name",
    one("splitOut", 1, { fieldToSplitOut: "size.cm", include: "selectedOtherFields", fieldsToInclude: "sku" }),
    [
      { "size.cm": 10, sku: "b1" },
      { "size.cm": null, sku: "A2" },
      { "size.cm": 30, sku: "c3" },
    ],
  ],
  [
    "Item Lists aggregates",
    one("itemLists", 2.1, {
      operation: "aggregateItems",
      fieldsToAggregate: { fieldToAggregate: [{ fieldToAggregate: "tags" }, { fieldToAggregate: "size.cm" }] },
      options: { mergeLists: true },
    }),
    [{ tags: ["new", "red", "old"], cm: [10, 30] }],
  ],
  [
    "Sort ignores case",
    one("sort", 1, { sortFieldsUi: { sortField: [{ fieldName: "sku", order: "descending" }] } }),
    skus("c3", "b1", "A2"),
  ],
  ["Limit", one("limit", 1, { maxItems: 2, keep: "lastItems" }), [A2, C3]],
  [
    "Remove Duplicates",
    one("removeDuplicates", 2, {
      compare: "selectedFields",
      fieldsToCompare: "bin",
      options: { removeOtherFields: true },
    }),
    [{ bin: "East" }, { bin: "West" }],
  ],
  [
    "Summarize",
    one("summarize", 1.1, {
      fieldsToSummarize: {
        values: [
          { aggregation: "sum", field: "size.cm" },
          { aggregation: "concatenate", field: "sku", separateBy: ", " },
        ],
      },
      fieldsToSplitBy: "bin",
    }),
    [
      { sum_size_cm: 40, concatenated_sku: "b1, c3", bin: "East" },
      { sum_size_cm: 0, concatenated_sku: "A2", bin: "West" },
    ],
  ],
  [
    "a failing item is given with its error",
    one(
      "code",
      2,
      { mode: "runOnceForEachItem", jsCode: "return { tag: $json.tags[0].length }" },
      { onError: "continueRegularOutput" },
    ),
    [{ tag: 3 }, { error: expect.any(String) }, { tag: 3 }],
  ],
  ["a disabled node of any type", one("community.odd", 1, {}, { disabled: true }), STOCK],
  ["a wait for a time that an item gives", one("wait", 1.1, { amount: "={{ $json.count / 1000 }}" }), STOCK],
])("%s", async (_name, tested, items) => {
  const { run, itemsOf } = await runImported(server, workflow([START, rows("Stock", STOCK), tested]));
  expect(run.error).toBeNull();
  expect(itemsOf("It")).toEqual(items);
});

const LEFT = [{ id: 1, a: { x: 1 } }, { id: 2 }];
const RIGHT = [{ id: 3 }, { id: 1, a: { y: 2 } }, { id: "2" }];
const BOTH = { id: 1, a: { x: 1, y: 2 } };
const byId = { mode: "combine", fieldsToMatchString: "id" };

test.each([
  [3.2, { ...byId, joinMode: "keepEverything" }, [BOTH, LEFT[1], RIGHT[0], RIGHT[2]]],
  [3, { ...byId, outputDataFrom: "input1", options: { fuzzyCompare: true } }, LEFT],
  [
    3,
    { ...byId, joinMode: "keepNonMatches" },
    [
      { id: 2, _source: "input1" },
      { id: 3, _source: "input2" },
      { id: "2", _source: "input2" },
    ],
  ],
  [2.1, { mode: "combine", combinationMode: "mergeByPosition" }, [{ id: 3, a: { x: 1 } }, RIGHT[1]]],
  [3, { mode: "chooseBranch", useDataOfInput: 2 }, RIGHT],
  [1, { mode: "removeKeyMatches", propertyName1: "id", propertyName2: "a.y" }, [LEFT[0]]],
])("Merge %s with %j", async (version, parameters, items) => {
  const nodes = [START, rows("Left", LEFT), rows("Right", RIGHT), one("merge", version, parameters)];
  const { itemsOf } = await runImported(server, workflow(nodes, "Start>Left", "Start>Right", "Right>It:1", "Left>It"));
  expect(itemsOf("It")).toEqual(items);
});

test("a strict If fails on text for a number", async () => {
  const { run } = await runImported(
    server,
    workflow([START, rows("Stock", [{ n: "5" }]), check("It", "={{ $json.n }}", "number.gt", 1)]),
  );
  expect(run.error.message).toContain('needs the type number, and gets "5"');
});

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
