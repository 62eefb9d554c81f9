import { expect, test } from "vitest";
import { sampleText, shortText, typeText } from "./describe";
import { fieldsOf, itemsOf, mergeShapes, shapeAt, shapeOf } from "./shape";

test("a list's items have the fields of all of them", () => {
  const item = itemsOf(shapeOf([{ a: null }, { a: "x", b: 1 }]));
  expect([...fieldsOf(item).keys()]).toEqual(["a", "b"]);
  expect(typeText(shapeAt(item, ["a"]))).toBe("null | string");
  expect(sampleText(shapeAt(item, ["a"]), 20)).toBe('"x"');
});

test("a long list is sampled from end to end, and few of its items are touched", () => {
  const rows = Array.from({ length: 100_000 }, (_, id) => (id === 99_999 ? { id, late: true } : { id }));
  let reads = 0;
  const counted = new Proxy(rows, { get: (target, key) => (reads++, target[key]) });
  expect([...fieldsOf(itemsOf(shapeOf(counted))).keys()]).toEqual(["id", "late"]);
  expect(shortText(counted, 22)).toBe('[{"id": 0}, {"id": 1}…');
  expect(reads).toBeLessThan(2000);
});

test("the first shape merged gives the sample, and inherited names are not fields", () => {
  const shape = mergeShapes([shapeOf({ a: 1 }), shapeOf({ a: 2n ** 64n })]);
  expect(shapeAt(shape, ["a"]).samples).toEqual([1, 2n ** 64n]);
  expect(shapeAt(shape, ["constructor"]).samples).toEqual([]);
});

test("Python has its own words", () => {
  expect(typeText(shapeOf(1, 2.5, null), "python")).toBe("float | None");
  expect(shortText({ a: [true, null, "null"] }, 50, "python")).toBe('{"a": [True, None, "null"]}');
});
