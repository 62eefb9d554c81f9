import { afterAll, expect, test } from "vitest";
import { code, loop, manual, webhook } from "../testing/flows";
import { startUpstream } from "../testing/upstream";
import { sharedServer } from "../testing/use-server";

const server = sharedServer();
const outside = await startUpstream(() => ({ json: { rate: 2 } }));
afterAll(outside.close);

async function withRuns(flow, ...inputs) {
  const { id } = await server.api.flows.create(flow);
  for (const input of inputs) await server.api.runs.start({ flowId: id, ctx: { input } });
  return id;
}

test("a step's real inputs come failures first, with their answers and clock, and without tests or credentials", async () => {
  const { api } = server;
  const source = `const { rate } = await (await fetch("${outside.url}/?t=" + Date.now())).json()\nresult = input.order.net * rate`;
  const flow = (key) => webhook({}, code(source, { networkAccess: "on" }, key));
  const { id, call } = await server.publish(flow("total"));
  const headers = { "content-type": "application/json", authorization: "Bearer hunter2-hunter2" };
  for (const body of [{}, { order: { net: 1 } }, { order: { net: 2 } }]) await call(JSON.stringify(body), headers);
  await api.runs.start({ flowId: id, flow: flow("total"), ctx: { input: { order: { net: 9 } } } });
  await api.flows.save(id, { flow: flow("renamed"), revision: (await api.flows.get(id)).revision });

  const { inputs } = await api.flows.realInputs(id, "renamed");
  expect(inputs).toMatchObject([
    { error: { line: 2 }, canRetry: true, ctx: { input: {} } },
    { output: 4, error: null, canRetry: false, ctx: { last_output: { order: { net: 2 } } }, config: { code: source } },
    { output: 2 },
  ]);
  const [{ calls, readings, runId }] = inputs;
  expect(calls[0].args.url).toContain(`t=${readings[0].clock[0][0]}`);
  expect(await api.runs.calls(runId)).toMatchObject([{ readings }]);
  expect(JSON.stringify(inputs)).not.toContain("hunter2");
  await api.runs.retry(runId);
  const retried = await api.flows.realInputs(id, "renamed");
  expect(retried.inputs.filter(({ canRetry }) => canRetry)).toHaveLength(1);
  expect((await api.flows.realInputs(id, "absent")).inputs).toEqual([]);
});

test("in loops, each pass is an input, and those that failed are found among many", async () => {
  const rows = Array.from({ length: 230 }, (_, at) => (at === 225 ? null : { n: at }));
  const flow = manual(loop("outer", "{{input}}", loop("inner", "{{item}}", code("result = item.n"))));
  const { inputs } = await server.api.flows.realInputs(await withRuns(flow, [[{ n: 0 }], rows]), "code");
  expect(inputs).toHaveLength(200);
  expect(inputs.slice(0, 2)).toMatchObject([
    { passes: [1, 225], ctx: { item: null, index: 225 }, canRetry: true },
    { passes: [1, 0], ctx: { item: { n: 0 } }, output: 0 },
  ]);
});

test("what is too large, or closed to the caller, is left out and counted", async () => {
  await server.api.collections.create({ name: "salaries", rules: { viewer: { read: "none" } } });
  const flow = manual(
    code('if (input === "read") await collections.list("salaries")\nresult = 1', { collections: ["salaries"] }),
  );
  const id = await withRuns(flow, "x".repeat(2 ** 20), "read", "plain");
  const { api } = await server.join("viewer");
  expect(await api.flows.realInputs(id, "code")).toMatchObject({
    inputs: [{ ctx: { input: "plain" } }],
    leftOut: { tooLarge: 1, withheld: 1 },
  });
});
