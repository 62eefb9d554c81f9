import { expect, test } from "vitest";
import { idleRecord } from "@/lib/engine/records";
import { aloneScope } from "@/lib/engine/start-scope";
import { codeConfig } from "@/lib/steps/code/config";
import { order } from "../completion/testing/order";
import { scriptEnvironment, templateNames } from "../completion/names";
import { findHints } from "./index";
import { explainTemplate } from "./template";

const flow = { runnel: 1, name: "", steps: [], edges: [] };
const CTX = { input: order, state: { vat: 0.2 }, last_output: { net: 9 } };
const python = { language: "python" };
const SYNTAX = { error: { reason: "syntax", message: "SyntaxError" } };

function hintsFor(code, { error, output = null, ctx = CTX, mode = "previous", record, ...settings } = {}) {
  const config = codeConfig.parse({ code, ...settings });
  const scope = aloneScope(flow, "step", ctx);
  const { names } = scriptEnvironment({ flow, stepKey: "step", config }, [scope]);
  const failure = error
    ? { reason: "exception", line: 1, ...(typeof error === "string" ? { message: error } : error) }
    : null;
  return findHints({
    config,
    names,
    scope,
    mode,
    record: idleRecord("succeeded", { output, error: failure, ...record }),
  });
}

test.each([
  [
    "result = state.vat * sum(l.qty for l in input.lines) + len(input.keys())",
    { ...python, error: "AttributeError: 'dict' object has no attribute 'vat'" },
    'result = state["vat"] * sum(l["qty"] for l in input["lines"]) + len(input.keys())',
  ],
  ["result = input.lines.map((l) => l.prce)", {}, "result = input.lines.map((l) => l.price)"],
  ["result = input.customer.firstName", {}, 'result = input.customer["first name"]'],
  ['result = input["Customer"]', { ...python, error: "KeyError: 'Customer'" }, 'result = input["customer"]'],
  ["result = input.net * 2", {}, "result = last_output.net * 2"],
  ["result = lastOutput.net", { error: "ReferenceError: 'lastOutput' is not defined" }, "result = last_output.net"],
  ["input.lines.length // how many", {}, "result = input.lines.length // how many"],
  ["const n = 1", { style: "script" }, "const n = 1\nreturn n"],
  ["total = 1\n", python, "total = 1\nresult = total\n"],
  [
    "return 1",
    { ...python, error: { reason: "syntax", message: "SyntaxError: 'return' outside function" } },
    "result = 1",
  ],
  ["result = JSON.stringify({ a: 1 }, null, 2)", { output: '{"a":1}' }, "result = { a: 1 }"],
  ["import json\nresult = json.dumps([1])", { ...python, output: "[1]" }, "import json\nresult = [1]"],
  [
    'result = first_row(raw.decode())["Name"]',
    { ...python, error: "KeyError: 'Name'", ctx: { input: { file: { base64: btoa("\xef\xbb\xbfName\r\n") } } } },
    'result = first_row(raw.decode("utf-8-sig"))["Name"]',
  ],
  [
    "const { createHash: h } = require('crypto');\nconst _ = require('lodash')",
    { error: "ReferenceError: 'require' is not defined" },
    'import { createHash as h } from "crypto";\nimport _ from "lodash"',
  ],
  ['import _ from "lodahs"', { error: 'Library "lodahs" is not allowed.' }, 'import _ from "lodash"'],
  ['import _ from "npm:lodash@4"', { error: 'Library "npm:lodash@4" is not allowed.' }, 'import _ from "lodash"'],
])("fixes %j", (code, given, fixed) => {
  expect(hintsFor(code, given)[0].fix.config).toEqual({ code: fixed });
});

