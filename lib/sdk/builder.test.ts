import { expect, test } from "vitest";
import { defineFlow, join } from "./builder";

test("steps, ports, joins and loop bodies become a flow file", () => {
  const flow = defineFlow({ name: "Built" }, (flow) => {
    const call = flow.trigger("start").http("call", { url: "https://example.com" }, { name: "Call" });
    const each = call.loop("each", {
      items: "{{last_output}}",
      body(pass) {
        join(pass.setState("a", {}), pass.setState("b", {})).code("c", { code: "result = 1" });
      },
    });
    join(each, call.on("error")).setState("end", { values: { id: 9007199254740993n } });
  });
  const body = {
    steps: [
      { key: "a", kind: "set-state", config: {} },
      { key: "b", kind: "set-state", config: {} },
      { key: "c", kind: "code", config: { code: "result = 1" } },
    ],
    edges: [
      { from: "a", to: "c" },
      { from: "b", to: "c" },
    ],
  };
  expect(flow).toEqual({
    runnel: 1,
    name: "Built",
    steps: [
      { key: "start", kind: "trigger", config: {} },
      { key: "call", kind: "http", name: "Call", config: { url: "https://example.com" } },
      { key: "each", kind: "loop", config: { items: "{{last_output}}", body } },
      { key: "end", kind: "set-state", config: { values: { id: 9007199254740993n } } },
    ],
    edges: [
      { from: "start", to: "call" },
      { from: "call", to: "each" },
      { from: "each", to: "end" },
      { from: "call", to: "end", port: "error" },
    ],
  });
});

test.each([
  [(start) => start.code("start", {}), "Another step has the same key"],
  [(start) => start.code("a", { language: "python", style: "main" }), 'Step "a", field "style"'],
  [(start) => start.condition("a", { expression: "true" }).code("b", {}), '"out"'],
  [
    (start) => start.loop("a", { items: [1], body: (pass) => join(pass.code("b", {}), start).code("c", {}) }),
    "do not cross",
  ],
])("a flow with errors is refused: %#", (add, cause) => {
  expect(() => defineFlow({}, (flow) => add(flow.trigger("start")))).toThrow(cause);
});
