import { expect, test } from "vitest";
import { read } from "./testing/bundled";

const PAGE = `<!doctype html><title>Shop</title><h1>Hats<script>x()</script></h1><a href="/a">A<br>one</a><a href="/b">B</a>
  <table><tr><th colspan="2">Stock<tr><th>Kind<th>Left<tr><td rowspan="2">Cap<td>01<tr><td>2</table>`;
const STOCK = [
  { Kind: "Cap", Left: "01" },
  { Kind: "Cap", Left: "2" },
];

test.each([
  ['\uFEFF[{"id": 9007199254740993}]', {}, [{ id: 9007199254740993n }]],
  ['{"a":1}\r\n\r\n{"a":2}\r\n', { filename: "a.jsonl" }, [{ a: 1 }, { a: 2 }]],
  ['<a id="01"><b>007</b><b>&#233;&amp;</b></a>', {}, { a: { "@id": "01", b: ["007", "é&"] } }],
  [Buffer.from('<?xml version="1.0" encoding="ISO-8859-2"?><a>\xb3</a>', "latin1"), {}, { a: "ł" }],
  [PAGE, {}, STOCK],
  [PAGE, { select: "table" }, STOCK],
  [PAGE, { select: "a" }, ["A one", "B"]],
  [PAGE, { select: { name: "h1", "links[]": "a@href", none: "i" } }, { name: "Hats", links: ["/a", "/b"], none: null }],
  ["<html><title>T</title><p>a<p>b", {}, { title: "T", text: "a b" }],
])("reads %j", async (file, settings, value) => {
  expect(await read(file, settings)).toEqual(value);
});

test.each([
  ['{\n"a": 1,\n}', {}, /not valid JSON.* line 3/],
  ["<a>\n<b></a>", {}, /not valid XML, at line 2/],
  [PAGE + PAGE, {}, /2 tables. Set Select/],
  [PAGE, { select: "a[" }, /not a CSS selector/],
])("refuses %j", async (file, settings, message) => {
  expect(await read(file, settings)).toMatch(message);
});
