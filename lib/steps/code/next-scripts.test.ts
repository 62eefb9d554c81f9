import { afterEach, expect, test, vi } from "vitest";
import { flowRunner } from "@/lib/engine/testing/run";
import { Chains } from "@/lib/server/runtimes/runner/chains";
import { code, keep, loop, manual } from "@/lib/server/testing/flows";

const run = flowRunner();
afterEach(() => vi.restoreAllMocks());

const n8n = (key, source, config = {}) => code(source, { style: "n8n", outputs: ["out"], ...config }, key);
const LIST = n8n("list", "return $json.list.map((n) => ({ n }))");
const INPUTS = [[1, 2, 3], [7], [], [2, 4], [9007199254740993n, "$&"]].map((list) => ({ list }));

const seen = ({ status, output, error, steps }) => ({
  ...{ status, output, error },
  steps: Object.entries(steps).map(([key, one]) => [key, one.status, one.output, one.logs]),
});

/** Runs a flow on each input in turn and without sending ahead. Gives the steps whose results came from ahead. */
async function compare(flow) {
  const claim = vi.spyOn(Chains.prototype, "claim");
  const alone = vi.spyOn(Chains.prototype, "sendAfter").mockReturnValue();
  const expected = [];
  for (const input of INPUTS) expected.push(seen(await run(flow, { ctx: { input } })));
  alone.mockRestore();
  for (let round = 0; round < 8; round++)
    for (const [at, input] of INPUTS.entries()) expect(seen(await run(flow, { ctx: { input } }))).toEqual(expected[at]);
  const results = await Promise.all(claim.mock.results.map(({ value }) => value));
  return [...new Set(claim.mock.calls.flatMap(([job], at) => (results[at] ? job.stepKey : [])))].sort();
}

test("n8n's scripts are sent ahead, whether they run once or for each item", async () => {
  const flow = manual(
    LIST,
    n8n("odd", "log($itemIndex)\nreturn $json.n === 2 ? null : n8n.setFields(item, { m: `${$json.n}` })", {
      each: true,
    }),
    n8n("all", "return { count: $input.all().length, items, flow: $workflow.name, run: $runIndex }"),
    code("result = [last_output, input.list.length]", {}, "plain"),
  );
  expect(await compare(flow)).toEqual(["all", "odd", "plain"]);
});

test("a script that reads state or the pass of its loop is sent ahead", async () => {
  const body = [code("result = item", {}, "first"), code("result = [last_output, index, state.mark]", {}, "second")];
  const each = loop("each", "{{input.list}}", ...body);
  each.config.body.edges = [{ from: "first", to: "second" }];
  expect(await compare(manual(keep({ mark: "{{input.list}}" }), each))).toEqual(["second"]);
});

test.each([
  ["reads an earlier step's items", LIST, n8n("next", "return $('list').all()")],
  ["reads the previous step's name", LIST, n8n("next", "return { name: $prevNode.name }")],
  ["reads an earlier step's output", LIST, code("result = steps.list", {}, "next")],
  ["gets a value that is not yet items", code("result = input.list"), n8n("next", "return items")],
  [
    "gets only some of the items",
    n8n("list", "return $json.list.map((n) => ({ json: { n }, port: n > 1 ? 'out' : 'low' }))", {
      outputs: ["out", "low"],
    }),
    n8n("next", "return items"),
  ],
])("one that %s runs in its turn", async (_what, ...steps) => {
  expect(await compare(manual(...steps))).toEqual([]);
});

test("one that is told only how many items there are is told the true number", async () => {
  expect(await compare(manual(LIST, n8n("next", "return { at: $itemIndex }", { each: true })))).toEqual(["next"]);
});
