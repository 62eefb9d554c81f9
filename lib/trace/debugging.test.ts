import { describe, expect, test, vi } from "vitest";
import { chain, constant, js, py } from "@/e2e/acceptance/kit.mjs";
import { lineCounts, passesOf } from "./lines";
import { byName, jobOf, probe, runWith, trace, traceJob } from "./testing/run";

const orders = Array.from({ length: 50 }, (_, id) => ({ id, customer: id === 36 ? null : { name: `c${id}` } }));

// Each script has the same statements on the same lines in every language.
const ROWS = {
  javascript: `const rate = 2
function label(order, suffix) {
  const id = order.id * rate
  console.log("row", id)
  return order.customer.name + suffix
}
input.orders.reverse().reverse()
result = input.orders.map((order) =>
  label(order, "!"))`,
  python: `rate = 2
def label(order, suffix):
    id = order["id"] * rate
    print("row", id)
    return order["customer"]["name"] + suffix

input["orders"].sort(key=len)
result = [
    label(order, "!") for order in input["orders"]]`,
};
ROWS.typescript = ROWS.javascript
  .replace("rate = 2", "rate: Rate = 2; type Rate = number")
  .replace("(order, suffix)", "(order: { id: number; customer: any }, suffix: string)");

describe.each(Object.keys(ROWS))("a script in %s that fails on one row", (language) => {
  let recorded;
  const failing = () => (recorded ??= trace(language, ROWS[language], { orders }));
  const isPython = language === "python";

  test("opens in the pass that threw, with each frame's variables and the row's place in the input", async () => {
    const { trace, result, state, lineAt, inlineValues } = await failing();
    expect([result.error.line, lineAt(trace.thrownAt)]).toEqual([5, 5]);
    expect(inlineValues).toContainEqual(expect.objectContaining({ line: 3, text: "72", pass: 37, count: 37 }));
    const { stack, problem } = await state(trace.thrownAt);
    expect(problem).toBeUndefined();
    expect(stack.map(({ name, site }) => [name, site.line])).toEqual([
      ["label", 5],
      [isPython ? "comprehension" : "map callback", 9],
      ["", 8],
    ]);
    expect(byName(stack[0])).toMatchObject({
      order: { scope: "local", json: { id: 36, customer: null }, inputPath: ["input", "orders", 36] },
      id: { json: 72 },
      rate: { scope: "script", text: "2" },
    });
    expect(byName(stack[1]).order.json.id).toBe(36);
    expect(byName(stack[1]).suffix).toBeUndefined();
  });

  test("gives counts, the value of any pass, and the moment of each log line", async () => {
    const { trace, state, result } = await failing();
    expect(lineCounts(trace).get(4)).toBe(37);
    const passes = passesOf(trace, 5);
    const { values } = await state(passes[9]);
    expect(
      values.filter(({ line }) => line >= 3 && line <= 5).map(({ line, text, pass }) => [line, text, pass]),
    ).toEqual([
      [3, "18", 10],
      [4, "row 18", 10],
      [5, isPython ? "'c9!'" : '"c9!"', 10],
    ]);
    expect(trace.logs).toEqual(passesOf(trace, 4));
    expect(result.logs).toHaveLength(37);
  });

  test("evaluates in a frame, and changes nothing", async () => {
    const { trace, evaluate, look } = await failing();
    const place = { moment: passesOf(trace, 5)[2] };
    expect((await evaluate(place, isPython ? "order.clear() or id" : "order.id = id;")).value.json).toBe(4);
    expect((await look(place, ["order", "id"])).value.json).toBe(2);
    expect((await evaluate({ ...place, frame: 1 }, "label(order, '?')")).value.json).toBe("c2?");
    expect((await evaluate({ ...place, frame: 1 }, "suffix")).error).toMatch(/suffix.* not defined/);
    expect((await evaluate(place, "1 +")).error).toContain("SyntaxError");
  });

  test("stops where a condition holds, and says why one cannot be evaluated", async () => {
    const { trace, stops } = await failing();
    const found = await stops([{ line: 4, condition: "id % 30 == 0" }, { line: 1 }, { line: 6 }]);
    expect(found.moments).toEqual([0, ...[0, 15, 30].map((pass) => passesOf(trace, 4)[pass])]);
    expect((await stops([{ line: 3, condition: "nope" }])).errors.get(3)).toContain("nope");
  });
});

