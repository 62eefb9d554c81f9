import { expect, test } from "vitest";
import { interpretCtx } from "./input-ctx";

test.each([[{ id: 1 }], [[1]], [null], [{ state: "CA" }], [{ event: { type: "paid" } }], [{ input: 1, model: "m" }]])(
  "the payload %j becomes the input",
  (payload) => expect(interpretCtx(payload)).toEqual({ input: payload }),
);

test.each([[{}], [{ input: null }], [{ event: { body: 1 }, state: { a: 1 } }]])("%j is an Input ctx", (ctx) =>
  expect(interpretCtx(ctx)).toBe(ctx),
);

test("an Input ctx with a wrong field is refused by name", () => {
  expect(() => interpretCtx({ input: 1, state: 5 })).toThrow("Expected an object at state");
});
