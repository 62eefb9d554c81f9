import { format } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { RUNTIMES } from "./testing/runtimes";

describe.each(RUNTIMES)("values on $runtime", ({ run }) => {
  test.each([
    [
      "{ at: new Date(864e5), f() {}, u: undefined, s: Symbol(), xs: [undefined, () => {}, , 1] }",
      '{"at":"1970-01-02T00:00:00.000Z","xs":[null,null,null,1]}',
    ],
    [
      "((p) => { const n = { a: p, b: p, m: new Map() }; n.m.set('up', n); return n })({ z: 1 })",
      '{"a":{"z":1},"b":{"z":1},"m":{"up":"[Circular]"}}',
    ],
    [
      "[new Map([[1, new Set(['x', 'x'])], ['__proto__', 2]]), new Float32Array([0.5]), new String('s'), /a/g]",
      '[{"1":["x"],"__proto__":2},[0.5],"s","/a/g"]',
    ],
    [
      "[0, 1, 2, 3].map((n) => new Uint8Array([0, 255, 7]).subarray(0, n)).concat(new ArrayBuffer(1))",
      '["","AA==","AP8=","AP8H","AA=="]',
    ],
    [
      "{ xs: [1, 2].map(async (n) => ({ n, later: sleep(2).then(() => new Date(0).getTime()) })), t: { then: (go) => go(3) } }",
      '{"xs":[{"n":1,"later":0},{"n":2,"later":0}],"t":3}',
    ],
    ["((o) => Object.assign(o, { p: Promise.resolve(o), u: Promise.resolve() }))({})", '{"p":"[Circular]"}'],
    [
      "[{ toJSON: () => ({ at: new Date(0), toJSON: () => 1 }) }, new URL('https://a.test'), new (class { n = 1 })(), Object.create(null)]",
      '[{"at":"1970-01-01T00:00:00.000Z"},"https://a.test/",{"n":1},{}]',
    ],
    ["Object.assign(new TypeError('x'), { code: 7 })", '{"code":7,"name":"TypeError","message":"x"}'],
    [
      "[-(2n ** 64n), 5n, '9007199254740993', 'a\\0\\ud800']",
      '[-18446744073709551616,5,"9007199254740993","a\\u0000\\ud800"]',
    ],
    [
      "[JSON.stringify({ a: 1n, b: 2 }, ['a']), JSON.stringify([1n], (k, v) => (typeof v === 'bigint' ? `${v}n` : v)), JSON.stringify([2n], (k, v) => v, 1), 'toJSON' in BigInt.prototype]",
      '["{\\"a\\":1}","[\\"1n\\"]","[\\n 2\\n]",false]',
    ],
    [
      "new AggregateError([new Error('a', { cause: 1 })], 'b')",
      '{"name":"AggregateError","message":"b","errors":[{"name":"Error","message":"a","cause":1}]}',
    ],
    [
      "[1.5e18, { n: -(2 ** 53) }, 1e21, new Float64Array([1e16])]",
      '[1.5e+18,{"n":-9.007199254740992e+15},1e+21,[1e+16]]',
    ],
    [
      "[new Map([['a', 1]]).entries(), 'a1'.matchAll(/\\d/g), [1].values().map((n) => n + 1)]",
      '[[["a",1]],[["1"]],[2]]',
    ],
    ["((items) => [items, items])((function* () { yield new Date(0).getTime() })())", "[[0],[0]]"],
    ["(async function* () { yield 1; await sleep(1); yield new Set([2]).values() })()", "[1,[2]]"],
    [
      "[{ *[Symbol.iterator]() { yield 1 } }, new (class { #all = [2]; [Symbol.iterator] = () => this.#all.values() })()]",
      "[[1],[2]]",
    ],
    [
      "[{ n: 1, *[Symbol.iterator]() {} }, new (class Empty {})(), { name: 'Blob', constructor: 1, then: 2 }]",
      '[{"n":1},{},{"name":"Blob","constructor":1,"then":2}]',
    ],
    ["new URL('https://a.test/?a=1&b=2&a=3&__proto__=4').searchParams", '{"a":["1","3"],"b":"2","__proto__":"4"}'],
    ["new Headers([['A', '1'], ['a', '2']])", '{"a":"1, 2"}'],
    [
      "((r) => r.text().then(() => r))(new Response(null, { status: 204 }))",
      '{"status":204,"statusText":"","ok":true,"url":"","redirected":false,"headers":{}}',
    ],
    ["() => {}", undefined],
  ])("writes %s", async (expression, json) => {
    const { valueJson, error, warnings } = await run(`result = ${expression}`, { features: { fetch: true } });
    expect({ valueJson, error, warnings }).toEqual({ valueJson: json, warnings: [] });
  });

  test.each([
    ["new Map([[1, 'a'], ['1', 'b']])", 'has two keys that are both "1"'],
    ["new WeakMap()", "is of type WeakMap"],
    ["new (class Money { #cents = 1; get cents() { return this.#cents } })()", "is of type Money"],
    ["new Intl.Collator()", "is of type Intl.Collator"],
    ["new Response('lost')", "is a Response whose body was not read"],
  ])("refuses %s, and says where it is", async (expression, problem) => {
    const { error } = await run(`log(${expression})\nresult = { rows: [${expression}] }`, {
      features: { fetch: true },
    });
    expect(error.message).toContain(`The value at rows[0] ${problem}`);
  });

  test("logging an iterator does not use it up", async () => {
    const { value, logs } = await run(
      "result = [1].values()\nlog(result, { later: sleep(1) }, new URLSearchParams('a=1'))",
    );
    expect([value, logs[0].text]).toEqual([[1], '"[Array Iterator]" {"later":"[Promise]"} {"a":"1"}']);
  });

  test("an invalid date becomes null, with a warning", async () => {
    const { value, warnings } = await run("result = { at: new Date('soon') }");
    expect([value, warnings]).toEqual([{ at: null }, [expect.stringContaining("Invalid Date at at")]]);
  });

  test("long bytes are Base64 throughout", async () => {
    const { value } = await run("result = Uint8Array.from({ length: 20_000 }, (_, n) => n)");
    expect(value).toBe(Buffer.from(Uint8Array.from({ length: 20_000 }, (_, n) => n)).toString("base64"));
  });

  test("a number that JSON lacks becomes null, with one warning that says where", async () => {
    const { value, warnings } = await run("result = { rows: [{ n: NaN }, -1 / 0] }");
    expect(value).toEqual({ rows: [{ n: null }, null] });
    expect(warnings).toEqual([expect.stringContaining("NaN at rows[0].n")]);
  });

  test("big integers arrive as BigInt, and nothing else does", async () => {
    const input = [2n ** 53n, -(2n ** 70n), 2 ** 53 - 1, 0.1234567890123456, 1.5e18, '"\\', " 12345678901234567890"];
    const { value } = await run("result = [input, input.map((x) => typeof x)]", { names: { input } });
    expect(value).toEqual([input, ["bigint", "bigint", "number", "number", "number", "string", "string"]]);
  });

  test("__proto__ is an ordinary key", async () => {
    const input = { ...JSON.parse('{"__proto__":{"x":1}}'), id: 2n ** 60n };
    const { valueJson } = await run("result = [input, input.x]", { names: { input } });
    expect(valueJson).toBe('[{"__proto__":{"x":1},"id":1152921504606846976},null]');
  });

  test("any JSON comes back unchanged", async () => {
    const values = fc.oneof(
      fc.jsonValue({ stringUnit: "binary" }),
      fc.bigInt(),
      fc.string({ unit: fc.constantFrom('"', "\\", "\0", "\ud800", "1234567890123456") }),
    );
    const input = parseJson(stringifyJson(fc.sample(values, { seed: 7, numRuns: 1000 })));
    expect((await run("result = input", { names: { input } })).valueJson).toBe(stringifyJson(input));
  });

  test.each([
    ["result = 'é'.repeat(600)", "1000 bytes"],
    ["result = 0\nfor (let n = 0; n < 60; n++) result = [result, result]", "1000 bytes"],
    ["result = (function* () { for (;;) yield 1 })()", "1000 bytes"],
    ["result = (async function* () { for (;;) yield 1 })()", "1000 bytes"],
    ["result = new Array(2 ** 31)", "1000 bytes"],
    ["result = 0\nfor (let n = 0; n < 101; n++) result = { a: result }", "100 levels deep, under a.a"],
    ["const more = () => ({ get next() { return Promise.resolve(more()) } })\nresult = more()", "100 levels"],
    ["try { for (;;) console.log('line') } catch {}", "1000 bytes", { prints: true }],
  ])("refuses the size of %j", async (code, message, value) => {
    const { error } = await run(code, { value, limits: { outputBytes: 1000, jsonDepth: 100 } });
    expect(error).toMatchObject({ reason: "size", message: expect.stringContaining(message) });
  });

  test("a value at the depth limit passes", async () => {
    const { valueJson } = await run("result = 0\nfor (let n = 0; n < 256; n++) result = [result]");
    expect(valueJson).toBe(`${"[".repeat(256)}0${"]".repeat(256)}`);
  });

  test("a rejected promise in the value fails the script", async () => {
    const { error } = await run("result = [sleep(1), (async () => {\n  throw new Error('inner')\n})()]");
    expect(error).toMatchObject({ message: "Error: inner", line: 2 });
  });

  test("the log joins arguments, writes objects as JSON and never throws", async () => {
    const { logs } = await run(`
      const o = { at: new Date(0) }; o.o = o
      log('a\\0', 1n, undefined, null, NaN, o, new Map([[1, 2]]), function f() {}, Symbol('s'))
      console.error(new TypeError('x'), sleep(1), { get bad() { throw 1 } }.missing, [{ toJSON() { throw 1 } }].length)
      console.info({ toJSON() { throw 1 } })
      console.count(); console.assert(1); console.assert(0, 'why'); console.table([1])`);
    expect(logs).toEqual([
      {
        level: "log",
        text: 'a\0 1 undefined null NaN {"at":"1970-01-01T00:00:00.000Z","o":"[Circular]"} {"1":2} [Function: f] Symbol(s)',
      },
      { level: "error", text: "TypeError: x [Promise] undefined 1" },
      { level: "info", text: '{"toJSON":[Function: toJSON]}' },
      { level: "count", text: "default: 1" },
      { level: "assert", text: "Assertion failed: why" },
      { level: "table", text: "[1]" },
    ]);
  });

  test("a format is filled as Node.js fills it", async () => {
    const lines = [
      ["%s|%d|%i|%f|%j|%c.", "a", "1.50", 2.7, "3px", "b", "red", 4],
      ["%d%% %s %x", true],
      ["100%", 1],
      ["5%% %s"],
      [],
    ];
    const { logs } = await run("for (const line of lines) console.log(...line)", { names: { lines } });
    expect(logs.map(({ text }) => text)).toEqual(lines.map((line) => format(...line)));
  });

  test("the log is cut in length and in lines", async () => {
    const { logs, warnings } = await run(
      "log('x'.repeat(1e5)); log(Array(1e5).fill('y'))\nfor (let n = 0; n < 900; n++) log(n)",
    );
    expect(logs).toHaveLength(500);
    expect(logs[0].text).toBe(`${"x".repeat(10_000)}…`);
    expect(logs[1].text).toMatch(/^\["y","y",.{9000,9999}…$/);
    expect(warnings).toEqual(["The log was cut after 500 lines."]);
  });

  test("spread fields are names, unless they would hide something", async () => {
    const input = { city: "Oslo", JSON: 1, log: 1, input: 1, fetch: 1, slugify: 1, toString: 1, class: 1 };
    const options = { names: { input }, spread: "input", features: { fetch: true, helperGlobals: true } };
    const { value } = await run(
      "result = [city, ...[JSON, log, input, fetch, slugify, toString].map((x) => typeof x)]",
      options,
    );
    expect(value).toEqual(["Oslo", "object", "function", "object", "function", "function", "function"]);
  });

  test("context has its methods, and a write to it changes nothing", async () => {
    const steps = [
      { reference: "order", body: { xs: [2, 1] } },
      { reference: "utils", body: 1 },
    ];
    const context = { steps, variables: { vat: 0.2 }, variableConfigs: { vat: { type: "number" } } };
    const code = `'use strict'
      const { xs } = context.order.body
      context.order = 1; context.variables.vat = 1; delete context.steps; xs.push(3); xs.length = 0
      return [xs.sort(), xs, context.getStep('order') === context.steps[0], context.getStep('utils').body, context.utils.trim(' a '),
        context.getVariable('vat'), context.getVariable('toString'), context.getVariableConfig('vat'), structuredClone(context.order.body)]`;
    const { value, error } = await run(code, { names: { context }, features: { context: true } });
    expect(error).toBeUndefined();
    expect(value).toEqual([[1, 2], [2, 1], true, 1, "a", 0.2, null, { type: "number" }, { xs: [2, 1] }]);
  });
});
