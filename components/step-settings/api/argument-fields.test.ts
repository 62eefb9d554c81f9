import { expect, test } from "vitest";
import { notationOf } from "./argument-fields";

const listOf = (type) => ({ type: "array", items: { type } });

test.each([
  [{ type: "string" }, "1712345678.000100", "1712345678.000100"],
  [{ type: "integer" }, "12345678901234567890", 12345678901234567890n],
  [{ type: "integer" }, "{{input.id}}", "{{input.id}}"],
  [listOf("string"), "007, b c", ["007", "b c"]],
  [listOf("integer"), "1, {{Math.max(1, 2)}}", [1, "{{Math.max(1, 2)}}"]],
  [listOf("string"), "{{input.tags}}", "{{input.tags}}"],
  [listOf("string"), '["{{input.tag}}"]', ["{{input.tag}}"]],
  [listOf("string"), '["a, b"]', ["a, b"]],
])("for %j, %s means what it is written back from", (schema, text, value) => {
  const { read, write } = notationOf(schema);
  expect([read(text), write(value)]).toEqual([value, text]);
});

test("what is no number is refused", () =>
  expect(() => notationOf({ type: "number" }).read("1,5")).toThrow("a number"));
