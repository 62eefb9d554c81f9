import { expect, test } from "vitest";
import { detailOf } from "../problems";
import { flowOf, loop, script } from "../testing/flows";
import { brokenReads } from "./broken-reads";
import { outputChange } from "./vanished";

const BEFORE = { net: 1, kept: 2, buyer: { email: "a" }, lines: [{ price: 1, qty: 2 }] };
const AFTER = { total: 1, kept: 2, buyer: {}, lines: [{ cost: 1, qty: 2 }] };

function broken(steps, edges = "a>b", after = AFTER) {
  const flow = flowOf(["start", "a", ...steps], `start>a ${edges}`);
  return brokenReads(flow, outputChange("a", BEFORE, after)).map(({ step, name }) => `${step}:${name}`);
}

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
])("%j reads %s", (step, names) => {
  expect(broken([step]).join(" ").replaceAll("b:", "")).toBe(names);
});

test("an output is followed through the steps that pass it on, and into a loop", () => {
  const steps = [
    kind("condition", { expression: "true" }, "check"),
    script("b", "result = last_output.net"),
    script("after", "result = last_output.net"),
    loop("each", [script("inner", "result = item.price")], "", "{{a.lines}}"),
    script("aside", "result = last_output.net"),
  ];
  expect(broken(steps, "a>check check:false>b b>after a>each start>aside")).toEqual(["b:net", "inner:price"]);
});

test("a list that is now empty has lost no fields", () => {
  expect(outputChange("a", BEFORE, { ...BEFORE, lines: [], more: 1 })).toBeUndefined();
});

test("the warning names the line and the step that changed", () => {
  const flow = flowOf(["start", "a", script("b", "\nresult = last_output.net")], "start>a a>b");
  expect(brokenReads(flow, outputChange("a", BEFORE, null)).map(detailOf)).toEqual([
    "Line 2 reads net, which a no longer gives.",
  ]);
});
