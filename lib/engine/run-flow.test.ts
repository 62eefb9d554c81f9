import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chain, constant, edges, graph, js, named, setState, step } from "@/e2e/acceptance/kit.mjs";
import { stepOutputs } from "@/lib/flow/scope";
import { loadFlow } from "./load-flow";
import { scopeSeenBy } from "./seen";
import { flowRunner } from "./testing/run";

const run = flowRunner();
const statuses = ({ steps }) => Object.fromEntries(Object.entries(steps).map(([key, { status }]) => [key, status]));
const loop = (key, config, steps, ...wires) =>
  step(key, "loop", { ...config, body: { steps, edges: edges(...wires) } });
const broken = js("throw new Error('boom')");

describe("run order", () => {
  test("a descendant's write beats its ancestor's, and between branches the later step wins", async () => {
    const steps = [
      setState("c", { x: "c", y: "c" }),
      setState("b", { x: "b" }),
      setState("a", { x: "a", y: "a" }),
      js("result = state"),
    ];
    const { output, state } = await run(graph(steps, "start>a", "a>c", "start>b", "b>s", "c>s"));
    expect(output).toEqual({ x: "b", y: "c" });
    expect(state).toEqual(output);
  });

  test("several ends give an object by key, and an unwired step is skipped", async () => {
    const result = await run(graph([constant("a", 1), constant("b", 2), constant("stray", 3)], "start>a", "start>b"));
    expect(result.output).toEqual({ a: 1, b: 2 });
    expect(result.steps.stray.status).toBe("skipped");
  });

  test("a failure cancels the steps that are still going", async () => {
    const steps = [
      named("slow", js("await new Promise((done) => setTimeout(done, 19000))")),
      constant("after", 1),
      broken,
    ];
    const result = await run(graph(steps, "start>slow", "slow>after", "start>s"));
    expect(result).toMatchObject({ status: "failed", error: { step: "s" } });
    expect(statuses(result)).toEqual({ start: "succeeded", slow: "cancelled", after: "skipped", s: "failed" });
  });

  test("a cancelled run does not go on to its retries or its default", async () => {
    const aborter = new AbortController();
    const observer = { stepStarted: ({ key }) => key === "s" && setTimeout(() => aborter.abort(), 20) };
    const flow = chain(
      { ...broken, onError: { action: "continue", retries: 5, retryDelayMs: 60_000 } },
      constant("after", 1),
    );
    const result = await run(flow, { signal: aborter.signal, observer });
    expect(result.status).toBe("cancelled");
    expect(statuses(result)).toMatchObject({ s: "cancelled", after: "skipped" });
  });

  test("keys named like built-ins are ordinary keys", async () => {
    const result = await run(
      chain(constant("constructor", 1), named("toString", js("result = steps.constructor + 1"))),
    );
    expect(result.output).toBe(2);
  });

  test("a disabled step passes on, and a pin counts only in a test run", async () => {
    const flow = chain({ ...constant("a", "real"), pinned: { output: "pinned" } }, { ...broken, disabled: true });
    expect((await run(flow)).output).toBe("pinned");
    expect((await run(flow, { info: { environment: "production" } })).output).toBe("real");
  });

  test("a run goes on from its records without repeating a step", async () => {
    const flow = chain(named("a", js("result = Math.random()")), js("result = [last_output]"));
    const { start, a } = (await run(flow)).steps;
    const journal = { elapsedMs: 0, find: (place) => ({ start, a })[place], add() {}, recall() {} };
    expect((await run(flow, { journal })).output).toEqual([a.output]);
  });

  test("over random graphs, each step runs at most once and timing changes nothing", async () => {
    const node = fc.record({
      kind: fc.constantFrom("code", "state", "condition", "error"),
      parents: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
      place: fc.nat(),
      flag: fc.boolean(),
    });
    const wait = (key) => `await sleep(input.${key})\n`;
    const kinds = {
      code: (key) =>
        named(key, js(`${wait(key)}result = [Object.keys(steps), state, Object.keys(Object(last_output)).length]`)),
      state: (key, flag) => setState(key, { [flag ? "x" : "y"]: key }),
      condition: (key, flag) => step(key, "condition", { expression: `("x" in state) === ${flag}` }),
      error: (key) => named(key, js(`${wait(key)}throw "no"`), { onError: { action: "continue", default: key } }),
    };
    const ports = { condition: ["true", "false"], error: ["out", "error"] };
    const delays = fc.array(fc.nat(6), { minLength: 8, maxLength: 8 });
    const property = fc.asyncProperty(
      fc.array(node, { minLength: 2, maxLength: 8, size: "max" }),
      delays,
      delays,
      async (nodes, ...timings) => {
        const wires = nodes.flatMap(({ parents }, at) =>
          parents.map((pick) => {
            const from = pick % (at + 1);
            return from === at ? `first>n${at}` : `n${from}.${ports[nodes[from].kind]?.[pick % 2] ?? "out"}>n${at}`;
          }),
        );
        const steps = nodes
          .map(({ kind, flag, place }, at) => ({ place, step: kinds[kind](`n${at}`, flag) }))
          .sort((a, b) => a.place - b.place);
        const flow = graph([constant("first", 0), ...steps.map((one) => one.step)], "start>first", ...wires);
        const results = [];
        for (const timing of timings) {
          const started = [];
          const ctx = { input: Object.fromEntries(timing.map((delay, at) => [`n${at}`, delay])) };
          const result = await run(flow, { ctx, observer: { stepStarted: ({ key }) => started.push(key) } });
          expect(result.status).toBe("succeeded");
          expect(started).toEqual([...new Set(started)]);
          const { start, ...records } = result.steps;
          results.push([
            result.output,
            result.state,
            Object.values(records).map(({ status, output, port }) => [status, output, port]),
          ]);
        }
        expect(results[1]).toEqual(results[0]);
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 50 });
  });
});

