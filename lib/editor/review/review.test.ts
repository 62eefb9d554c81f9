import { describe, expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { flowChanges, hasChanges } from "./changes";
import { jsonChanges } from "@/lib/flow/json-changes";
import { codeChanges } from "./code-changes";
import { reachChanges } from "./reach";

const start = { key: "start", kind: "trigger" };
const flowOf = (steps, rest = {}) => loadFlow({ runnel: 1, steps, ...rest });
const code = (key, config, rest = {}) => ({ key, kind: "code", config, ...rest });
const loop = (...steps) => ({ key: "each", kind: "loop", config: { items: "{{input}}", body: { steps } } });
const summary = ({ steps }) => steps.map(({ step, change }) => `${change} ${step.key}`);

describe("changes between values", () => {
  test("an item inserted in a list is one change", () => {
    expect([...jsonChanges([1, 2, 3], [0, 1, 2, 3])]).toEqual([{ path: [0], after: 0 }]);
  });

  test("null differs from absent, and inherited names are not fields", () => {
    expect([...jsonChanges({ a: null }, { constructor: 1 })]).toEqual([
      { path: ["a"], before: null },
      { path: ["constructor"], after: 1 },
    ]);
  });
});

describe("changes between flows", () => {
  test("what only the editor uses is no change, nor is writing out a default", () => {
    const after = flowOf(
      [
        { ...start, config: { sample: { input: 1 } } },
        code("a", { language: "javascript" }, { position: { x: 1, y: 2 }, pinned: { output: 1 } }),
      ],
      { notes: [{ text: "Hello" }] },
    );
    expect(hasChanges(flowChanges(flowOf([start, code("a", {})]), after))).toBe(false);
  });

  test("a setting that does not apply is no change until it does", () => {
    const startOn = (config) => flowOf([{ ...start, config }]);
    const [live, draft] = [startOn({ type: "webhook" }), startOn({ type: "webhook", cron: "0 9 * * *" })];
    expect(hasChanges(flowChanges(live, draft))).toBe(false);
    expect(flowChanges(undefined, draft).steps[0].after).toEqual({ type: "webhook" });
    expect(hasChanges(flowChanges(live, draft, "whole"))).toBe(true);
    const [switched] = flowChanges(live, startOn({ type: "schedule", cron: "0 9 * * *" })).steps;
    expect(switched.after).toMatchObject({ type: "schedule", cron: "0 9 * * *" });
  });

  test("a change inside a loop belongs to the inner step", () => {
    const before = flowOf([start, loop(code("a", { code: "1" }), code("b", {}))]);
    const after = flowOf([start, loop(code("a", { code: "2" }), code("c", {}))]);
    expect(summary(flowChanges(before, after))).toEqual(["changed a", "added c", "removed b"]);
  });

  test("moving a step into a loop is a change", () => {
    expect(summary(flowChanges(flowOf([loop(), code("a", {})]), flowOf([loop(code("a", {}))])))).toEqual(["changed a"]);
  });

  test("the order of branches in the file is a change, and that of a chain is none", () => {
    const [a, b] = [code("a", {}), code("b", {})];
    const swapped = (...pairs) => {
      const edges = pairs.map(([from, to]) => ({ from, to }));
      return flowChanges(flowOf([start, a, b], { edges }), flowOf([start, b, a], { edges }));
    };
    expect(swapped(["start", "a"], ["start", "b"]).settings.after.order).toEqual(["start", "b", "a"]);
    expect(hasChanges(swapped(["start", "a"], ["a", "b"]))).toBe(false);
  });

  test("edges and variables are compared", () => {
    const version = (port, value) =>
      flowOf([code("a", {}), code("b", {})], {
        edges: [{ from: "a", to: "b", port }],
        variables: [{ name: "vat", type: "number", value }],
      });
    expect(flowChanges(version("out", 1), version("error", 2))).toMatchObject({
      addedEdges: ["a (error) → b"],
      removedEdges: ["a → b"],
      settings: { before: { vars: { vat: 1 } }, after: { vars: { vat: 2 } } },
    });
  });
});

describe("what a flow may touch", () => {
  const variables = [{ name: "api", type: "string", value: "https://shop.example/v1" }];
  const reach = (...steps) =>
    reachChanges(undefined, { flow: flowOf(steps, { variables }), frozen: [] }).map(
      ({ kind, name }) => `${kind} ${name}`,
    );
  const http = (config, rest = {}) => ({ key: "call", kind: "http", config, ...rest });

  test.each([
    ["https://API.example.com:8443/a/{{input.id}}?b={{input.b}}", "api.example.com:8443"],
    ["https://trusted.example@other.example/", "other.example"],
    ["{{vars.api}}/orders", "shop.example"],
    ["{{input.url}}", "*"],
    ["https://{{input.tenant}}.example.com/", "*"],
    ["https://example.com{{input.rest}}", "*"],
  ])("the host of %s is %s", (url, host) => expect(reach(http({ url }))).toEqual([`host ${host}`]));

  test("secrets, connections and fallbacks count", () => {
    const fallbacks = [{ config: { url: "https://spare.example" } }, { value: 1 }];
    const call = http(
      { url: "/a", connection: "crm", headers: { key: "{{secrets.KEY}}" } },
      { onError: { fallbacks } },
    );
    const hook = { ...start, config: { type: "webhook", auth: { type: "bearer", secret: "HOOK" } } };
    expect(reach(hook, call)).toEqual(["secret HOOK", "connection crm", "secret KEY", "host spare.example"]);
  });

  test("a script's grants count, defaults too, unless it is disabled", () => {
    expect(reach(loop(code("a", { style: "script", networkAccess: "on", tools: ["mail"] })))).toEqual([
      "host *",
      "collection *",
      "tool mail",
    ]);
    expect(reach(code("a", { runtime: "daytona" }))).toEqual(["host *"]);
    expect(reach(code("a", { networkAccess: "on" }, { disabled: true }))).toEqual([]);
  });

  test("what is new comes first", () => {
    const allowing = (...allowedHostnames) => ({
      flow: flowOf([code("a", { networkAccess: { allowedHostnames } })]),
      frozen: [],
    });
    const changes = reachChanges(allowing("old.example", "kept.example"), allowing("kept.example", "new.example"));
    expect(changes.map(({ change, name }) => `${change} ${name}`)).toEqual([
      "added new.example",
      "kept kept.example",
      "removed old.example",
    ]);
  });
});

test("a conflict counts pins and tests, which a review leaves out", () => {
  const before = flowOf([code("a", {})]);
  const after = flowOf([code("a", {}, { pinned: { output: 1 } })], { tests: [{ name: "t", expected: 1 }] });
  expect(hasChanges(flowChanges(before, after))).toBe(false);
  expect(flowChanges(before, after, "whole")).toMatchObject({
    steps: [{ change: "changed" }],
    settings: { after: { tests: [{}] } },
  });
});

test("frozen code is compared, with what each side's scripts may touch", () => {
  const flow = flowOf([code("a", { scriptId: "s" })]);
  const frozen = (host, source) => [
    {
      kind: "script",
      id: "s",
      name: "Gross",
      content: { style: "transform", language: "javascript", allowed_hosts: [host] },
    },
    { kind: "tool", id: host, name: "find", content: flowOf([code("look", { code: source })]) },
  ];
  const [before, after] = [frozen("old.example", "1"), frozen("new.example", "2")];
  expect(codeChanges(before, before)).toEqual([]);
  expect(codeChanges(before, after)).toMatchObject([
    { name: "Gross", change: "changed" },
    { name: "find", change: "changed", after: { steps: { look: { code: "2" } } } },
  ]);
  expect(reachChanges({ flow, frozen: before }, { flow, frozen: after })[0]).toMatchObject({
    name: "new.example",
    change: "added",
  });
});

test("a host that is new to a tool's tool is new to the step that calls the first", () => {
  const flow = flowOf([code("a", { tools: ["outer"] })]);
  const tool = (name, config) => ({ kind: "tool", id: name, name, content: flowOf([code("own", config)]) });
  const allowing = (...allowedHostnames) => ({
    flow,
    frozen: [
      tool("outer", { tools: ["inner"] }),
      tool("inner", { tools: ["outer"], networkAccess: { allowedHostnames } }),
    ],
  });
  const changes = reachChanges(allowing("old.example"), allowing("old.example", "new.example"));
  expect(changes.filter(({ change }) => change !== "kept")).toEqual([
    { kind: "host", name: "new.example", steps: ["a"], change: "added" },
  ]);
});
