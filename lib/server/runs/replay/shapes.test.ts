import { expect, test } from "vitest";
import { hasShape, reshape, shapeOf } from "./shapes";

const ID = ["0b9e4c1a-1111-4222-8333-444455556666", "7c9e4c1a-1111-4aaa-9bbb-ccccddddeeee"];

test.each([
  ["/orders?since=1767000000000", "/orders?since=1767000000412", "/orders?since={milliseconds}"],
  ["at 2026-01-01T10:00:01.120Z: 5", "at 2026-01-01T10:00:01.377Z: 5", "at {time}: 5"],
  ["?t=2026-01-01T10%3A00%3A01Z&n=5", "?t=2026-01-01T10%3A00%3A02Z&n=5", "?t={time}&n=5"],
  ["Thu, 01 Jan 2026 10:00:01 GMT", "Thu, 01 Jan 2026 10:00:02 GMT", "{time} GMT"],
  [`order-${ID[0]}`, `order-${ID[1]}`, "order-{uuid}"],
  ["order1767000000000", "order1767000000001", "order{milliseconds}"],
  ['{"a":0.25,"b":1}', '{"a":0.5,"b":1}', '{{"a":{number},"b":1}'],
  ["key=ab-cd_e&n=1", "key=xy-z9&n=1", "key={token}&n=1"],
])("%s varies only in part", (one, other, shape) => {
  expect(shapeOf(one, other)).toBe(shape);
  expect([hasShape(one, shape), hasShape(other, shape)]).toEqual([true, true]);
  for (const edited of [`${one}&limit=5`, `x ${one}`, ""]) expect(hasShape(edited, shape), edited).toBe(false);
});

test("a hole takes only its own kind", () => {
  const texts = ["t=1767000099999", "t=1767000099", "t=0", "t=", "t=undefined"];
  expect(texts.filter((text) => hasShape(text, "t={milliseconds}"))).toEqual(["t=1767000099999"]);
});

test("an accepted text keeps the holes of its times", () => {
  expect(reshape("/refunds?n=5&t=1767000099", "/orders?t={seconds}")).toBe("/refunds?n=5&t={seconds}");
  expect(reshape("/refunds", "/orders?t={seconds}")).toBeUndefined();
});
