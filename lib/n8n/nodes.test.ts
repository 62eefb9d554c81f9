import { expect, test } from "vitest";
import { sharedServer } from "@/lib/server/testing/use-server";
import { assign, check, conditions, node, rows, runImported, START, workflow } from "./testing/workflows";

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