test.each([
  ['result = fetch("https://api.example.com/a")', {}, { networkAccess: { allowedHostnames: ["api.example.com"] } }],
  ["result = fetch(input.customer.email)", {}, { networkAccess: "on" }],
  ['import sharp from "sharp"', { error: 'Library "sharp" is not allowed.' }, { runtime: "container" }],
  [
    'import pandas as pd, json\nfrom bs4 import BeautifulSoup\nimport requests\npd.read_excel(requests.get(f"https://a.example/{1}"))',
    { ...python, error: "ModuleNotFoundError: No module named 'pandas'" },
    {
      runtime: "container",
      requirements: "pandas\nbeautifulsoup4\nrequests\nopenpyxl",
      networkAccess: { allowedHostnames: ["pypi.org", "files.pythonhosted.org", "a.example"] },
    },
  ],
  [
    "import pandas, PIL",
    {
      ...python,
      runtime: "container",
      requirements: ["Pandas==2.2"],
      networkAccess: "on",
      error: "No module named 'PIL'",
    },
    { requirements: "Pandas==2.2\nPillow" },
  ],
  [
    "import curses",
    { ...python, error: "No module named 'curses'. The pyodide runtime lacks this part of the standard library." },
    { runtime: "container" },
  ],
  ["result = 1", { record: { stats: { cpuTimeMs: 3000, wallTimeMs: 3000 } } }, { runtime: "v8" }],
  [
    "output = 1",
    {
      style: "output",
      error: { reason: "timeout", message: "" },
      record: { limits: { timeoutMs: 5000 }, stats: { cpuTimeMs: 1, wallTimeMs: 5000 } },
    },
    { timeoutMs: 20_000 },
  ],
  [
    'result = await collections.list("pens")',
    { collections: ["inks"], error: 'Error: This step may not use the collection "pens".' },
    { collections: ["inks", "pens"] },
  ],
  ["return $data.a", {}, { style: "script" }],
  ["output = { n: input.a }", {}, { style: "output" }],
  ["async function main() { return context.trigger }", {}, { style: "main" }],
  ["return customer.email", { error: "ReferenceError: customer is not defined" }, { style: "variables" }],
  ['print(parameters["a"])', python, { style: "parameters" }],
  ["console.log(JSON.stringify(input))", {}, { style: "print" }],
  ["result = last_output", { style: "script" }, { style: "transform" }],
  ["const result = input.lines.length; output = { total: result }", { error: "TypeError" }, { style: "output" }],
  ["let result = 0; result += 1; let output = []; output.push({ result })", {}, { style: "output" }],
  ["function main() { let result; result = 1; return result }", {}, { style: "main" }],
  ["const main = () => { for (const a of []) { var result = a } return result }", {}, { style: "main" }],
  ["export default async function () { return 1 }", {}, { style: "main" }],
  ["const f = ($data) => $data; return f($data)", {}, { style: "script" }],
  ["import json\ndef f():\n  result = 1\n  return result\nprint(json.dumps(f()))", python, { style: "parameters" }],
  ["def f(n):\n  return n\nresult = f(1)", SYNTAX, { language: "python", style: "transform" }],
  ["result = len(input)", { error: "ReferenceError: len is not defined" }, { language: "python", style: "transform" }],
  ["# all\nresult = 1", { ...SYNTAX, style: "main", runtime: "v8" }, { language: "python", style: "transform" }],
  ["const n: number = 1; output = n", SYNTAX, { language: "typescript", style: "output" }],
  ["result = input.a!.b", SYNTAX, { language: "typescript", style: "transform" }],
  ["const n = 1; result = n", { ...python, ...SYNTAX }, { language: "javascript", style: "transform" }],
])("changes a setting for %j", (code, given, changes) => {
  expect(hintsFor(code, given)[0].fix.config).toEqual(changes);
});

test("an empty state in Node mode is one hint, and a template in code is pointed out", () => {
  expect(hintsFor("result = state.vat", { mode: "node", ctx: {} })).toMatchObject([{ fix: { mode: "previous" } }]);
  expect(hintsFor('result = "VAT {state.vat}"')[0].message).toContain("never a template");
});

