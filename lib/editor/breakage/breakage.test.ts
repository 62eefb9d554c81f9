import { expect, test } from "vitest";
import { allSteps } from "@/lib/flow/graph";
import { detailOf } from "../problems";
import { flowOf, loop, script } from "../testing/flows";
import { brokenReads } from "./broken-reads";

const GIVES = "result = { total: 1, kept: 2, buyer: { name: 'a' }, lines: [{ cost: 1, qty: 2 }] }";
const OUTPUT = { total: 1, kept: 2, buyer: { name: "a" }, lines: [{ cost: 1, qty: 2 }] };
const START = { key: "start", kind: "trigger", config: { sample: { input: { id: 1 } } } };

/** The breakages of a flow in which `a` follows the trigger, and all steps are reached. */
function found(steps, edges = "a>b", { output = OUTPUT, a = script("a", GIVES) } = {}) {
  const flow = flowOf([START, a, ...steps], `start>a ${edges}`);
  const keys = allSteps(flow).map(({ step }) => step.key);
  const outputs = { byKey: new Map([["a", output]]), reached: new Set(keys) };
  return keys.flatMap((key) => brokenReads(flow, key, outputs).breakages);
}

const broken = (...given) => found(...given).map(({ step, name }) => `${step}:${name}`);

const python = (code) => script("b", code, { language: "python" });
const kind = (name, config, key = "b") => ({ key, kind: name, config });

test.each([
  [script("b", "result = last_output.net + last_output.kept + input.net"), "net"],
  [script("b", "result = steps.a.lines.map((l) => l.price * l.qty)"), "price"],
  [script("b", "const { net, buyer: { email: to }, kept } = last_output"), "net email"],
  [script("b", "const { lines } = steps['a']\nfor (const { price, qty } of lines) log(price)"), "price"],
  [script("b", "result = last_output.lines.reduce((sum, { price }) => sum + price, 0)"), "price"],
  [script("b", "return a.buyer?.email", { style: "variables" }), "email"],
  [script("b", "return $steps.a.output.net", { style: "script" }), "net"],
  [script("b", "output = input.net", { style: "output" }), "net"],
  [script("b", "last_output.net = 1 // last_output.net\nresult = 'last_output.net'"), ""],
  [python('result = sum(l["price"] for l in last_output["lines"]) + steps["a"].get("net", 0)'), "price net"],
  [
    kind("http", { url: "https://example.com/{{a.kept}}", body: { to: "{{a.buyer.email}}" }, method: "POST" }),
    "a.buyer.email",
  ],
  [kind("condition", { expression: "last_output.net > 0" }), "net"],
  [kind("expression", { expression: "$sum(lines.price) + $steps.a.net + kept" }), "price net"],
  [kind("expression", { expression: "lines[qty > 1].cost & $string(lines{'k': cost})" }), ""],
  [script("b", "result = (steps.a?.net ?? 0) * 1.25 + last_output.lines.length"), "net"],
  [kind("set-state", { values: { n: "{{a.net ?? 0}}", k: "{{a.body.kept}}" } }), "a.net"],
  [kind("set-state", { values: { n: "{{a.net * 2}}", p: "{{steps.a.lines.map((l) => l.price)}}" } }), "net price"],
  [kind("set-state", { values: { n: "{{a.buyer.name.length}}", d: "{{$now.year + Math.max(a.kept, id)}}" } }), ""],
  [kind("set-state", { values: { n: "{{steps.leftToValidation.net * 2}}" } }), ""],
])("%j reads %s", (step, names) => {
  expect(broken([step]).join(" ").replaceAll("b:", "")).toBe(names);
});

test("an output is followed through the steps that pass it on, and into a loop", () => {
  const steps = [
    kind("condition", { expression: "true" }, "check"),
    script("b", "result = last_output.net"),
    script("after", "result = last_output.net"),
    loop("each", [script("inner", "result = item.price")], "", "{{a.lines}}"),
    script("aside", "result = last_output.id"),
  ];
  expect(broken(steps, "a>check check:false>b b>after a>each start>aside")).toEqual(["b:net", "inner:price"]);
});

