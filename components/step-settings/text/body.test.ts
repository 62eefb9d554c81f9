import { expect, test } from "vitest";
import {
  bodyAsFields,
  bodyAsJson,
  bodyAsText,
  bodyAsValue,
  bodyFault,
  bodyFromFields,
  bodyFromJson,
  labelNote,
} from "./body";

test("a body keeps its types and templates through a change of view", () => {
  const body = { id: "{{input.id}}", say: 'A "{{input.nick ?? "friend"}}"', tags: [1, "{{state.tags}}"], none: {} };
  const text = bodyAsText(body);
  expect(text).toContain('"id": {{input.id}},');
  expect(text).toContain(String.raw`"say": "A \"{{input.nick ?? "friend"}}\""`);
  expect(bodyFault(text)).toBeUndefined();
  expect(bodyAsValue(text)).toEqual(body);
});

test.each(["{{last_output}}", "name={{input.name}}", '{"a": ', "12"])("%s stays text", (text) =>
  expect(bodyAsValue(text)).toBe(text),
);

test("a number keeps its spelling in every view, and a body without such a number is a value again", () => {
  const body = '{\n  "id": {{input.id}},\n  "price": 10.50,\n  "rates": [2.0]\n}';
  const rows = bodyAsFields(body);
  expect(rows.map(({ text }) => text)).toEqual(["{{input.id}}", "10.50", "[2.0]", ""]);
  expect([bodyFromFields(rows), bodyFromJson(bodyAsJson(body)), bodyAsValue(body)]).toEqual([body, body, body]);
  expect(bodyFromFields([rows[0], { ...rows[1], text: "10.5" }])).toEqual({ id: "{{input.id}}", price: 10.5 });
});

test("a fault in JSON written as text is found at its true place", () => {
  expect(bodyFault('{"a": {{input.a}} "b": 1}')).toContain("Comma expected at line 1, column 19");
  expect(bodyFault("{{last_output}}")).toBeUndefined();
});

test("a body that its Content-Type takes out of JSON says so", () => {
  const note = (body, type, bodyType = "json") => labelNote(body, { bodyType, headers: { "Content-Type": type } });
  expect(note("<a>{{input}}</a>", "application/xml; charset=utf-8")).toMatch(/^Sent as application\/xml.*escaped/);
  expect(note("a,{{input}}", "text/csv")).toBe("Sent as text/csv, as its Content-Type says.");
  expect(note('{"a": 1}', "text/plain")).toBeUndefined();
  expect(note("{{input}}", "application/json")).toBeUndefined();
  expect(note("{{input}}", "text/html", "base64")).toBeUndefined();
});
