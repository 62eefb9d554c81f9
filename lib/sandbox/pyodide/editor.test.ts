import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { testSandbox } from "./testing/python";

const { sandbox, run, valueOf } = testSandbox();
const inspect = (code) => sandbox.inspect({ language: "python", code, value: { variable: "result" } });

describe("inspect", () => {
  test.each([
    ['result = input["order"]["lines"][0]', [["input", "order", "lines", 0]]],
    ['result = input.get("a", {}).get("b")', [["input", "a", "b"]]],
    ['result = input["a"][k]', [["input", "a"], ["k"]]],
    [
      'result = input["a"][-1], input["b"][1:]',
      [
        ["input", "a"],
        ["input", "b"],
      ],
    ],
    ['result = input["a"]["b"], input["a"].keys()', [["input", "a"]]],
    ['result = "a" in input', [["input"]]],
    ['input["a"]["b"] = 1', [["input", "a"]]],
    ['del input["a"]', [["input"]]],
    ["state |= {}", [["state"]]],
    ['def f():\n  return f"{steps["a"]}"', [["steps", "a"]]],
    [
      'result = vars["rate"], vars.get("b")',
      [
        ["vars", "b"],
        ["vars", "rate"],
      ],
    ],
    ['result = "input" # state', []],
    ["result = input[", []],
  ])("%s", async (code, paths) => expect((await inspect(code)).sort()).toEqual(paths));

  test.each([
    'globals()["input"]',
    'eval("input")',
    'run = exec\nrun("input")',
    "vars()",
    '"{input}".format(**locals())',
    "import __main__",
    'import sys\nsys.modules["__main__"].input',
    "from sys import _getframe as f",
    "(lambda: 0).__globals__",
    'getattr(lambda: 0, "__glo" + "bals__")',
  ])("%s may read all", async (code) => expect(await inspect(code)).toBe("all"));

  test("runs nothing", async () => {
    expect(await inspect("while True: pass")).toEqual([]);
  });
});

describe("inline values", () => {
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

  test("cover top-level statements and print calls, and change nothing", async () => {
    const traced = await run(code, { trace: true });
    expect(Object.fromEntries(traced.inlineValues.map(({ line, text }) => [line, text]))).toEqual({
      2: "[1, 2]",
      3: "3",
      4: "4",
      7: "x is 2",
      9: "3",
      10: expect.stringMatching(/^\[0, 1, .{100,115}…$/),
      11: "[[1, 2, {'b': 'c', 'a': (1,)}], 'Totals.']",
    });
    const plain = await run(code);
    expect([traced.value, traced.logs]).toEqual([plain.value, plain.logs]);
    expect(plain.inlineValues).toBeUndefined();
  });

  test("sit on the last line of a statement or call", async () => {
    const { inlineValues } = await run("a = (\n  1\n)\nprint(\n  a,\n  [a],\n)", { trace: true });
    expect(inlineValues).toEqual([
      { line: 3, text: "1" },
      { line: 7, text: "1 [1]" },
    ]);
  });

  test("survive an error or a timeout, which keeps its place", async () => {
    const inlineValues = [{ line: 1, text: "2" }];
    expect(await run("a = 1 + 1\nb = a / 0", { trace: true })).toMatchObject({
      inlineValues,
      error: { line: 2, column: 5 },
    });
    expect(await run("a = 1 + 1\nwhile True: pass", { trace: true, timeoutMs: 200 })).toMatchObject({ inlineValues });
  });
});

describe("the index of the standard library", () => {
  const index = JSON.parse(readFileSync("public/sandbox/python/stdlib.json", "utf8"));

  test("describes members", () => {
    expect(index.statistics.members.mean).toEqual({
      kind: "function",
      signature: "(data)",
      doc: expect.stringContaining("mean"),
    });
    expect(index.builtins.members.dict.members.get).toMatchObject({
      kind: "method",
      signature: "(key, default=None, /)",
    });
    expect(index["urllib.parse"].members.urlencode.kind).toBe("function");
  });

  test("lists only what a script can import", async () => {
    const code = "import importlib\nresult = len([importlib.import_module(name) for name in modules])";
    const modules = Object.keys(index);
    expect(await valueOf(code, { names: { modules } })).toBe(modules.length);
  });
});