test.each([
  [script("b", "result = (steps.order?.net ?? 0) * 1.25"), "Line 1 reads order, but the flow has no such step."],
  [script("b", "const all = steps\nconst { order } = all"), "Line 2 reads order, but the flow has no such step."],
  [python('result = steps.get("order", {})'), "no such step"],
  [script("b", "return $steps.order?.output", { style: "script" }), "no such step"],
  [script("b", "function main() { return context.order ?? context.trigger }", { style: "main" }), "no such step"],
  [script("b", "function main() { return context.getStep('order') }", { style: "main" }), "no such step"],
  [script("b", "return Math.round(order.net) + id + a.kept", { style: "variables" }), "must be a field of the input"],
  [script("b", "return parameters.order?.net", { style: "parameters" }), "must be a field of the input"],
  [kind("condition", { expression: "steps.order?.net > 0" }), "no such step"],
  [kind("expression", { expression: "$steps.order.net" }), "no such step"],
  [kind("set-state", { values: { n: "{{steps.order.net ?? 0}}" } }), "no such step"],
  [kind("set-state", { values: { n: "{{(steps.order?.net ?? 0) * 2}}" } }), "no such step"],
  [kind("set-state", { values: { n: "{{order.net * 2}}" } }), "must be a field of the input"],
  [kind("set-state", { values: { n: "{{input.di * 2}}" } }), "input.di, which is not in the sample"],
  [kind("set-state", { values: { n: "{{order.net ?? 0}}", m: "{{city ?? 0}}" } }), "must be a field of the input"],
  [
    kind("set-state", { values: { n: "{{input.di}}", m: "{{input.nick ?? 0}}" } }),
    "input.di, which is not in the sample",
  ],
  [script("b", "result = steps.aside"), "which does not run before this step"],
  [script("b", "result = state.vat ?? 0"), "which no earlier step puts in state"],
  [script("b", "result = vars.rate ?? 0"), "no such variable"],
  [script("b", "function main() { let result = 1; return result }"), "written for the Main style"],
])("%j is told what the flow lacks", (step, words) => {
  expect(found([step, "aside"], "a>b start>aside").map(detailOf)).toEqual([expect.stringContaining(words)]);
});

test("a webhook that gives its request as an item gives the body under `body`", () => {
  const config = { type: "webhook", asItem: true, sample: { event: { body: { amount: 5 } } } };
  const reader = script("a", "return { big: $json.body.amount > 100 }", { style: "n8n", each: true });
  const flow = flowOf([{ ...START, config }, reader], "start>a");
  expect(brokenReads(flow, "a", { byKey: new Map(), reached: new Set(["a"]) }).breakages).toEqual([]);
});

test("a disabled step is named, and so is the trigger when a step has come to follow it", () => {
  const a = { ...script("a", GIVES), disabled: true };
  expect(
    found([script("b", "result = steps.a.total\nresult += last_output.total ?? 0")], "a>b", { a }).map(detailOf),
  ).toEqual(["Line 1 reads a, which is disabled.", "Line 2 reads total, which start does not give in the sample."]);
});

test.each([
  [
    "a field that the step sets on other data",
    "result = { ok: 1 }; if (input.bad) result.error = 1",
    { ok: 1 },
    "last_output.error ?? 0",
  ],
  ["a field of data from outside", "result = input", { id: 1 }, "[last_output.id, last_output.coupon ?? 0]"],
  ["a search that found nothing", "result = input.find()", null, "last_output?.id"],
  ["a list that is empty", "result = { lines: [] }", { lines: [] }, "last_output.lines.map((l) => l.price)"],
  ["the length of a text", "result = 'ab'", "ab", "last_output.length"],
])("%s raises nothing", (_what, gives, output, reads) => {
  expect(broken([script("b", `result = ${reads}`)], "a>b", { a: script("a", gives), output })).toEqual([]);
});

test("an error path gets the failure, and not the step's usual output", () => {
  expect(broken([script("b", "result = last_output.message")], "a:error>b")).toEqual([]);
});

test("the warning names the line and the step, also when that gives no object", () => {
  expect(found([script("b", "\nresult = last_output.net")], "a>b", { output: 7 }).map(detailOf)).toEqual([
    "Line 2 reads net, which a does not give.",
  ]);
});
