import typescript from "typescript";
import { expect, test } from "vitest";
import { createPreparer } from ".";

const prepare = createPreparer(async () => typescript);
const source = (code, more) => ({ language: "javascript", code, value: { returns: true }, ...more });
async function reads(code, more) {
  const { reads } = (await prepare(source(code, more))).script;
  return reads === "all" ? reads : reads.map((path) => path.join(".")).sort();
}

test.each([
  ["return input.order.id + state['a b'][0]?.[`c`]", ["input.order.id", "state.a b.0.c"]],
  ["return input.lines.map((l) => l.price)", ["input.lines"]],
  ["(input?.a.f)(); state.tag`x`", ["input.a", "state"]],
  ["return [input.a[key].b, state.xs.length]", ["input.a", "key", "state.xs"]],
  ["const { a } = input.x; return { state, ...vars.v }", ["input.x", "state", "vars.v"]],
  [
    "a.b.c = 1; d.e++; delete f.g; [h.i, ...j.k] = []; ({ x: l.m = 1, y: n.o } = {}); for (p.q of []);",
    ["a.b", "d", "f", "h", "j", "l", "n", "p"],
  ],
  ["const state = 1; function f(input) { return input.a + state }", []],
  ["{ const input = 1 } return input.a", ["input.a"]],
  ["import _ from 'lodash'; return _.get(input, 'a')", ["input"]],
  ["class A { constructor() { this.n = input.n } }", ["input.n"]],
])("%s reads %j", async (code, paths) => {
  expect(await reads(code)).toEqual(paths);
});

test.each([
  "eval('input')",
  "Function('return input')()",
  "globalThis.input",
  "this.input",
  "(function () { return this })().input",
  "log['constructor']('return input')()",
  "Object.defineProperty(Object.prototype, 'all', { get: f }); input.all",
])("%s may read anything", async (code) => {
  expect(await reads(code)).toBe("all");
});

test("an entry function that takes an argument reads all of context", async () => {
  const main = { value: { entry: "main" } };
  expect(await reads("function main() { return context.stepId }", main)).toEqual(["context.stepId"]);
  for (const code of [
    "function main(c) {}",
    "const main = (c) => c",
    "export default (c) => c",
    "function main() { arguments }",
  ])
    expect(await reads(code, main)).toContain("context");
});

test("types and expressions are read through", async () => {
  expect(await reads("return (input as any).a!.b", { language: "typescript" })).toEqual(["input.a.b"]);
  expect(await reads("(input.a > 1)", { value: { expression: true } })).toEqual(["input.a"]);
});

test("the same content is prepared once, and another rule is other content", async () => {
  const first = await prepare(source("1"));
  expect(await prepare(source("1"))).toBe(first);
  expect(await prepare(source("1", { trace: "moments" }))).not.toBe(first);
});

test.each(["javascript", "typescript"])("%s nested without end is a syntax failure", async (language) => {
  expect((await prepare(source("(".repeat(100_000), { language }))).error.reason).toBe("syntax");
});
