import { expect, test } from "vitest";
import { findStep } from "@/lib/flow/graph";
import { flowOf, loop, script, wiring } from "../testing/flows";
import { renameStep } from "./rename";

/** Renames `old`, which runs just before `reader`. */
function rename(reader, { to = "fresh", old = {}, edges = "" } = {}) {
  const flow = flowOf(["start", { key: "old", kind: "code", ...old }, reader], `start>old old>reader ${edges}`);
  const renamed = renameStep(flow, "old", to);
  return { ...renamed, config: findStep(renamed.flow, "reader").step.config };
}

const python = { language: "python" };

test.each([
  [`result = [steps.old, steps?.old.n, steps["old"], steps['old'], \`\${steps.old}\`]`, {}],
  [`const { old: value } = steps; result = "old" in steps && value`, {}],
  [`result = (steps as any).old as number + steps!.old`, { language: "typescript" }],
  [`result = [steps["old"], steps.get('old', 1), f"{steps['old']}", "old" in steps]`, python],
  [`return $steps.old.output`, { style: "script" }],
  [`function main() { return [context.old.body, context.getStep("old"), getStep("old")] }`, { style: "main" }],
  [`return old.total + input.old.total`, { style: "variables" }],
  [`print(old["n"], input["old"])`, { ...python, style: "print" }],
  [`print(parameters["old"])`, { ...python, style: "parameters" }],
])("rewrites %s", (code, config) => {
  const { config: after, leftovers } = rename(script("reader", code, config));
  expect(after.code).toBe(code.replaceAll("old", "fresh"));
  expect(leftovers).toEqual([]);
});

test.each([
  [
    `// steps.old\nconst old = "steps.old"; result = [old, input.old, last_output.old, steps.older, input.steps.old]`,
    {},
  ],
  [`# steps["old"]\nold = input["old"]\nresult = "steps['old']"`, python],
  [`output = input.old`, { style: "output" }],
  [`return [1].map((old) => old + 1)`, { style: "variables" }],
  [`print(dict(old=1))`, { ...python, style: "print" }],
])("leaves alone %s", (code, config) => {
  expect(rename(script("reader", code, config))).toMatchObject({ config: { code }, rewritten: 0, leftovers: [] });
});

test.each([
  [`const { old, start } = steps; result = old`, {}, "fresh", `const { fresh: old, start } = steps; result = old`],
  [`return { old }`, { style: "variables" }, "fresh", `return { old: fresh }`],
  [`const sum = 1; return old + sum`, { style: "variables" }, "sum", `const sum = 1; return input["sum"] + sum`],
  [`return old`, { style: "variables" }, "class", `return input["class"]`],
  [`return old`, { style: "variables" }, "crypto", `return input["crypto"]`],
  [`return context.old.body`, { style: "main" }, "trigger", `return context.getStep("trigger").body`],
  [
    `return [context?.["old"], getStep("old")]`,
    { style: "main" },
    "utils",
    `return [context.getStep("utils"), getStep("utils")]`,
  ],
  [`print(old)`, { ...python, style: "print" }, "list", `print(input["list"])`],
])("keeps the meaning of %s", (code, config, to, expected) => {
  expect(rename(script("reader", code, config), { to }).config.code).toBe(expected);
});

test.each([
  [`const name = "old"\nresult = steps[name]`, {}, 2, "worked out as it runs"],
  [`const all = steps\nresult = all.old`, {}, 1, "as a whole"],
  [`result = 1\nfunction read(steps) { return steps.old }`, {}, 2, "its own steps"],
  [`return context.steps.find((step) => step.reference === "old")`, { style: "main" }, 1, "compares"],
  [`old = old + 1\nprint(old)`, { ...python, style: "print" }, 1, "new value"],
  [`result = (input.old`, {}, 1, "syntax error"],
  [``, { scriptId: "saved" }, undefined, "not kept in this flow"],
])("lists what it cannot rewrite in %s", (code, config, line, reason) => {
  const { config: after, leftovers } = rename(script("reader", code, config));
  expect(after.code).toBe(code);
  expect(leftovers).toEqual([{ step: "reader", line, reason: expect.stringContaining(reason) }]);
});

test.each([
  [`const { old } = context; return old`, "main", "trigger", "is not the step"],
  [`return customer.email`, "variables", "customer", "meant something else"],
  [`return parameters.customer`, "parameters", "customer", "meant something else"],
])("lists what the new key would hide in %s", (code, style, to, reason) => {
  expect(rename(script("reader", code, { style }), { to }).leftovers).toMatchObject([
    { reason: expect.stringContaining(reason) },
  ]);
});