describe("errors", () => {
  test("when no fallback works, the step fails with its own error", async () => {
    const onError = {
      action: "fallbacks",
      retries: 1,
      retryDelayMs: 0,
      fallbacks: [{ config: { code: "throw 'too'" } }],
    };
    const { error, steps } = await run(chain({ ...broken, onError }));
    expect(error.message).toContain("boom");
    expect(steps.s).toMatchObject({ attempts: 2, warnings: [expect.stringContaining("too")] });
  });

  test("a condition that fails and continues takes its false port", async () => {
    const check = step("c", "condition", { expression: "input.a.b" }, { onError: { action: "continue" } });
    expect(
      (await run(graph([check, constant("yes", 1), constant("no", 0)], "start>c", "c.true>yes", "c.false>no"))).output,
    ).toBe(0);
  });

  test("a condition is judged by JavaScript's truth, not by its value as JSON", async () => {
    const port = async (expression) => (await run(chain(step("c", "condition", { expression })))).steps.c.port;
    expect(await Promise.all(["1 / 0", "() => 0", "[]", "0 / 0", "input.none // note", "'';"].map(port))).toEqual([
      "true",
      "true",
      "true",
      "false",
      "false",
      "false",
    ]);
  });

  test("broken JSONata says where, and no match is null", async () => {
    const evaluate = (expression) => run(chain(step("e", "expression", { expression })));
    expect((await evaluate("a.b")).output).toBe(null);
    expect((await evaluate("a + )")).error).toMatchObject({
      message: expect.stringContaining("character 5"),
      stack: "",
    });
  });

  test("a caller cannot supply the code of a codeFrom step", async () => {
    const { error } = await run(chain(js(undefined, { codeFrom: "{{made}}" })), {
      ctx: { input: { made: "result = 1" } },
    });
    expect(error).toMatchObject({ reason: "template", message: expect.stringContaining("made") });
  });

  test("values that double by sharing are stopped at the size limit", async () => {
    const double = setState("double", { x: ["{{state.x}}", "{{state.x}}"] });
    const { error } = await run(chain(setState("first", { x: "seed" }), loop("again", { while: "true" }, [double])));
    expect(error).toMatchObject({ reason: "size", message: expect.stringContaining("32 MB") });
  });
});

