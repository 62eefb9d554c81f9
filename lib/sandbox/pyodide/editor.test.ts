import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { testSandbox } from "./testing/python";

const { sandbox, valueOf } = testSandbox();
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
