import { describe, expect, test } from "vitest";
import { trace } from "./testing/run";

describe("in JavaScript", () => {
  test("tracing changes no result", async () => {
    const code =
      "const f = (x) => x\nf(log)(1)\nconsole?.log?.(...[2])\nexport const { a = 3 } = {}\nexport default(log(a), a)";
    const { value, logs } = (await trace("javascript", code)).result;
    expect([value, ...logs.map(({ text }) => text)]).toEqual([3, "1", "2", "3"]);
  });

  test("a response shows its status inline, and the web's other classes what they hold", async () => {
    const code = [
      "const reply = new Response('x', { status: 404, statusText: 'Not Found', headers: { etag: '7' } })",
      "reply.headers.delete('content-type'), reply.headers",
      "new Request('https://a.example/b', { method: 'PUT' })",
      "const url = new URL('https://a.example/b?c=1')",
      "url.searchParams",
      "new (class Response { total = 1 })()",
      "result = await reply.text()",
    ].join(";\n");
    const { inlineValues } = await trace("javascript", code, {}, { features: { fetch: true } });
    expect(inlineValues.map(({ text }) => text)).toEqual([
      "[Response 404 Not Found]",
      '{"etag": "7"}',
      "[Request PUT https://a.example/b]",
      "https://a.example/b?c=1",
      '{"c": "1"}',
      '{"total": 1}',
      '"x"',
    ]);
  });

  test("inline values follow statements and log calls, up to a failure", async () => {
    const code = [
      "const a: number = 1, { b } = { b: 'x' }",
      "let reads = 0",
      "const o = { get g() { return reads++ }, xs: [1, 2] }",
      "for (const n of o.xs) console.log('n', (n),)",
      "a, reads",
      "o.xs.forEach(() => {})",
      "result = 'y'.repeat(",
      "  500)",
      "null.x",
    ].join("\n");
    const { inlineValues, result } = await trace("typescript", code);
    const { logs, error } = result;
    expect(inlineValues).toMatchObject([
      { line: 1, text: 'a = 1, b = "x"' },
      { line: 2, text: "0" },
      { line: 3, text: expect.stringMatching(/^{"g": \[Function.*\], "xs": \[1, 2\]}$/) },
      { line: 4, text: "n 2", pass: 2, count: 2 },
      { line: 5, text: "0" },
      { line: 8, text: `"${"y".repeat(118)}…` },
    ]);
    expect(logs.map(({ text }) => text)).toEqual(["n 1", "n 2"]);
    expect(error.line).toBe(9);
  });
});

describe("in Python", () => {
  const code = `"""Totals."""
xs = [1, 2]
total: int = sum(xs)
total += 1
xs.append({"b": "c", "a": (1,)})
for x in xs[:2]:
    print("x is", x)
if __name__ == "__main__":
    len(xs)
big = list(range(100_000))
result = [xs, __doc__]`;

  test("they follow statements and print calls", async () => {
    const { texts, result } = await trace("python", code);
    expect(texts).toEqual({
      2: "[1, 2]",
      3: "3",
      4: "4",
      6: "1",
      7: "x is 1",
      8: "True",
      9: "3",
      10: expect.stringMatching(/^\[0, 1, .{100,115}…$/),
      11: "[[1, 2, {'b': 'c', 'a': (1,)}], 'Totals.']",
    });
    expect(result.value[1]).toBe("Totals.");
  });

  test("they sit on the last line of a statement or call", async () => {
    expect((await trace("python", "a = (\n  1\n)\nprint(\n  a,\n  [a],\n)")).texts).toEqual({ 3: "1", 7: "1 [1]" });
  });

  test("they survive an error or a timeout, which keeps its place", async () => {
    expect(await trace("python", "a = 1 + 1\nb = a / 0")).toMatchObject({
      texts: { 1: "2" },
      result: { error: { line: 2, column: 5 } },
    });
    const endless = await trace("python", "a = 1 + 1\nwhile True: pass", {}, { timeoutMs: 500 });
    expect([endless.texts[1], endless.trace.cut]).toEqual(["2", expect.stringContaining("on line 2")]);
  });
});
