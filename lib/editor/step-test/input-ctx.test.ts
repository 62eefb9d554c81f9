import { expect, test } from "vitest";
import { interpretCtx } from "./input-ctx";

test.each([[{ id: 1 }], [[1]], [null], [{ state: "CA" }], [{ event: { type: "paid" } }]])(
  "the payload %j becomes the input",
  (payload) => expect(interpretCtx(payload)).toEqual({ input: payload }),
);

test.each([[{}], [{ input: null }], [{ event: { body: 1 }, state: { a: 1 } }]])("%j is an Input ctx", (ctx) =>
  expect(interpretCtx(ctx)).toBe(ctx),
);

test.each([
  [{ input: 1, state: 5 }, "Expected an object at state"],
  [{ last_output: 1, state: 5 }, "Expected an object at state"],
  [{ input: 1, lastOutput: 2 }, 'no field "lastOutput". The nearest is "last_output"'],
  [{ lastOutput: 2 }, 'no field "lastOutput"'],
  [{ input: 1, model: "m" }, 'no field "model"'],
])("%j is refused by the name of its wrong field", (ctx, words) => {
  expect(() => interpretCtx(ctx)).toThrow(words);
});