test.each([
  [
    "javascript",
    `let total = 1
const rows = [{ n: 1, m: 1 }, { n: 2, m: 2 }]
for (const row of rows)
  row.n *= 10
rows.push({ n: 3 })
rows[1].m = 5
total += 1
function use(row, k, given) {
  { let total = 2 }
  debugger }
use(rows[1], 7, input.a)`,
  ],
  [
    "python",
    `total = 1
rows = [{"n": 1, "m": 1}, {"n": 2, "m": 2}]
for row in rows:
    row["n"] *= 10
rows.append({"n": 3})
rows[1]["m"] = 5
total += 1
def use(row, k, given):
    (lambda: (total := 2))()
    breakpoint()
use(rows[1], 7, input["a"])`,
  ],
])("in %s, a variable, a member and a parameter each lead to where they came from", async (language, code) => {
  const { trace: run, stops, origin, lineAt, result } = await trace(language, code, { a: { b: 1 } });
  expect(result.error).toBeUndefined();
  const [moment] = (await stops([])).moments;
  expect(lineAt(moment)).toBe(10);
  const from = (...path) => origin({ moment }, path);
  expect(await from("row", "n")).toBe(passesOf(run, 4)[1]);
  const paths = [["total"], ["k"], ["rows"], ["rows", 0, "m"], ["rows", 2], ["row", "m"], ["given", "b"], ["input"]];
  const lines = [];
  for (const path of paths) lines.push(lineAt(await from(...path)));
  expect(lines).toEqual([7, 11, 6, 2, 5, 6, 11, undefined]);
});

test.each([
  [
    "javascript",
    `async function one(n) {
  await null
  try { if (n === 2)
    throw new Error("two") }
  finally { n = 0 }
}
await Promise.all([one(1), one(2), one(3)])`,
  ],
  [
    "python",
    `async def one(n):
    await asyncio.sleep(0)
    try:
        if n == 2: raise ValueError("two")
    finally: n = 0
import asyncio
await asyncio.gather(one(1), one(2), one(3))`,
  ],
])("in %s, a throw in one of several tasks is found past a `finally`", async (language, code) => {
  const { trace: run, state } = await trace(language, code);
  const [frame] = (await state(run.thrownAt)).stack;
  expect([frame.site.line, byName(frame).n.json]).toEqual([4, 2]);
});

test.each([
  ["javascript", "function add(a) {\n  return (b) =>\n    a + b }\nconst five = add(5), six = add(6)\nfive(1)"],
  ["python", "def add(a):\n    return (lambda b:\n        a + b)\nfive, six = add(5), add(6)\nfive(1)"],
])("in %s, a closure shows what it holds", async (language, code) => {
  const { trace: run, state, origin } = await trace(language, code);
  const moment = run.length - 1;
  const { a, b } = byName((await state(moment)).stack[0]);
  expect([a.scope, a.json, b.scope, b.json]).toEqual(["closure", 5, "local", 1]);
  expect([await origin({ moment }, ["a"]), await origin({ moment }, ["b"])]).toEqual([0, moment - 1]);
});

test.each([
  ["javascript", "if (input.a)\n  result = 1\nif (!input.a)\n  result = 2"],
  ["python", "if input['a']:\n  result = 1\nif not input['a']:\n  result = 2"],
])("in %s, coverage names the lines that did not run", async (language, code) => {
  const { result, found } = await probe(jobOf(language, code, { a: 1 }), { kind: "coverage" });
  expect([result.value, found.coverage.ran.toSorted(), found.coverage.missed]).toEqual([1, [1, 2, 3], [4]]);
});