describe("loops", () => {
  const ctx = { input: { rows: [[1, 2], [3]] } };
  const nested = chain(
    constant("base", 100),
    loop(
      "outer",
      { items: "{{input.rows}}" },
      [
        setState("row", { row: "{{index}}" }),
        loop("inner", { items: "{{item}}" }, [js("result = steps.base + state.row * 10 + item")]),
      ],
      "row>inner",
    ),
  );

  test("they nest, and state written in a pass stays in it", async () => {
    const result = await run(nested, { ctx });
    expect(result).toMatchObject({ output: [[101, 102], [113]] });
    expect(result.state).toEqual({});
    expect(result.steps.outer.passes[1].steps.inner.passes[0].steps.s.output).toBe(113);
  });

  test("a step inside can be tested in every mode", async () => {
    expect((await run(nested, { ctx, mode: "previous", step: "s" })).output).toBe(101);
    expect((await run(nested, { ctx: { ...ctx, item: 7 }, mode: "previous", step: "s" })).output).toBe(107);
    const { steps } = await run(nested, { ctx });
    expect((await run(nested, { ctx, mode: "last-run", step: "s", recorded: steps })).output).toBe(101);
    const scope = scopeSeenBy(loadFlow(nested), ctx, steps, "s", [1, 0]);
    const seen = {
      ...ctx,
      state: scope.state,
      last_output: scope.lastOutput,
      steps: stepOutputs(scope),
      ...scope.pass,
    };
    expect((await run(nested, { ctx: seen, mode: "node", step: "s" })).output).toBe(113);
  });

  test("a while loop carries state out, and each pass can be rebuilt", async () => {
    const flow = chain(
      constant("zero", 0),
      loop(
        "count",
        { while: "last_output < 3" },
        [js("result = last_output + 1"), setState("keep", { n: "{{s}}" })],
        "s>keep",
      ),
    );
    const result = await run(flow);
    expect(result).toMatchObject({ output: [1, 2, 3], state: { n: 3 } });
    expect(scopeSeenBy(loadFlow(flow), {}, result.steps, "s", [2])).toMatchObject({ lastOutput: 2, state: { n: 2 } });
  });

  test("a failing pass stops the loop and is named", async () => {
    const { error, steps } = await run(
      chain(loop("each", { items: [1, 0, 1] }, [js("if (!item) throw new Error('zero')")])),
    );
    expect(error).toMatchObject({ step: "each", message: expect.stringMatching(/"s".*pass 2.*zero/) });
    expect(steps.each.passes).toHaveLength(2);
  });

  test.each([
    [{ items: "{{input}}" }, "an object with the fields rows"],
    [{ while: "true", maxIterations: 3 }, "after 3 passes"],
  ])("%j fails and says why", async (config, words) => {
    expect((await run(chain(loop("l", config, [setState("k", {})])), { ctx })).error.message).toContain(words);
  });

  const runSmall = flowRunner({ RUNNEL_MAX_LOOP_ITEMS: "20" });
  test("items past the limit are refused before any pass, and nesting cannot get round it", async () => {
    const flat = await runSmall(chain(loop("l", { items: Array(21).fill(0) }, [setState("k", {})])));
    expect(flat.error).toMatchObject({ reason: "size", message: expect.stringContaining("20") });
    expect(flat.steps.l.passes).toBeUndefined();
    const items = Array(20).fill(0);
    const deep = await runSmall(chain(loop("l", { items }, [loop("m", { items }, [setState("k", {})])])));
    expect(deep.error.message).toContain("200 passes");
  });
});
