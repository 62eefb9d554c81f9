import { describe, expect, test } from "vitest";
import { chain, constant, graph, js, named, py, setState, step } from "@/e2e/acceptance/kit.mjs";
import { loadFlow } from "./load-flow";
import { assertRunnable, validateFlow } from "./validate";

const inLoop = (...steps) => step("each", "loop", { items: "{{input}}", body: { steps } });

describe("loading", () => {
  test.each([
    ["something else", [], "not a Runnel flow"],
    ["a newer format", { runnel: 2 }, "format 2"],
    ["an unknown kind", chain(step("odd", "magic", {})), 'Step "odd", field "kind"'],
    ["a wrong config", chain(js("", { timeoutMs: "soon" })), 'Step "s", field "timeoutMs"'],
    ["a wrong config in a loop", chain(inLoop(js("", { style: "odd" }))), 'Step "s", field "style"'],
    [
      "a wrong fallback",
      chain(js("", {}, { onError: { fallbacks: [{ config: { language: "c" } }] } })),
      "onError.fallbacks[0].config.language",
    ],
    ["a reserved key", chain(constant("input", 1)), "reserved"],
    ["a key used twice", chain(js(""), inLoop(js(""))), "same key"],
    ["an edge into a loop", graph([inLoop(js(""))], "start>s"), 'no step "s"'],
    ["too much code", chain(js("é".repeat(600_000))), "1 MB"],
    ["too many steps", graph([inLoop(...Array(1000).fill(js("")))]), "limit is 1000"],
    [
      "a variable of the wrong type",
      { ...chain(), variables: [{ name: "n", type: "number", value: "1" }] },
      "variables[0].value",
    ],
  ])("refuses %s", (_name, file, words) => expect(() => loadFlow(file)).toThrow(words));

  test("a loaded flow loads again unchanged, with no defaults written in", () => {
    const flow = loadFlow(chain(inLoop(js("1"))));
    expect(loadFlow(flow)).toEqual(flow);
    expect(flow.steps[0].config).toEqual({});
  });

  test("another product's step keeps all that it said", () => {
    const config = {
      script: "1",
      sandboxProvider: "daytona",
      outputVariable: "n",
      defaultValue: 0,
      persistSandbox: true,
      streamOutput: true,
      language: null,
    };
    const flow = loadFlow(chain({ key: "s", type: "transform-data", config }));
    expect(flow.steps[1]).toEqual({
      key: "s",
      kind: "code",
      outputVariable: "n",
      onError: { default: 0 },
      config: { style: "print", runtime: "daytona", code: "1", persistSandbox: true, streamOutput: true },
    });
    expect(validateFlow(flow).warnings).toMatchObject([{ code: "UNKNOWN_FIELD", step: "s", field: "streamOutput" }]);
  });
});

describe("validation", () => {
  const reading = (template) =>
    chain(setState("first", { known: 1 }), setState("keep", { a: template }), constant("later", 1));

  test.each([
    ["CYCLE", graph([constant("a", 1), constant("b", 1)], "start>a", "a>b", "b>a"), "a → b → a"],
    ["NO_TRIGGER", { runnel: 1, steps: [] }, "no trigger"],
    ["EXTRA_TRIGGER", graph([step("again", "trigger", {})]), "again"],
    ["UNKNOWN_PORT", graph([constant("a", 1)], "start.error>a"), '"error"'],
    ["LANGUAGE_CONFLICT", chain(py("", { runtime: "v8" })), '"pyodide"'],
    ["LANGUAGE_CONFLICT", chain(py("", { style: "main" })), '"transform"'],
    ["REFUSED_VARIABLE", chain(js("", { allowedEnvVars: ["HOME"] })), "HOME"],
    ["MISSING_SETTING", chain(step("call", "http", {})), "URL"],
    [
      "INVALID_SETTING",
      { runnel: 1, steps: [step("t", "trigger", { type: "schedule", cron: "0 0 30 2 *" })] },
      "never",
    ],
    [
      "INVALID_SETTING",
      { runnel: 1, steps: [step("t", "trigger", { type: "schedule", cron: "* * * * *", timeZone: "Mars" })] },
      "Mars",
    ],
    ["UNKNOWN_REFERENCE", reading("{{steps.later}}"), "does not run before"],
    ["UNKNOWN_REFERENCE", reading("{{vars.vat}}"), 'no variable "vat"'],
    ["UNKNOWN_REFERENCE", reading("{{secrets.KEY}}"), "HTTP steps only"],
    ["INVALID_TEMPLATE", reading("{{(input.n + 1}}"), "without its partner"],
  ])("error %s", (code, file, words) => {
    expect(validateFlow(loadFlow(file)).errors).toMatchObject([{ code, message: expect.stringContaining(words) }]);
  });

  test.each([
    [{ items: ["a"] }, "result = state.last", ["LOST_STATE"]],
    [{ items: ["a"] }, "result = state['last']", ["LOST_STATE"]],
    [{ items: ["a"] }, "result = state.lastSeen", []],
    [{ while: "false" }, "result = state.last", []],
  ])("state written in the loop %j, and then %s", (config, code, codes) => {
    const body = { steps: [step("note", "set-state", { values: { last: 1 } })], edges: [] };
    const flow = loadFlow(chain(step("each", "loop", { ...config, body }), step("after", "code", { code })));
    expect(validateFlow(flow).warnings.map((problem) => problem.code)).toEqual(codes);
  });

  test.each([
    ["UNREACHABLE_STEP", graph([constant("a", 1)])],
    ["UNKNOWN_REFERENCE", reading("{{state.unset}}")],
    ["UNKNOWN_REFERENCE", reading("{{city}}")],
    ["SINGLE_BRACES", reading("page {state.known}")],
    ["NOBODY_WAITS", chain(step("say", "respond", {}))],
  ])("warning %s", (code, file) =>
    expect(validateFlow(loadFlow(file))).toMatchObject({ errors: [], warnings: [{ code }] }),
  );

  test("references that can be found raise nothing", () => {
    const flow = reading(
      "{{state.known}} {{known}} {{first.body}} {{$steps.first.logs}} {{steps.later ?? 0}} {{input.any}}",
    );
    expect(validateFlow(loadFlow(flow))).toEqual({ errors: [], warnings: [] });
  });

  test("a half-written step blocks only the runs that would execute it", () => {
    const flow = loadFlow(chain(named("a", js("")), step("call", "http", {})));
    expect(() => assertRunnable(flow, { mode: "previous", step: "a" })).not.toThrow();
    expect(() => assertRunnable(flow)).toThrow('Step "call", field "url"');
    expect(() => assertRunnable(flow, { mode: "node", step: "gone" })).toThrow('no step "gone"');
  });
});
