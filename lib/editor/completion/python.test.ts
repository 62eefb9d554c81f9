import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { completePython, hoverPython } from "./python";
import { accept, atCursor, dataLabels, names } from "./testing/order";
import { replies } from "./testing/replies";

const library = JSON.parse(readFileSync("public/sandbox/python/stdlib.json", "utf8"));
const environment = { names, valueVariable: "result" };
const rowsAt = (text) => completePython(...atCursor(text), environment, library);
const labelsAt = (text) => rowsAt(text).map(({ label }) => label);
const LINE = ["sku", "price", "qty", "note"];

test.each([
  ["event.body.customer.|", "email", 'event["body"]["customer"]["email"]'],
  ["x = event.body.customer.em| + 1", "email", 'x = event["body"]["customer"]["email"] + 1'],
  ['event["body"]["customer"]["|', "email", 'event["body"]["customer"]["email"]'],
  ['f(input["customer"]["|"])', "first name", 'f(input["customer"]["first name"])'],
  ["input['cus|']", "customer", "input['customer']"],
  ["input[|]", "lines", 'input["lines"]'],
  ['input.get("|")', "lines", 'input.get("lines")'],
  ["input.lines[0].|", "sku", 'input["lines"][0]["sku"]'],
  ["input.customer.email.|", "upper", 'input["customer"]["email"].upper'],
])("%s and %s give %s", (text, label, expected) => {
  expect(accept(text, rowsAt(text), label)).toBe(expected);
});

test.each([
  'for line in input["lines"]:\n    line.|',
  'for n, line in enumerate(input["lines"]):\n    print(line["|"])',
  'result = [line.| for line in input["lines"]]',
  'result = sum(line["|"] for line in input.get("lines") or [])',
  'result = {1: x for x in last_output if x["|"]}',
  'rows = sorted(input["lines"][1:], key=lambda row: row.|)',
  'big = [l for l in last_output if l["qty"]]\nfirst = big[0]\nfirst.|',
  'for a, b in zip(last_output, input["lines"]):\n    b.|',
  'def f():\n    for l in last_output:\n        return f"{l.|}"',
])("follows a list into %j", (text) => {
  expect(dataLabels(rowsAt(text))).toEqual(LINE);
});

test("a script's own name hides the one provided, and a comprehension's variable stays inside it", () => {
  expect(dataLabels(rowsAt("def f(input):\n    input.|"))).toEqual([]);
  expect(dataLabels(rowsAt('input = input["customer"]\ninput.|'))).toEqual(["email", "first name"]);
  expect(labelsAt("[line for line in last_output]\n|")).not.toContain("line");
  expect(dataLabels(rowsAt("[a.| for a in b for b in a]"))).toEqual([]);
});

test("offers each name in scope once, and nothing in comments or plain strings", () => {
  const labels = labelsAt("total = 1\ntotal = 2\n|");
  expect(labels).toEqual(expect.arrayContaining(["input", "state", "result", "total", "len", "for"]));
  expect(new Set(labels).size).toBe(labels.length);
  expect(rowsAt("input|").find(({ label }) => label === "input").type).toBe("dict");
  expect([labelsAt("# input.|"), labelsAt('x = "input.|"')]).toEqual([[], []]);
});

test.each([
  ["import stat|", "statistics"],
  ["import os.|", "path"],
  ["from urllib.parse import quote, |", "urlencode"],
  ["import json\njson.|", "dumps"],
  ["import datetime as dt\ndt.datetime.|", "fromisoformat"],
  ["from os import path\npath.|", "join"],
])("knows the standard library: %j", (text, label) => {
  expect(labelsAt(text)).toContain(label);
});

test("hovers give a type and a sample, or a signature", () => {
  const hover = (text) => hoverPython(...atCursor(text), environment, library);
  expect(hover('input["customer"]["em|ail"]')).toMatchObject({ signature: "email: str", sample: '"ann@example.org"' });
  expect(hover("for li|ne in last_output: pass").signature).toBe("line: dict");
  expect(hover("import json\njson.du|mps(1)").signature).toMatch(/^dumps\(obj/);
  expect(hover("unkn|own")).toBeUndefined();
});

test.each([
  ["import run|", "runnel"],
  ["from runnel import |", "fetch"],
  ["from runnel import tools\ntools.|", "find_order"],
  ["import runnel\nrunnel.collections.|", "upsert"],
  ["from runnel import collections\ncollections.list('|')", "stock"],
  ["from runnel import collections\nfor row in collections.list('stock'):\n    row['|']", "sku"],
  ["from runnel import fetch as get\nreply = get('a')\nreply.|", "status"],
  ["from runnel import fetch\nfetch('a').|", "json"],
])("the runnel module: %j offers %s", (text, label) => {
  const step = {
    tools: ["find-order"],
    collections: ["*"],
    project: { collections: [{ name: "stock", unique: [], fields: [{ name: "sku", type: "string" }] }] },
  };
  expect(completePython(...atCursor(text), { ...environment, ...step }, library).map((row) => row.label)).toContain(
    label,
  );
});

test.each([
  ['reply = fetch("https://shop.example/me")\nreply.json()["|', ["name"]],
  ['data = fetch("https://shop.example/orders").json()\nfor row in data["rows"]:\n  row.|', ["id"]],
  ["fetch(url).json().|", ["rows", "name"]],
  ['for row in connection("db").query("SELECT * FROM orders"):\n  row["|', ["total"]],
  ['db = connection("db")\nrows = db.query(sql)\nrows[0].|', ["total", "email"]],
])("%s completes the recorded reply", (text, labels) => {
  const rows = completePython(
    ...atCursor(`from runnel import connection, fetch\n${text}`),
    { names, replies },
    library,
  );
  expect(dataLabels(rows)).toEqual(labels);
});