test.each([
  "// only a comment",
  "result = input.nick ?? input.customer.phone?.length",
  "const state = { own: 1 }; result = state.own",
  "input.extra = 1; result = input.extra",
  "const output = 1, context = 2; return output + context",
  "function main() { return 1 }\nresult = main()",
  "const output = { a: 1 }; result = output",
  "let result; function fill() { result = 1 } fill(); console.log(JSON.stringify(result))",
  "result = [1].map((input) => input.x) // $data.a",
  'result = input.customer.hasOwnProperty("a") && `${state.vat}`',
  "result = input.lines.filter((l) => l.discount > 0)",
])("has nothing to say about %j", (code) => {
  expect(hintsFor(code)).toEqual([]);
});

test.each(["result = {", "if (input.a", "result = input.", "const a = 1 +"])(
  "half-typed %j is no other language",
  (code) => {
    expect(hintsFor(code, SYNTAX)).toEqual([]);
  },
);

test("in Python only a global result is the script's value", () => {
  const body = "  result = 1\nfill()";
  expect(hintsFor(`def fill():\n${body}`, python)[0].message).toContain("gives no value");
  expect(hintsFor(`def fill():\n  global result\n${body}`, python)).toEqual([]);
});

test("a template shows its value, or its fault with a fix", () => {
  const scope = aloneScope(flow, "step", CTX);
  const explain = (text, allowsSecrets = false) =>
    explainTemplate(text, { scope, names: templateNames([scope]), allowsSecrets });
  expect(explain("plain")).toBeUndefined();
  expect(explain("{{vat}}")).toEqual({ text: "0.2" });
  expect(explain("VAT {state.vat}").fix.template).toBe("VAT {{state.vat}}");
  expect(explain("{{vat}} {{input.custmer.email}}").fix.template).toBe("{{vat}} {{input.customer.email}}");
  expect(explain("{{inpt.lines[0].sku}}").fix.template).toBe("{{input.lines[0].sku}}");
  expect(explain("{{vat-1}}").fix.template).toBe("{{vat - 1}}");
  expect(explain("Bearer {{secrets.KEY}}", true).text).toBe('"Bearer ••••••"');
  expect(explain("{{secrets.KEY}}").isFault).toBe(true);
});

test.each([
  [
    "fetch(input['url'])",
    { ...python, error: "NameError: name 'fetch' is not defined" },
    "from runnel import fetch\nfetch(input['url'])",
  ],
  [
    "find_order({})",
    { ...python, tools: ["find-order"], error: "NameError: name 'find_order' is not defined" },
    "from runnel import tools\ntools.find_order({})",
  ],
  [
    "result = await find_order()",
    { runtime: "container", tools: ["find-order"] },
    'import { tools } from "runnel";\nresult = await tools.find_order()',
  ],
])("%s is offered the runnel module", (code, options, fixed) => {
  expect(hintsFor(code, options)[0].fix.config).toEqual({ code: fixed });
});

test("Python that fetches with the network off is offered its host", () => {
  const code = "from runnel import fetch\nresult = fetch('https://api.shop.test/orders').json()";
  const [{ fix }] = hintsFor(code, { ...python, error: "runnel.FetchError: Network access is disabled" });
  expect(fix.config).toEqual({ networkAccess: { allowedHostnames: ["api.shop.test"] } });
});

test.each([
  ["return _input.all()", { ...python, ...SYNTAX }, "n8n's Python"],
  ["import wmill\nresult = wmill.get_state()", { ...python, error: "No module named 'wmill'" }, "Windmill server"],
])("says what another product has for %j", (code, given, words) => {
  expect(hintsFor(code, given)).toEqual([{ message: expect.stringContaining(words) }]);
});

test("says what to write for n8n's name in a field", () => {
  const setting = { scope: aloneScope(flow, "step", CTX), names: [], allowsSecrets: false };
  expect(explainTemplate("{{ $json.net }}", setting).text).toContain("write last_output");
});
