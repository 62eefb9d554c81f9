import { expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { parseJson } from "@/lib/flow/json-text";
import { flowText } from "./flow-text";

const values = { z: 9007199254740993n, a: 1 };
const keep = { key: "keep", kind: "set-state", config: { values } };
const flowWith = (inner) => ({
  runnel: 1,
  name: "A",
  steps: [keep, { key: "each", kind: "loop", config: { items: "{{input}}", body: { steps: [inner], edges: [] } } }],
  edges: [{ to: "each", from: "keep" }],
});

test("the order in which settings were made does not show in the file", () => {
  const one = flowWith({ key: "a", kind: "code", config: { code: "1", language: "python", odd: 1, extra: 2 } });
  const other = flowWith({ config: { extra: 2, odd: 1, language: "python", code: "1" }, kind: "code", key: "a" });
  expect(flowText(one)).toBe(flowText(other));
});

test("the file loads as the same flow, and users' data keeps its order and digits", () => {
  const flow = flowWith({ key: "a", kind: "code", config: {} });
  const loaded = loadFlow(parseJson(flowText(flow)));
  expect(loaded).toEqual(flow);
  expect(Object.entries(loaded.steps[0].config.values)).toEqual(Object.entries(values));
});