test("renaming a step called trigger leaves the request alone", () => {
  const reader = script("reader", `return [context.trigger, context.getStep("trigger")]`, { style: "main" });
  const { flow } = renameStep(flowOf(["start", "trigger", reader], "start>trigger trigger>reader"), "trigger", "first");
  expect(flow.steps[2].config.code).toBe(`return [context.trigger, context.getStep("first")]`);
});

test("a key that JSONata or a template reads as a value is written so that it stays a key", () => {
  const reading = (kind, config) => rename({ key: "reader", kind, config }, { to: "null" }).config;
  expect(reading("expression", { expression: "$steps.old.n" }).expression).toBe("$steps.`null`.n");
  expect(reading("set-state", { values: { a: "{{input.a ?? old}}" } }).values.a).toBe("{{input.a ?? steps.null}}");
});

test("at a join, last_output is by key, under whatever name the style gives it", () => {
  const edges = "start>reader";
  expect(rename(script("reader", "result = last_output.old"), { edges }).config.code).toBe(
    "result = last_output.fresh",
  );
  expect(rename(script("reader", "output = input.old", { style: "output" }), { edges }).config.code).toBe(
    "output = input.fresh",
  );
});

test("an output variable keeps its name, and the key's uses change", () => {
  const old = { outputVariable: "total" };
  const code = "return [total, input.old]";
  expect(rename(script("reader", code, { style: "variables" }), { old }).config.code).toBe(code);
});

test("templates are rewritten at any depth, and the text around them is not", () => {
  const body = (key) => ({
    list: [`old {{ steps.${key}.id ?? $steps["${key}"].output ?? "old" }} {{${key}.body}} {{input.old}}`],
  });
  const { config, rewritten } = rename({
    key: "reader",
    kind: "http",
    config: { method: "POST", url: "{{old}}", body: body("old") },
  });
  expect(config).toMatchObject({ url: "{{fresh}}", body: body("fresh") });
  expect(rewritten).toBe(4);
});

test("a bare name in a step that cannot see the renamed one is someone else's", () => {
  const flow = flowOf(
    ["start", "old", { key: "beside", kind: "http", config: { url: "{{old}}" } }],
    "start>old start>beside",
  );
  expect(renameStep(flow, "old", "fresh").flow.steps[2]).toBe(flow.steps[2]);
});

test("a template whose bare name the new key would capture is listed", () => {
  expect(rename({ key: "reader", kind: "http", config: { url: "{{fresh}}" } }).leftovers[0].reason).toContain(
    "now means this step",
  );
});

test("edges, loops, conditions, JSONata, fallbacks and the Input ctx all follow", () => {
  const build = (key) =>
    flowOf(
      [
        { key: "start", kind: "trigger", config: { sample: { steps: { [key]: 1 } } } },
        key,
        loop(
          "each",
          [
            { key: "check", kind: "condition", config: { expression: `steps.${key}.n > 1` } },
            { key: "shape", kind: "expression", config: { expression: `$steps.${key}[0].old & $steps.\`${key}\`` } },
            {
              ...script("risky", ""),
              onError: { fallbacks: [{ config: { code: `result = steps.${key}` } }, { value: "old" }] },
            },
          ],
          "check:true>shape shape>risky",
          `{{${key}.rows}}`,
        ),
      ],
      `start>${key} ${key}>each`,
    );
  const { flow, leftovers } = renameStep(build("old"), "old", "fresh");
  expect(flow).toEqual(build("fresh"));
  expect(wiring(flow)).toContain("fresh>each");
  expect(leftovers).toEqual([]);
});

test.each([
  [
    "a {{steps.old.n + $steps['old'].output.n}} b {{{ old, n: old.n }}}",
    "fresh",
    "a {{steps.fresh.n + $steps['fresh'].output.n}} b {{{ old: fresh, n: fresh.n }}}",
  ],
  ["{{old.map((l) => l.n + old.n)}}", "l", '{{steps["l"].map((l) => l.n + steps["l"].n)}}'],
  ["{{input.old.map((old) => old + 'steps.old')}}", "fresh", "{{input.old.map((old) => old + 'steps.old')}}"],
])("the expressions in %s keep their meaning", (v, to, expected) => {
  const { config, leftovers } = rename({ key: "reader", kind: "set-state", config: { values: { v } } }, { to });
  expect([config.values.v, leftovers]).toEqual([expected, []]);
});
