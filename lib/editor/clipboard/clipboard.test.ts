import { expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { allSteps, findStep } from "@/lib/flow/graph";
import { stringifyJson } from "@/lib/flow/json-text";
import { flowOf, loop, script, wiring } from "../testing/flows";
import { copyOf } from "./copy";
import { paste, readPasted } from "./paste";

const HERE = { x: 0, y: 0 };
const copied = (flow, ids) => readPasted(stringifyJson(copyOf(flow, new Set(ids))));

test("pasted steps get free keys, and refer to each other and not to the originals", () => {
  const flow = flowOf(
    ["start", "a", loop("each", [script("b", "result = [steps.a, steps.start]")], "", "{{a}}")],
    "start>a a>each",
  );
  const { flow: next, ids } = paste(flow, copied(flow, ["a", "each"]), null, HERE);
  expect(ids).toEqual(["a_2", "each_2"]);
  expect(wiring(loadFlow(next))).toBe("a>each a_2>each_2 start>a");
  expect(findStep(next, "b_2").step.config.code).toBe("result = [steps.a_2, steps.start]");
  expect(findStep(next, "each_2").step.config.items).toBe("{{a_2}}");
  expect(findStep(next, "b").step).toBe(findStep(flow, "b").step);
});

test("a whole flow pasted into another brings its notes and variables, but no second trigger", () => {
  const rest = { notes: [{ text: "Read me" }], variables: [{ name: "id", type: "number", value: 2n ** 70n }] };
  const text = stringifyJson(flowOf(["start", "a"], "start>a", rest));
  const { flow, remarks } = paste(
    flowOf(["start"], "", { notes: [{ text: "Mine" }] }),
    readPasted(`\uFEFF${text}`),
    null,
    HERE,
  );
  expect(allSteps(flow).map(({ step }) => step.key)).toEqual(["start", "a"]);
  expect(flow.notes.map(({ id }) => id)).toEqual(["note", "note_2"]);
  expect(flow.variables).toEqual(rest.variables);
  expect(remarks.join()).toContain("one trigger");
});

test("steps of other products become code steps, alone or in a list", () => {
  const one = { nodeType: "code", name: "Add VAT!", config: { code: "output = 1" } };
  expect(readPasted(JSON.stringify(one)).steps).toMatchObject([
    { key: "add_vat", kind: "code", config: { style: "output" } },
  ]);
  const two = [
    { type: "run_script", config: { code: "return 1" } },
    { type: "transform-data", config: { script: "return 2" } },
  ];
  expect(readPasted(JSON.stringify(two)).steps.map(({ key, config }) => [key, config.style])).toEqual([
    ["code", "script"],
    ["code_2", "variables"],
  ]);
});

test.each([
  ["result = input.lines.map((line) => line.qty)", {}],
  ["console.log(input)", {}],
  ["const total: number = input.net\nresult = total", { language: "typescript" }],
  ["import json\nresult = [x for x in input]", { language: "python" }],
  ["result = len(input)", { language: "python" }],
  ["print(parameters['a'])", { language: "python", style: "parameters" }],
  ["output = input.a", { style: "output" }],
  ["async function main() { return context.trigger }", { style: "main" }],
  ["return $data.id", { style: "script" }],
])("the script %j becomes a code step", (code, config) => {
  expect(readPasted(code).steps[0].config).toEqual({ code, ...config });
});

test("a fenced script loses its fence and its Windows line ends", () => {
  expect(readPasted("```python\r\nresult = 1\r\n```\r\n").steps[0].config).toEqual({
    language: "python",
    code: "result = 1\n",
  });
});

test.each([
  ["  ", "no text"],
  ["Dear all, the flow (our first) is ready.", "neither steps nor"],
  ["https://example.com/orders?id=1", "neither steps nor"],
  ["id,name\n1,Ada\n2,Grace", "neither steps nor"],
  ['{"order": 1, "kind": "book"}', "holds no steps"],
  ["null", "holds no steps"],
  ['{"steps": [\n  {"key": "a",}', "line 2"],
  ['{"runnel": 2, "steps": []}', "format 2"],
  ['{"key": "a", "kind": "teleport"}', 'no kind "teleport"'],
  ['[{"key": "a", "kind": "code"}, 5]', "Entry 2 of 2"],
  ["[".repeat(1000), "levels deep"],
  ["x = 1\n".repeat(200_000), "1 MB"],
])("text without steps is refused with the cause (%#)", (text, cause) => {
  expect(() => readPasted(text)).toThrow(cause);
});
