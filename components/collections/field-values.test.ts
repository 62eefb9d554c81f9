import { expect, test } from "vitest";
import { filterOf, readCondition, withCondition } from "./field-values";

test.each([
  ["string", "$eq", " 01234 ", "01234"],
  ["string", "$in", "a, 2,", ["a", "2"]],
  ["number", "$gt", "9007199254740993", 9007199254740993n],
  ["number", "$eq", "", [null]],
  ["string", "$ne", " ", [null, ""]],
  ["boolean", "$eq", "TRUE", true],
  [undefined, "$eq", "12", 12],
  [undefined, "$eq", '"12"', "12"],
])("a %s field with %s reads %j", (type, operator, text, value) => {
  expect(readCondition("f", type, operator, text).value).toEqual(value);
});

test("text that is not of the field's type is refused", () => {
  expect(() => readCondition("f", "number", "$gt", "1,5")).toThrow("Write a number");
  expect(() => readCondition("f", "boolean", "$eq", "yes")).toThrow("true or false");
});

test("conditions on one field make a range, and a repeated one replaces the first", () => {
  const conditions = [
    { field: "total", operator: "$gte", value: 1 },
    { field: "total", operator: "$lt", value: 9 },
    { field: "total", operator: "$gte", value: 2 },
    { field: "state", operator: "$in", value: ["new", "paid"] },
    { field: "state", operator: "$eq", value: "paid" },
  ].reduce(withCondition, []);
  expect(conditions).toHaveLength(3);
  expect(filterOf(conditions)).toEqual({ total: { $gte: 2, $lt: 9 }, state: { $in: ["paid"] } });
});
