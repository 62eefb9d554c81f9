import { describe, expect, test } from "vitest";
import { RUNTIMES } from "./testing/runtimes";

const TS = { language: "typescript" };
const OUTPUT = { value: { variable: "output" } };
const MAIN = {
  value: { returns: true, entry: "main" },
  features: { context: true },
  names: { context: { stepId: "s" } },
};
const PRINTS = { value: { prints: true } };
const EXPRESSION = { value: { expression: true }, names: { a: 2 } };

describe.each(RUNTIMES)("source on $runtime", ({ run }) => {
  test.each([
    ["an assignment, with a last comment", "result = 1 // done", 1],
    ["Array.fromAsync", "result = await Array.fromAsync([1, sleep(0).then(() => 2)], async (n, at) => n + at)", [1, 3]],
    ["a declaration", "const result = 0", 0],
    ["strict code", "'use strict'\nresult = (function () { return this })() ?? 'strict'", "strict"],
    ["a return, over result", "result = 1\nif (true) { return(2) }", 2],
    ["a return of nothing, over result", "const result = 1\nreturn [][0]", undefined],
    ["a bare return", "result = 1\nif (result) return\nresult = 2", 1],
    ["a return ahead of the declaration", "return;\nconst result = 1", undefined],
    ["top-level await", "let n = 0\nfor await (const x of [Promise.resolve(1), 2]) n += x\nresult = await n", 3],
    [
      "its own names first",
      "const input = 1; class URL {}; function log() { return 2 }\nresult = [input, log()]",
      [1, 2],
      { names: { input: 9 } },
    ],
    ["#! and old line ends", "#!/usr/bin/env node\r\nconst a = `x\r\ny`\rresult = a", "x\ny"],
    [
      "text that looks like code",
      "result = ['import a from \"b\"', `\nexport default 1`] /* import 'c' */",
      ['import a from "b"', "\nexport default 1"],
    ],
    ["a variable, where return only ends", "output = 1\nreturn 2", 1, OUTPUT],
    [
      "an entry function",
      "async function main(ctx) { await sleep(1); return [ctx.stepId, context.stepId] }",
      ["s", "s"],
      MAIN,
    ],
    ["an entry that is not called again", "let n = 0\nconst main = () => void n++\nmain()\nreturn n", 1, MAIN],
    ["an exported entry", "export async function main() { return 1 }", 1, MAIN],
    ["a default export as the entry", "export /* x */ default (async () => 2)", 2, MAIN],
    ["an unnamed default function", "export default function () { return 3 }\n[0].map(String)", 3, MAIN],
    ["other exports", "const a = 1\nexport { a }\nexport const result = a + 1", 2],
    ["a default export as the value", "const a = { n: 1 }\nexport { a as default }", { n: 1 }],
    ["an expression", "{ a, b: await a } // an object", true, EXPRESSION],
    ["an expression for its truth", "a * NaN", false, EXPRESSION],
    ["an expression in brackets", "(a > 1);", true, EXPRESSION],
    ["printed JSON", "console.log({ n: 2n ** 64n })", { n: 2n ** 64n }, PRINTS],
    ["printed text", "console.log('a', 1)\nconsole.log()\nconsole.info('b')\nreturn 5", "a 1\n\nb", PRINTS],
    [
      "TypeScript",
      "enum E { A = 2 }\nclass P { constructor(private n: E) {} }\nresult = await (new P(E.A) satisfies object)",
      { n: 2 },
      TS,
    ],
    [
      "a TypeScript type among its imports",
      "import { z, ZodType } from 'zod'\nimport type { X } from 'gone'\nconst s: ZodType = z.number()\nreturn s.parse(1)",
      1,
      TS,
    ],
    [
      "imports anywhere",
      "const a = chunk([1], 1)\nimport chunk from 'lodash/chunk'\n;[0].map(() => { import * as _ from 'lodash'; result = _.flatten(a) })",
      [1],
    ],
    [
      "import() of any allowed name",
      "const { default: slug } = await import('slug' + 'ify')\nresult = [slug('a b'), (await import('uuid')).validate('x')]",
      ["a-b", false],
    ],
  ])("takes %s", async (_name, code, value, options) => {
    const outcome = await run(code, options);
    expect(outcome.error).toBeUndefined();
    expect(outcome.value).toEqual(value);
  });

  test("printing leaves standard error in the log, and a failure leaves standard output there too", async () => {
    expect((await run("console.log(1); console.warn('w')", PRINTS)).logs).toEqual([{ level: "warn", text: "w" }]);
    expect((await run("console.log(1); null.x", PRINTS)).logs).toEqual([{ level: "log", text: "1" }]);
  });

  test.each([
    ["import pad from 'left-pad'", 'Library "left-pad" is not allowed'],
    ["export * from 'node:fs'", 'Library "node:fs" is not allowed'],
    ["import x from 'lodash/nothing'", 'Library "lodash/nothing" is not allowed'],
    ["import 'runnel:jsonata'", 'Library "runnel:jsonata" is not allowed'],
    ["import { nope } from 'uuid'; nope()", 'Library "uuid" has no export named "nope"'],
  ])("refuses %s before the first line", async (line, message) => {
    const { error, logs } = await run(`console.log('ran')\n${line}`);
    expect(error).toMatchObject({ reason: "library", line: 2, message: expect.stringContaining(message) });
    expect(logs).toEqual([]);
  });

  test("import() of anything else rejects", async () => {
    expect((await run("\nawait import('node:fs')")).error).toMatchObject({ reason: "library", line: 2 });
    expect((await run("result = await import('fs').catch(() => 'caught')")).value).toBe("caught");
  });

  test.each([
    ["const a = 1\nconst b = ;", { reason: "syntax", line: 2, column: 11, message: "SyntaxError: Unexpected token" }],
    ["if (a) {\n  b()\n\n", { reason: "syntax", line: 2, message: "SyntaxError: Unexpected end of input" }],
    ["}); (() => {", { reason: "syntax", line: 1, column: 1 }],
    ["a; b", { reason: "syntax", column: 4, message: "SyntaxError: Expected one expression" }, EXPRESSION],
    [
      "function f() {\n  const n: = 1\n}",
      { reason: "syntax", line: 2, column: 12, message: "SyntaxError: Type expected." },
      TS,
    ],
    ["type A = 1\n\nlet a: A\nlet a", { reason: "syntax", line: 4 }, TS],
    [
      "import {\n  sum,\n} from 'lodash'\nsum(null.x)",
      { reason: "exception", line: 4, message: expect.stringMatching(/^TypeError: /) },
    ],
    ["import { z } from 'zod'\n\nz.string().parse(1)", { line: 3, message: expect.stringMatching(/^ZodError: /) }],
    ["interface P {\n  n: number\n}\nconst p: any = null\nawait sleep(1)\nresult = p.n", { line: 6 }, TS],
    ["const u = null\nconst { x } = u", { line: 2 }],
    ["const xs = [null]\nfor (const [x] of xs);", { line: 2 }],
    ["const a = 1\n\na += 2\nlog(a)", { line: 3 }],
    ["const o = { p: {} }\n'😀', o.p.nope(1)", { line: 2, message: "TypeError: o.p.nope is not a function" }],
    [
      "class Late extends Error {\n constructor() { super('x'); Error.captureStackTrace(this, Late) }\n}\nthrow new Late()",
      { message: "Late: x" },
    ],
    ["let s = 'x'\nfor (;;) s += s", { reason: "memory", line: 2 }],
    ["class OutOfStock extends Error {}\nthrow new OutOfStock('pens')", { message: "OutOfStock: pens" }],
    ["\nthrow 'no stock'", { reason: "exception", line: 2, message: "no stock" }],
    ["\n\nthrow{ code: 7 }", { line: 3, message: '{"code":7}' }],
    ["await Promise.reject(null)", { message: "null", stack: "" }],
    ["\nthrow new Error('x\\n    at script.js:1:1')", { line: 2 }],
    ["throw Object.assign(new Error('x'), { reason: 'memory' })", { reason: "exception" }],
    ["throw new Proxy({}, { getPrototypeOf() { throw 1 } })", { reason: "exception" }],
  ])("places the failure of %j", async (code, error, options) => {
    expect((await run(code, options)).error).toMatchObject({ code: "RUNTIME_ERROR", ...error });
  });

  test("a stack has only the user's frames, innermost first", async () => {
    const { error } = await run(
      "function inner(): never {\n  throw new RangeError('x')\n}\n;[1].map(() => {\n  inner()\n})",
      TS,
    );
    expect(error.stack.replace(/:\d+(\)?)$/gm, "$1")).toBe(
      "RangeError: x\n    at inner (script.ts:2)\n    at script.ts:5\n    at script.ts:4",
    );
  });
});
