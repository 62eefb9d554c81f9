import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { declareEnvironment } from "../declarations";
import { applyEdits } from "../suggestion";
import { accept, atCursor, dataLabels, names, namesOf } from "../testing/order";
import { replies } from "../testing/replies";
import { createScriptService } from "./service";

const read = (path) => JSON.parse(readFileSync(`public/${path}`, "utf8"));
const service = createScriptService(read("monaco/standard-types.json"), async (name) =>
  read(`sandbox/types/${name}.json`),
);

function script(code, { language = "javascript", network = false, ...environment } = {}) {
  return {
    code,
    language,
    network,
    declarations: declareEnvironment({ names, valueVariable: "result", ...environment }, code),
  };
}
function rowsAt(text, options?) {
  const [code, offset] = atCursor(text);
  return service.complete(script(code, options), offset);
}
const labelsAt = async (text, options?) => (await rowsAt(text, options)).map(({ label }) => label);

test.each(["javascript", "typescript"])("%s completes through an array, with types and samples", async (language) => {
  const rows = await rowsAt("result = input.lines.map(l => l.|)", { language });
  expect(dataLabels(rows).sort()).toEqual(["note", "price", "qty", "sku"]);
  expect(rows.find(({ label }) => label === "price")).toMatchObject({ type: "number", sample: "2.5" });
});

test("a key that is not an identifier gets brackets", async () => {
  const text = "input.customer.fir|";
  expect(accept(text, await rowsAt(text), "first name")).toBe('input.customer["first name"]');
});

test("offers the runtime's globals and no others", async () => {
  const labels = await labelsAt("|");
  expect(labels).toEqual(
    expect.arrayContaining(["input", "result", "helpers", "URL", "crypto", "sleep", "Intl", "console"]),
  );
  expect(
    labels.filter((label) => ["document", "window", "process", "require", "fetch", "self"].includes(label)),
  ).toEqual([]);
  expect(await labelsAt("|", { network: true })).toContain("fetch");
  expect(await labelsAt("crypto.subtle.|")).not.toContain("encrypt");
  expect(await labelsAt("|", { tools: ["send-mail"], collections: ["*"] })).toEqual(
    expect.arrayContaining(["send_mail", "collections"]),
  );
});

test("knows Node.js's modules, Buffer and FormData, and lets a variable take the name File", async () => {
  expect(await labelsAt('import crypto from "node:crypto"\ncrypto.createHash("md5").|')).toContain("digest");
  expect(await labelsAt('Buffer.from("a").|')).toContain("readUInt16BE");
  expect(await labelsAt("new FormData().|")).toContain("append");
  expect(await labelsAt("File.|", { names: namesOf({ File: "a.txt" }) })).toContain("trim");
});

test("loads a library's types when it is imported", async () => {
  expect(await labelsAt('import _ from "|"')).toContain("lodash");
  expect(await labelsAt('import _ from "lodash"\n_.|')).toContain("groupBy");
  expect(dataLabels(await rowsAt('import groupBy from "lodash/groupBy"\ngroupBy(input.lines, (l) => l.|)'))).toContain(
    "sku",
  );
});

test.each(["javascript", "typescript"])("valid %s has no problems", async (language) => {
  const code = `import { z } from "zod"
    const state = { n: input.missing?.deep ?? input.lines[0].qty }
    await sleep(1)
    if (typeof process !== "undefined") return z.string().parse(new URL("http://a.b").host)
    for (const [key, value] of new URLSearchParams("a=1")) console.log(key, value)
    result = { state, groups: Object.groupBy(input.lines, (line) => line.sku) }`;
  expect(await service.problems(script(code, { language }))).toEqual([]);
});

test("a syntax error is an error, and a type error only a warning", async () => {
  expect(await service.problems(script("result = (1"))).toMatchObject([{ severity: "error" }]);
  expect(await service.problems(script("const n: string = 1", { language: "typescript" }))).toMatchObject([
    { severity: "warning" },
  ]);
});

test("data cannot break out of the declarations", async () => {
  const odd = namesOf({ input: { '*/ "}\n': "\u2028 declare const leaked: 1 */\n", after: 1 } });
  expect(dataLabels(await rowsAt("input.|", { names: odd }))).toContain("after");
  expect(await labelsAt("|", { names: odd })).not.toContain("leaked");
});