test.each([
  ["javascript", "input.orders.map(({ customer: { name } }) => name)"],
  ["javascript", "input.orders.reduce((all, { customer: { name } }) => all + name, '')"],
  ["javascript", "rows: for (const { customer: { name } } of input.orders)\n  continue rows"],
  ["python", "for order in input['orders']:\n  for (name,), in [[order['customer']]]: pass"],
])("in %s, a pattern that throws shows what it was given: %s", async (language, code) => {
  const { trace: run, state } = await trace(language, code, { orders });
  const { item } = byName((await state(run.thrownAt)).stack[0]);
  expect(item).toMatchObject(language === "python" ? { json: [null] } : { inputPath: ["input", "orders", 36] });
});

test.each([
  ["javascript", "const first = await Promise.race([sleep(5e4).then(() => 1), sleep(30).then(() => 2)])\ndebugger"],
  ["python", "import time\ntime.sleep(0.03)\nfirst = 2\nbreakpoint()"],
])("in %s, inspecting gives the same without waiting", async (language, code) => {
  const { trace: run, state } = await trace(language, code);
  expect(byName((await state(run.length - 1)).stack[0]).first.json).toBe(2);
  const asleep = jobOf(
    language,
    language === "python" ? "import time\ntime.sleep(3600)\npass" : "0\nawait sleep(36e5)\n0",
  );
  const { found } = await probe(asleep, { kind: "evaluate", at: 2, frame: 2, expression: "7" });
  expect(found.evaluation.value.json).toBe(7);
});

test.each([
  [js("return { name: $json.customer.name }", { style: "n8n", each: true }), "$json", ["items", 36, "json"]],
  [js("return items.map((item) => item.json.customer.name)", { style: "n8n" }), "item", ["items", 36]],
  [js("function main() { context.rows.body.map((o) => o.customer.name) }", { style: "main" }), "o", [36]],
  [js("export const main = (orders) => orders.map((o) => o.customer.name)", { style: "arguments" }), "o", [36]],
  [py("def main(orders):\n  return [o['customer']['name'] for o in orders]", { style: "arguments" }), "o", [36]],
  [py("for o in input['orders']: print(o['customer']['name'])", { style: "print" }), "o", [36]],
])("the style $config.style stops at the row too, in $config.language", async (step, name, pathEnd) => {
  let last;
  const runScript = async (job) => (last = await traceJob(job)).result;
  const rows = step.config.style === "n8n" || step.config.style === "main" ? orders : { orders };
  await runWith(runScript, chain(constant("rows", rows), step), { input: { orders } });
  const { stack, hiddenFrames } = await last.state(last.trace.thrownAt);
  expect(byName(stack[0])[name].inputPath.slice(-pathEnd.length)).toEqual(pathEnd);
  expect(stack.length + hiddenFrames).toBeLessThan(3);
});

