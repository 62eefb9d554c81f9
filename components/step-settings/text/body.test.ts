import { expect, test } from "vitest";
import { bodyAsText, bodyAsValue, bodyFault } from "./body";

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

test("a fault in JSON written as text is found at its true place", () => {
  expect(bodyFault('{"a": {{input.a}} "b": 1}')).toContain("Comma expected at line 1, column 19");
  expect(bodyFault("{{last_output}}")).toBeUndefined();
});
