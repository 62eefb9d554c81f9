import { describe, expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { validateFlow } from "@/lib/engine/validate";
import { sharedServer } from "@/lib/server/testing/use-server";
import { flowOf, loop, script, wiring } from "../testing/flows";
import { extractSubFlow } from "./extract";

const server = sharedServer();

const keep = (key, values) => ({ key, kind: "set-state", config: { values } });
const check = (key, expression) => ({ key, kind: "condition", config: { expression } });
const line = (...steps) =>
  flowOf(["start", ...steps], steps.map(({ key }, at) => `${steps[at - 1]?.key ?? "start"}>${key}`).join(" "), {
    variables: [{ name: "vat", type: "number", value: 2 }],
  });
const extract = (flow, keys) => extractSubFlow(flow, new Set(keys.split(" ")));
const [a, b, c] = ["a", "b", "c"].map((key) => script(key, `result = ["${key}", last_output]`));
const branching = (...more) =>
  flowOf(
    ["start", check("if", "input.n > 1"), a, b, ...more],
    `start>if if:true>a if:false>b${more.length ? " a>c b>c" : ""}`,
  );

test("steps that read only the previous output become one call, under the last one's key", () => {
  const { child, withCall } = extract(line(a, b, c, script("d", "result = steps.c")), "b c");
  expect(wiring(child)).toBe("b>c start>b");
  expect(child.variables).toBeUndefined();
  expect(wiring(withCall("id", "Part"))).toBe("a>c c>d start>a");
  expect(withCall("id", "Part").steps[2].config).toEqual({ flowId: "id" });
});

describe("the results are the same", () => {
  test.each([
    ["with input as a whole", line(script("a", "result = Object.keys(input)"), b), "a"],
    ["with the previous step read by key", line(a, script("b", "result = steps.a")), "b"],
    [
      "with input, variables, state and earlier steps, in every notation",
      line(
        { ...a, outputVariable: "first" },
        keep("set", { "a count": "{{input.n}}" }),
        b,
        script(
          "js",
          "const { n, gone } = input\nresult = [n * vars.vat, gone === undefined, steps.a, state['a count'], last_output]",
        ),
        { key: "ata", kind: "expression", config: { expression: '{"n": $input.n, "b": $steps.b, "js": $}' } },
        keep("bare", { all: ["{{first}}", "{{carried}}", "{{ata}}", "{{input.id}}", "{{ n + 1 }}"] }),
        script("end", "result = [last_output, steps.js, state]"),
      ),
      "js ata bare",
    ],
    ["with branches that meet", branching(c), "if a b c"],
    ["with branches that end the flow", branching(), "if a b"],
    ["inside a loop", line(loop("each", [a, b, c], "a>b b>c", "{{input.list}}")), "a b"],
    [
      "with a whole loop",
      line(a, loop("each", [script("in", "result = [item, steps.a]")], "", "{{input.list}}"), c),
      "each",
    ],
    [
      "at a join",
      flowOf(["start", a, b, script("c", "result = [last_output, steps.b]")], "start>a start>b a>c b>c"),
      "c",
    ],
  ])("%s", async (_, flow, keys) => {
    const { flows, runs } = server.api;
    const { child, withCall } = extract(flow, keys);
    const { id } = await flows.create(child);
    await flows.publish(id);
    const moved = loadFlow(withCall(id, "Part"));
    expect(validateFlow(moved).errors).toEqual([]);
    for (const n of [1, 2]) {
      const ctx = { input: { n, id: 12345678901234567890n, carried: null, list: [n, 5] } };
      const [before, after] = await Promise.all([flow, moved].map((one) => runs.start({ flow: one, ctx })));
      expect(before.error).toBeNull();
      expect(after).toMatchObject({ error: null, status: "succeeded" });
      expect([after.output, after.state]).toEqual([before.output, before.state]);
    }
  });
});

test.each([
  ["starts the run", line(a), "start a"],
  ["answers the caller", line(a, { key: "r", kind: "respond" }), "a r"],
  ["is pinned", line({ ...a, pinned: { output: 1 } }), "a"],
  ["one way in", line(a, b, c), "a c"],
  ["one way on", branching(c), "if a"],
  ["error path", flowOf(["start", a, b], "start>a a:error>b"), "a"],
  ["some outside", line(a, loop("each", [b])), "a b"],
  ["reads item", line(loop("each", [script("a", "result = item")])), "a"],
  ["reads event", line(keep("a", { x: "{{$trigger.headers}}" })), "a"],
  ["reads store", line(script("a", 'import { store } from "runnel"\nresult = await store.get("x")')), "a"],
  ["input as a whole", line(a, script("b", "result = input.map(String)")), "b"],
  ["does not always run before", branching(script("c", "result = steps.a")), "c"],
  ["cannot be followed", line(a, script("b", "result = steps[input.which]")), "b"],
  ["cannot be followed", line(a, script("b", "function main(a) {}", { style: "arguments" })), "b"],
  ["comes later", line(a, script("b", "async function main() {}", { style: "main" })), "a"],
  [
    "only sometimes",
    flowOf(["start", check("if", "1"), keep("a", { x: 1 }), c], "start>if if:true>a a>c if:false>c"),
    "if a c",
  ],
])("a move is refused: %s", (reason, flow, keys) => {
  expect(() => extract(flow, keys)).toThrow(reason);
});
