import { describe, expect, test } from "vitest";
import { chain, constant, js, setState, step } from "@/e2e/acceptance/kit.mjs";
import { loadFlow } from "./load-flow";
import { scopeSeenBy } from "./seen";
import { flowRunner } from "./testing/run";
import { validateFlow } from "./validate";

const run = flowRunner();
const fill = (values, input = {}) => run(chain(setState("k", values)), { ctx: { input } });

test("each name of a path is a name of an expression", async () => {
  const values = {
    roots: "{{[input.n, last_output.net, steps.total.net, $steps.total.output.net, $trigger.body.n, vars.v, state.s]}}",
    bare: "{{total.net + n + s}}",
    hidden: "{{Math.max(1, n)}}",
    helper: "{{helpers.slugify('A b')}}",
    awaited: "{{(await Promise.resolve(n)) + 1}}",
    open: "{{[n.constructor.name, typeof nothing, typeof item]}}",
    big: "{{input.big + 1n}}",
  };
  const flow = {
    ...chain(constant("total", { net: 10 }), setState("k", values)),
    variables: [{ name: "v", type: "number", value: 3 }],
  };
  const ctx = { input: { n: 2, Math: { max: 0 }, big: 2n ** 64n }, state: { s: 4 } };
  expect((await run(flow, { ctx })).steps.k.wrote).toEqual({
    roots: [2, 10, 10, 10, 2, 3, 4],
    bare: 16,
    hidden: 2,
    helper: "a-b",
    awaited: 3,
    open: ["Number", "undefined", "undefined"],
    big: 2n ** 64n + 1n,
  });
});

test("one expression cannot change what another sees or gave", async () => {
  const values = ["{{input.xs.filter(Boolean)}}", "{{(input.xs)}}", "{{xs.sort()}}", "{{input.xs.pop()}}", "{{(xs)}}"];
  const { state } = await fill({ values }, { xs: [3, 1, 2] });
  expect(state.values).toEqual([[3, 1, 2], [3, 1, 2], [1, 2, 3], 2, [3, 1, 2]]);
});

test("a step has one $now, and each id is another", async () => {
  const { state } = await fill({
    times: ["{{$now}}", "{{ $now.toISO() }}"],
    ids: Array(3).fill("{{crypto.randomUUID()}}"),
  });
  expect(state.times).toEqual([expect.stringMatching(/^\d{4}-.*\+00:00$/), state.times[0]]);
  expect(new Set(state.ids).size).toBe(3);
});

test.each([
  ["{{input.no.trim()}}", "template", "TypeError"],
  ["{{input.text.trimm()}}", "template", "input.text.trimm is not a function"],
  ["{{[].at(0)}}", "template", "undefined"],
  ["{{input.no * 2}}", "template", "NaN"],
  ["{{(x) => x}}", "template", "function"],
  ["{{new Date(input.text)}}", "template", "invalid date"],
  ["{{DateTime.fromISO(input.text).toFormat('yyyy')}}", "template", "Invalid DateTime"],
  ["{{input.x-request-id.trim()}}", "template", '["x-request-id"]'],
  ["{{$('Rows').item.json.n}}", "template", "write steps.KEY"],
  ["{{secrets.KEY + ''}}", "template", "cannot read secrets"],
  ["{{fetch('http://127.0.0.1/')}}", "template", "fetch"],
  ["{{collections.list('rows')}}", "template", "cannot call out"],
  ["{{input.text +}}", "syntax", "SyntaxError"],
  ["{{(() => { for (;;); })()}}", "timeout", "longer than its limit"],
])("%s fails its step by name", async (template, reason, words) => {
  const { error } = await fill({ a: "{{1 +\n 1}}", b: { c: `x ${template}` }, d: "{{2 + 2}}" }, { text: "t" });
  expect(error).toMatchObject({ step: "k", reason, message: expect.stringContaining(words) });
  expect(error.message).toContain(`In values.b.c, ${template}`);
  expect(error.line).toBeUndefined();
});

test("an expression that throws after one that may run long is the one that is named", async () => {
  const { error } = await fill({ a: "{{'a b'.split(' ')}}", b: "{{input.no.trim()}}", c: "{{2 + 2}}" });
  expect(error.message).toMatch(/^In values\.b, /);
});

test("a fallback has its own expressions, and a disabled step evaluates none", async () => {
  const onError = { action: "fallbacks", fallbacks: [{ config: { values: { v: "{{1 + 1}}" } } }] };
  const broken = setState("k", { v: "{{input.a.b.c()}}" });
  expect((await run(chain({ ...broken, onError }))).state).toEqual({ v: 2 });
  expect((await run(chain({ ...broken, disabled: true }))).status).toBe("succeeded");
});

test("a caller cannot plant code under a bare name", async () => {
  const { error } = await run(chain(js("", { codeFrom: "{{planted.trim()}}" })), { ctx: { input: { planted: "1" } } });
  expect(error.message).toMatch(/In codeFrom.*planted.* is not defined/);
});

describe("a loop over an expression", () => {
  const looping = (items) =>
    chain(step("each", "loop", { items, body: { steps: [setState("k", { v: "{{item * 10 + index}}" })], edges: [] } }));
  const flow = looping("{{input.filter((n) => n > 1)}}");
  const ctx = { input: [1, 2, 3] };

  test("has its passes rebuilt from its record", async () => {
    const { steps } = await run(flow, { ctx });
    expect(steps.each.passes.map((pass) => pass.steps.k.wrote.v)).toEqual([20, 31]);
    expect(scopeSeenBy(loadFlow(flow), ctx, steps, "k", [1]).pass).toEqual({ item: 3, index: 1 });
  });

  test("lets one of its steps be tested, also after an edit", async () => {
    const { state, steps } = await run(flow, { ctx, mode: "previous", step: "k" });
    expect(state).toEqual({ v: 20 });
    expect(scopeSeenBy(loadFlow(flow), ctx, steps, "k").pass.item).toBe(2);
    const edited = looping("{{input.slice(2)}}");
    expect((await run(edited, { ctx, mode: "last-run", step: "k", recorded: steps })).state).toEqual({ v: 30 });
  });
});

test("only a read that cannot work blocks Publish", () => {
  const errorsOf = (v) => validateFlow(loadFlow(chain(setState("k", { v }), constant("later", 1)))).errors;
  for (const v of ["{{steps.no.n + 1}}", "{{later.n + 1}}", "{{vars.no.trim()}}", "{{[secrets]}}"])
    expect(errorsOf(v), v).toMatchObject([{ code: "UNKNOWN_REFERENCE", field: "values" }]);
  for (const v of ["{{(steps.no ?? 0) + 1}}", "{{input.map((later) => later.n)}}", "{{input.secrets + 1}}"])
    expect(errorsOf(v), v).toEqual([]);
});
