import { expect, onTestFinished, test, vi } from "vitest";
import { createPreview } from "@/lib/preview";
import { get, keep, line, loop, step } from "@/lib/server/testing/flows";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { updateConfig } from "../edits/fields";
import { renameStep } from "../rename/rename";
import { openTab } from "../testing/sessions";
import { createTestActions } from "./actions";
import { createRecordingFinder } from "./recordings";
import { chooseShown } from "./shown";
import { createTesting } from "./testing";
import { whatDiffered } from "./unanswered";

const server = sharedServer();
const SAMPLE = { sample: { input: { ids: [4, 5, 6] } } };

// No script runs here, so the real preview works without a browser.
async function open(flowId, key) {
  const tab = await openTab(server.api, flowId);
  const testing = createTesting(tab.store, createPreview(), createRecordingFinder(server.api));
  const { store, watch } = testing;
  const actions = createTestActions(tab, testing, server.api);
  tab.open(key);
  onTestFinished(watch());
  onTestFinished(actions.follow());
  const shows = (record) =>
    vi.waitFor(() => expect(store.getState().previewed?.record).toMatchObject(record), { timeout: 20_000 });
  return { tab, store, shows, actions };
}

async function countingApi() {
  let count = 0;
  return ownUpstream(({ url }) => ({ json: { url, count: ++count } }));
}

test("the preview has the answers of the latest run, in another tab too, and says how another request differs", async () => {
  const api = await countingApi();
  const { id } = await server.api.flows.create(line(SAMPLE, get(`${api.url}/a`), keep({ n: "{{call.count}}" })));
  const { tab, store, shows } = await open(id, "call");
  await shows({ error: { reason: "needs-server" } });
  for (const count of [1, 2]) {
    await tab.run({ mode: "node", step: "call" });
    await shows({ output: { count } });
  }
  await (await open(id, "keep")).shows({ wrote: { n: 2 } });

  tab.edit((flow) => updateConfig(flow, "call", { url: `${api.url}/b` }));
  await shows({ error: { reason: "needs-server" } });
  const { previewed, calls } = store.getState();
  expect(whatDiffered(previewed.record.calls, calls)).toBe(`Its url was "${api.url}/a" in the last run.`);
  expect(api.requests).toHaveLength(2);
});

test("inside a loop, a step and the one before it have the answers of the pass shown", async () => {
  const api = await countingApi();
  const body = {
    steps: [get(`${api.url}/same`), step("next", "http", { url: `${api.url}/{{item}}/{{call.count}}` })],
    edges: [{ from: "call", to: "next" }],
  };
  const each = loop("each", "{{input.ids}}");
  const { id } = await server.api.flows.create(line(SAMPLE, { ...each, config: { ...each.config, body } }));
  await server.api.runs.start({ flowId: id, ctx: SAMPLE.sample });
  const { tab, shows } = await open(id, "next");
  await shows({ output: { url: "/4/1", count: 2 } });
  tab.store.setState({ shownPasses: new Map([["each", 2]]) });
  await shows({ output: { url: "/6/5", count: 6 } });

  await tab.run({ mode: "previous", step: "next", ctx: { ...SAMPLE.sample, index: 2 } });
  await shows({ output: { url: "/6/7", count: 8 } });
  expect(api.requests).toHaveLength(8);
});

test("a stored run opens in any pass of nested loops, under the draft's keys, and follows the canvas's pass", async () => {
  const around = (outer, inner) => ({ ...outer, config: { ...outer.config, body: { steps: [inner], edges: [] } } });
  const cells = around(loop("rows", "{{input.rows}}"), around(loop("cells", "{{item}}"), keep({ cell: "{{item}}" })));
  const { id } = await server.api.flows.create(line({}, cells));
  const rows = [
    [1, 2],
    [3, 4],
  ];
  const run = await server.api.runs.start({ flowId: id, ctx: { input: { rows } } });
  const { tab, shows, actions } = await open(id, "keep");
  tab.edit((flow) => renameStep(flow, "keep", "note").flow, { renames: { from: "keep", to: "note" }, open: null });

  await actions.loadRun(run.id, [1, 0], "keep");
  expect(tab.store.getState().openKey).toBe("note");
  await shows({ wrote: { cell: 3 } });
  await tab.showPass("cells", 1);
  await shows({ wrote: { cell: 4 } });
  await actions.run();
  expect(tab.state().results.get("note")).toMatchObject({ record: { wrote: { cell: 4 } }, run: { mode: "last-run" } });
  await expect(actions.loadRun(run.id, [], "gone")).rejects.toThrow('The draft has no step "gone".');

  const alone = await server.api.runs.start({ flowId: id, mode: "node", step: "keep", ctx: { item: "alone" } });
  await actions.loadRun(alone.id);
  await shows({ wrote: { cell: "alone" } });
});

test("a renamed step keeps its answers, in another tab too", async () => {
  const api = await countingApi();
  const { id } = await server.api.flows.create(line(SAMPLE, get(`${api.url}/a`), keep({ n: "{{call.count}}" })));
  const { tab, store, shows } = await open(id, "call");
  await tab.run({ mode: "node", step: "call" });
  const renames = { from: "call", to: "lookup" };
  tab.edit((flow) => renameStep(flow, "call", "lookup").flow, { renames, open: "lookup" });
  await shows({ output: { count: 1 } });
  expect(store.getState().previewed.subject.step.key).toBe("lookup");

  await tab.save();
  await (await open(id, "keep")).shows({ wrote: { n: 1 } });
  expect(api.requests).toHaveLength(1);
});

test("a failure from before an edit is not shown in place of the run that the edit needs", async () => {
  const api = await ownUpstream(() => ({ status: 404 }));
  const { id } = await server.api.flows.create(line(SAMPLE, get(`${api.url}/typo`)));
  const { tab, store, shows } = await open(id, "call");
  const shown = () =>
    chooseShown(store.getState().subject, store.getState().previewed, tab.store.getState().results.get("call"));
  await tab.run({ mode: "previous", step: "call" });
  expect(shown().record.status).toBe("failed");
  tab.edit((flow) => updateConfig(flow, "call", { url: `${api.url}/right` }));
  await shows({ error: { reason: "needs-server" } });
  expect(shown()).toBeUndefined();
});
