import fc from "fast-check";
import { expect, test } from "vitest";
import { pathsInExpression, requiredPaths } from "./expression-syntax";
import { fillValue } from "./template";
import { parseTemplate } from "./template-syntax";
import { fillAsReleased } from "./testing/released-template";

const outline = (text) => parseTemplate(text).map((part) => (typeof part === "string" ? part : [part.code]));

test.each([
  "input.rows.map((r) => ({ a: { b: r }}))",
  "{a: {b: 1}}",
  "{ a, b }",
  '{"a": 1, ...input}',
  'input.a + \'}}\' + "\\"}}"',
  "`a${{ b: `}}${1}` }.b}}}`",
  "input.a.replace(/}}['\"/]\\//g, '')",
  "input.a / 2 / input.b",
  "input.in / 2 + '/'",
  "(input.a) / 2 + '/'",
  "typeof /'/",
  "1 /* }} ' */ + 1",
  "input.xs.map((x) => { // it's\n return x })",
  "input.a ?? [input.b]",
  "$now",
  "input.at ?? $now.year",
])("{{%s}} is one expression", (code) => {
  expect(outline(`a{{${code}}}}b{{c}}`)).toEqual(["a", [code], "}b", [undefined]]);
});

test.each([
  ["{{{input.n + 1}}: 2}", ["{", ["input.n + 1"], ": 2}"]],
  ["{{1 + 1; // two }}!", [["1 + 1"], "!"]],
  ["{{a), (b}} {{c + 1}}", [[undefined], " ", ["c + 1"]]],
  ["{{it's}} {{c + 1}}", [[undefined], " ", ["c + 1"]]],
  ["open {{input.n + (1", ["open {{input.n + (1"]],
])("%s", (text, parts) => expect(outline(text)).toEqual(parts));

test("many placeholders that never end are each refused", () => {
  expect(parseTemplate("{{ [{{ }}".repeat(20_000)).filter(({ code }) => code === undefined)).toHaveLength(20_000);
});

test("an expression's paths leave out fields, keys and methods", () => {
  expect(pathsInExpression('f({ secrets: steps.a["b c"].trim(), x: `${vars?.v}` }, "item.y")')).toEqual([
    ["f"],
    ["steps", "a", "b c"],
    ["vars", "v"],
  ]);
  expect(requiredPaths("steps.a.map((item) => item.n)")).toEqual([["steps", "a"]]);
  expect(requiredPaths("(steps.a ?? []).length")).toEqual([]);
});

test("every template that the first release accepted gives the same value", () => {
  const values = { a: "text", n: 2, "n-1": 7, none: null, xs: [1, { a: "{{n}}" }], "}}": "odd", 1: "one", true: 0 };
  const input = { ...values, DateTime: { now: 1 }, Math: { PI: 3 }, helpers: 4, typeof: 5 };
  const record = { output: values, logs: [], stats: {} };
  const ancestors = [{ step: { key: "s" }, record }];
  const scope = { input, event: { body: input }, lastOutput: values, state: { k: 1 }, vars: values, ancestors };

  const one = (...texts) => fc.constantFrom(...texts);
  const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
  const many = (part, maxLength) => fc.array(part, { maxLength }).map((texts) => texts.join(""));
  const space = one("", "", " ", "\n");
  const root = one("input", "vars", "s", "s.body", "steps.s", "$steps.s.output", "$trigger.body", '["a"]', "k");
  const bare = one("DateTime", "DateTime.now", "Math.PI", "helpers", "typeof", "1", "true", "null", "2.5", "n-1");
  const key = one(".a", ".n", ".n-1", "?.none", ".xs", "[1]", ".length", '["}}"]', "?.['a']", ".no");
  const path = fc.oneof(joined(root, many(key, 2)), bare);
  const text = one('"{{"', "'}}'", "'a\\'", '"\\"`"', "'//'", '"/*"');
  const literal = fc.oneof(text, one("-1", "1e3", "null", "false", '{"a":{"b":"}}"}}', "[[1],{}]"));
  const fallback = joined(space, one("??"), space, fc.oneof(path, literal));
  const placeholder = joined(one("{{"), space, fc.oneof(path, path, text), many(fallback, 2), space, one("}}"));
  const plain = one("{", "}", "}}", "{{", '"', "'", "`", "/", "(", "a: ", "...", " + ", "$now", "\\");
  const template = many(fc.oneof(placeholder, plain), 5);

  let accepted = 0;
  const property = fc.property(template, (written) => {
    let released;
    try {
      released = fillAsReleased(written, scope);
    } catch {
      return;
    }
    if (/\{\{.*\}\}/s.test(written)) accepted++;
    expect(fillValue(written, scope)).toEqual(released);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
  expect(accepted).toBeGreaterThan(1000);
});