test("the path being typed completes however much data there is", async () => {
  const wide = (inner) => Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`k${at}_`, inner]));
  const huge = namesOf({ steps: wide(wide({ deep: { leaf: 1 } })) });
  expect(dataLabels(await rowsAt("steps.k299_.k298_.deep.|", { names: huge }))).toEqual(["leaf"]);
  expect(declareEnvironment({ names: huge }, "steps").length).toBeLessThan(2_000_000);
});

test("hovers show a sample, and formatting tidies the code", async () => {
  expect(await service.hover(script("input.customer.email"), 17)).toMatchObject({
    signature: "email: string",
    sample: '"ann@example.org"',
  });
  const code = "if(a){\nb=1}";
  expect(applyEdits(code, await service.format(script(code)))).toBe("if (a) {\n  b = 1\n}");
});

const project = {
  tools: [{ name: "send-mail", description: "Sends */ one mail", fields: ["to", "reply to"] }],
  collections: [
    { name: "orders", fields: [{ name: "total", type: "number" }], unique: ["number"] },
    { name: "pens", fields: [{ name: "colour", type: "string" }], unique: [] },
  ],
};

test.each(["javascript", "typescript"])("%s completes collections and tools from the project", async (language) => {
  const options = { language, project, collections: ["*"], tools: ["send-mail"] };
  const labels = (text, more?) => labelsAt(text, { ...options, ...more });
  expect(await labels('collections.list("|")')).toEqual(["orders", "pens"]);
  expect(await labels('collections.list("|")', { collections: ["pens"] })).toEqual(["pens"]);
  const read = await labels('(await collections.list("orders")).map((order) => order.|)');
  expect(read).toEqual(expect.arrayContaining(["total", "number", "id", "createdAt"]));
  expect(read).not.toContain("colour");
  expect(await labels('(await collections.get("orders", "1")).total.|')).toContain("toFixed");
  expect(await labels('collections.create("pens", { | })')).toEqual(["colour"]);
  expect(await labels('collections.list("orders", { total: { | } })')).toContain("$gte");
  expect(await labels("send_mail({ | })")).toContain("to");
});

test.each([
  ["import { | } from 'runnel'", "fetch"],
  ["import { tools } from 'runnel'\ntools.|", "find_order"],
  ["import runnel from 'runnel'\nconst [row] = await runnel.collections.list('stock')\nrow.|", "sku"],
  ["import { fetch } from 'runnel'\nconst reply = await fetch('a')\nreply.|", "json"],
])("the runnel module: %j offers %s", async (text, label) => {
  const step = {
    tools: ["find-order"],
    collections: ["*"],
    project: { collections: [{ name: "stock", unique: [], fields: [{ name: "sku", type: "string" }] }] },
  };
  expect(await labelsAt(text, { ...step, native: true })).toContain(label);
});

test.each([
  ['const reply = await fetch("https://shop.example/me"); const data = await reply.json(); data.|', ["name"]],
  ['import { fetch } from "runnel"; (await (await fetch("https://shop.example/orders")).json()).rows[0].|', ["id"]],
  ["fetch(`${input.base}/me`).then((reply) => reply.json()).then((data) => data.|)", ["name", "rows"]],
  ['import { connection } from "runnel"; (await connection("db").query(`SELECT * FROM orders`))[0].|', ["total"]],
  ['import { connection } from "runnel"; (await connection("db").query(input.sql + ";"))[0].|', ["email", "total"]],
  ['import { connection } from "runnel"; (await (await connection("shop").fetch("me")).json()).|', ["name", "rows"]],
])("%s completes the recorded reply", async (text, labels) => {
  expect(dataLabels(await rowsAt(text, { replies, network: true, features: { fetch: true } })).sort()).toEqual(labels);
});

test.each([
  ["$input.first().json.|", "sku"],
  ["$('Get rows').all().map((item) => item.json.|)", "sku"],
  ["$('|')", "Get rows"],
  ["$now.plus({ days: 1 }).|", "toFormat"],
  ["require('lodash').|", "groupBy"],
])("the n8n style completes %s", async (text, label) => {
  const items = [{ json: { sku: "A1" } }];
  const environment = { hasItems: true, names: namesOf({ $input: items, $: { "Get rows": items } }) };
  expect(await labelsAt(text, environment)).toContain(label);
});