describe("bad input", () => {
  test.each([
    [
      "javascript",
      `const ran = () => console.log("ran")
const getter = { get g() { ran() }, toJSON: ran, get [Symbol.toStringTag]() { ran() } }
const proxy = new Proxy({ a: 1 }, { get: ran, ownKeys: ran, getPrototypeOf: ran })
const error = Object.assign(new Error("e"), { toString: ran })
const loop = { a: 1 }; loop.self = loop
const huge = Array.from({ length: 100000 }, Number), text = "x".repeat(1e6)
debugger`,
    ],
    [
      "python",
      `class Spy(dict):
    def __repr__(self): print("ran")
    __iter__ = __len__ = items = __repr__
class Held:
    g = property(Spy.__repr__)
    __repr__ = __getattr__ = __getattribute__ = lambda *_: print("ran")
getter, proxy = Held(), Spy(a=1)
error = ValueError(getter)
loop = {"a": 1}; loop["self"] = loop
huge, text = list(range(100000)), "x" * 10**6
breakpoint()`,
    ],
  ])("in %s, looking runs no code, and says what it cut", async (language, code) => {
    const { trace: run, state, look, result } = await trace(language, code);
    expect(result).toMatchObject({ logs: [] });
    const moment = run.length - 1;
    const stack = [moment];
    const again = await probe(jobOf(language, code), { kind: "state", stack, values: stack, until: run.length });
    expect(again.result.logs).toEqual([]);
    const { proxy, loop, huge, text } = byName((await state(moment)).stack[0]);
    expect(proxy.json).toEqual({ a: 1 });
    expect(loop).toMatchObject({ json: { a: 1, self: "[Circular]" }, cut: expect.stringContaining("holds itself") });
    expect([huge.json.length, huge.json.at(-1), huge.cut]).toEqual([101, "… 99900 more", expect.any(String)]);
    expect([text.json.length, text.text.length]).toEqual([1001, 120]);
    expect((await look({ moment }, ["huge"])).value.json).toHaveLength(2001);
    const got = await look({ moment }, ["getter", "g"]);
    expect(got.value?.text ?? got.error).toMatch(/Getter|has no value/);
  });

  test.each([
    ["javascript", "let n = 0\nwhile (n < 2000)\n  n++\nresult = n"],
    ["python", "n = 0\nwhile n < 2000:\n  n += 1\nresult = n"],
  ])("in %s, a trace that is too long says where it was cut, and the result is whole", async (language, code) => {
    const { trace: run, result, state } = await trace(language, code, {}, { maxMoments: 1001 });
    expect([result.value, run.length, run.thrownAt]).toEqual([2000, 1001, undefined]);
    expect(run.cut).toContain("on line 3, after 1,001 statements");
    expect(byName((await state(1000)).stack[0]).n.json).toBe(499);
  });

  test("an endless loop tells its lines until it is stopped", async () => {
    const [language, code] = ["javascript", "let n = 0\nwhile (true)\n  await sleep(5)"];
    const stop = new AbortController();
    const onProgress = vi.fn((lines) => lines.join() === "2,3" && stop.abort());
    const { result } = await trace(language, code, {}, { signal: stop.signal, onProgress });
    expect(result.error.reason).toBe("cancelled");
    expect(onProgress).toHaveBeenCalledWith([2, 3]);
  });

  test.each([
    ["javascript", "const down = (n) =>\n  down(n + 1)\ndown(0)"],
    ["python", "def down(n):\n  down(n + 1)\ndown(0)"],
  ])("in %s, endless recursion shows its innermost frames", async (language, code) => {
    const { trace: run, state, result } = await trace(language, code);
    expect(result.error.message).toMatch(/call stack|recursion/);
    const { stack, hiddenFrames } = await state(passesOf(run, 2)[199]);
    expect([stack.length, hiddenFrames, byName(stack[1]).n.json]).toEqual([30, 171, 198]);
    expect(run.thrownAt).toBeGreaterThan(200);
  });
});

test.each([
  ["javascript", 'const row = { id: undefined, note: "undefined", sums: new Set([1, NaN]) }\ndebugger'],
  ["python", 'row = {"id": b"x", "note": "nan", "sums": (1, float("nan"))}\nbreakpoint()'],
])("in %s, what JSON cannot hold is told from a text", async (language, code) => {
  const { state } = await trace(language, code);
  expect(byName((await state(1)).stack[0]).row.standIns).toEqual([["id"], ["sums", 1]]);
});

test("the console and a condition of a TypeScript script take TypeScript", async () => {
  const traced = await trace("typescript", "for (const n of [1, 2, 3] as number[])\n  result = n");
  const passes = passesOf(traced.trace, 2);
  const ask = (text) => traced.evaluate({ moment: passes[1] }, text);
  expect((await ask("{ twice: (n as number) * 2, all: new Set<number>([n!]).size };")).value.json).toEqual({
    twice: 4,
    all: 1,
  });
  expect((await ask("n // as it is")).value.json).toBe(2);
  expect((await ask("n as")).error).toContain("SyntaxError");
  expect((await traced.stops([{ line: 2, condition: "n! > 2" }])).moments).toEqual([passes[2]]);
});
