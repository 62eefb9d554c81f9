// The `n8n` style.
import { createHash, createHmac } from "node:crypto";
import { chain, check, constant, fails, fileOf, graph, has, js, named, step, webhook } from "../kit.mjs";

const all = (code, config) => js(code, { style: "n8n", ...config });
const each = (code, config) => all(code, { each: true, ...config });
const itemsOf = (...values) => values.map((json) => (item) => JSON.stringify(item.json) === JSON.stringify(json));
const ROWS = [
  { n: 1, who: "a" },
  { n: 2, who: "b" },
  { n: 3, who: "c" },
];
const rows = named("rows", constant("rows", ROWS), { name: "Get rows" });

const after = (name, steps, ...values) => ({
  name,
  flow: chain(rows, ...[steps].flat()),
  expect: { output: itemsOf(...values) },
});
const refused = (name, steps, message, more) => ({
  name,
  flow: chain(rows, ...[steps].flat()),
  expect: { status: "failed", error: { message: has(message), ...more } },
});
const WHO = each("return { who: $('Get rows').item.json.who }");
const whos = (text) => [...text].map((who) => ({ who }));

export default ({ open }) => [
  after(
    "all items, and an earlier step by key",
    all("return [{ sum: $input.all().reduce((s, i) => s + i.json.n, 0), first: $('rows').first().json.n }]"),
    { sum: 6, first: 1 },
  ),
  after("each item", each("return { n: $json.n * 2, i: $itemIndex }"), { n: 2, i: 0 }, { n: 4, i: 1 }, { n: 6, i: 2 }),
  after(
    "items changed in place, with undeclared variables",
    all(
      "for (item of items) { twice = item.json.n * 2; item.json = { twice } }\nawait sleep(1)\nreturn items.slice(2)",
    ),
    { twice: 6 },
  ),
  after(
    "an item is passed on or dropped",
    each("const { json } = $input.item\ndelete json.who\nreturn json.n === 2 ? null : item"),
    { n: 1 },
    { n: 3 },
  ),
  after(
    "a script declares items itself, and returns promises",
    all("const items = $items()\nreturn items.slice(0, 1).map(async ({ json }) => ({ json }))"),
    ROWS[0],
  ),
  after(
    "a step whose name is worked out",
    all("return { all: ['Get rows', 'rows'].map((name) => $(name).last().json.n), own: $('s').isExecuted }"),
    { all: [3, 3], own: false },
  ),
  after(
    "the run's own names",
    all(
      "return { json: { previous: $prevNode.name, mode: $execution.mode, flow: $workflow.name, run: $runIndex, first: $json.n } }",
    ),
    { previous: "Get rows", mode: "test", flow: "Case", run: 0, first: 1 },
  ),
  after(
    "libraries and Buffer",
    all(
      "const _ = require('lodash'), { v5 } = require('uuid')\nreturn { sum: _(items).sumBy('json.n'), id: typeof v5, hex: Buffer.from('Å').toString('hex'), url: Buffer.from('-_8', 'base64url').toString('base64url') }",
    ),
    { sum: 6, id: "function", hex: "c385", url: "-_8" },
  ),
  after(
    "crypto's hashes",
    all(`const { createHash, createHmac, randomBytes } = require("crypto")
const [md5, sha] = ["md5", "sha256"].map((name) => createHash(name).update("Å").update(Buffer.from("b")).digest("hex"))
return { md5, sha, signed: createHmac("sha1", "k").update("Åb").digest("base64"), size: randomBytes(4).toString("hex").length }`),
    {
      md5: createHash("md5").update("Åb").digest("hex"),
      sha: createHash("sha256").update("Åb").digest("hex"),
      signed: createHmac("sha1", "k").update("Åb").digest("base64"),
      size: 8,
    },
  ),
  after(
    "Luxon is in the step's zone, and Date in UTC",
    all("return { at: DateTime.fromMillis(0), hour: $today.hour, zone: $now.zoneName, utc: new Date(0).getHours() }", {
      timeZone: "Asia/Tokyo",
    }),
    { at: "1970-01-01T09:00:00.000+09:00", hour: 0, zone: "Asia/Tokyo", utc: 0 },
  ),
  after(
    "ancestry goes past a filter and a sort, and $node by position",
    [
      named("odd", all("return items.filter((i) => i.json.n % 2).reverse().map(({ json }) => ({ json }))")),
      each("return { paired: $('Get rows').item.json.who, placed: $node['Get rows'].json.who }"),
    ],
    { paired: "c", placed: "a" },
    { paired: "a", placed: "b" },
  ),
  after(
    "new items pair by position",
    [named("fresh", all("return items.map(() => ({ fresh: true }))")), WHO],
    ...whos("abc"),
  ),
  after(
    "a script sets pairedItem",
    [
      named("split", all("return [2, 2, 0, 1].map((item) => ({ json: {}, pairedItem: item }))")),
      all("return items.map((_, at) => ({ who: $('rows').itemMatching(at).json.who }))"),
    ],
    ...whos("ccab"),
  ),
  after(
    "ancestry goes past an ordinary step that reorders",
    [named("tag", each("return { m: $json.n }")), named("flip", js("result = last_output.toReversed()")), WHO],
    ...whos("cba"),
  ),
  {
    name: "ancestry goes into a loop, whose passes give one list",
    flow: chain(
      rows,
      step("over", "loop", { items: "{{last_output}}", body: { steps: [named("inner", WHO)], edges: [] } }),
      all("return items"),
    ),
    expect: { output: itemsOf(...whos("abc")) },
  },
  {
    name: "a branch that was not taken",
    flow: graph(
      [
        step("if", "condition", { expression: "true" }),
        constant("yes", 1),
        constant("no", 2),
        all("return { ran: [$('yes').isExecuted, $('no').isExecuted], got: $json }"),
      ],
      ...["start>if", "if.true>yes", "if.false>no", "yes>s", "no>s"],
    ),
    expect: { output: itemsOf({ ran: [true, false], got: { value: 1 } }) },
  },
  {
    name: "a file is an item's binary",
    flow: chain(
      each(
        "const text = (await this.helpers.getBinaryDataBuffer(0, 'scan')).toString()\nreturn { json: { text, kind: $binary.scan.fileExtension }, binary: { copy: await this.helpers.prepareBinaryData(Buffer.from(text), 'b.txt', 'text/plain') } }",
      ),
    ),
    ctx: { input: { scan: fileOf("a.csv", "hi") } },
    expect: {
      output: [
        {
          json: { text: "hi", kind: "csv" },
          binary: { copy: { data: "aGk=", mimeType: "text/plain", fileName: "b.txt", fileExtension: "txt" } },
          pairedItem: { item: 0 },
        },
      ],
    },
  },
  after(
    "httpRequest",
    all(
      `const { query, text } = await this.helpers.httpRequest({ method: "POST", url: "${open.url}/echo", qs: { q: "a&b" }, body: { n: 1 } })\nreturn { query, text }`,
      { networkAccess: "on" },
    ),
    { query: { q: "a&b" }, text: '{"n":1}' },
  ),
  {
    name: "static data lasts between runs, unless the script fails",
    async play({ publish }) {
      const code = `const all = $getWorkflowStaticData("global"), own = $getWorkflowStaticData("node")
all.count = (all.count ?? 0) + 1
;(own.seen ??= []).push($json.id)
if ($json.id === "bad") throw new Error("no")
return { count: all.count, seen: own.seen }`;
      const { post } = await publish(webhook(chain(all(code))));
      for (const id of ["a", "bad"]) await post(JSON.stringify({ id }));
      check((await post('{"id": "b"}')).json, itemsOf({ count: 2, seen: ["a", "b"] }));
    },
  },
  refused(
    "an error names its item and its line",
    each("\nif ($json.n === 2) $json.absent()\nreturn {}"),
    "$json.absent is not a function (item 1,",
    { line: 2 },
  ),
  refused("items that cannot be traced", [named("two", all("return [{}, {}]")), WHO], "cannot be traced"),
  refused("a step that is not there", all("\nreturn $('Rows').all()"), 'no step named "Rows"', { line: 2 }),
  refused("a list for one item", each("return [$json]"), "returns a list"),
  refused("no return", all("items.length"), "returns nothing"),
  refused("text for an item", all("return [{}, 'a']"), "Item 1 of the returned list is a string"),
  refused("a field beside json", all("return { json: {}, total: 1 }"), '"total" beside json'),
  refused("a name that is not supported", all("return { at: $execution.resumeUrl }"), "has no $execution.resumeUrl"),
  fails("a module that Runnel lacks", all("require('moment')"), { reason: "library" }),
];
