import { expect, onTestFinished, test, vi } from "vitest";
import { createPreview } from "@/lib/preview";
import { code, keep, line, loop, step } from "@/lib/server/testing/flows";
import { sharedServer } from "@/lib/server/testing/use-server";
import { updateConfig } from "../edits/fields";
import { createTestActions } from "../step-test/actions";
import { createTesting } from "../step-test/testing";
import { openTab } from "../testing/sessions";
import { createDebugging } from "./debugging";
import { readAt } from "./path-at";
import { nameLines } from "./shown";

const server = sharedServer();

async function open(flow, key) {
  const { id } = await server.api.flows.create(flow);
  const tab = await openTab(server.api, id);
  const testing = createTesting(tab.store, createPreview());
  const actions = createTestActions(tab, testing, server.api);
  const debugging = createDebugging(tab, { ...testing, ...actions });
  tab.open(key);
  onTestFinished(debugging.watch());
  return { id, tab, testing, actions, debugging };
}

/** A loop of two passes, and after it a step that only a failure leads to. */
function branching() {
  const flow = line(
    { sample: { input: [7, 8] } },
    loop("each", "{{input}}", keep({ n: "{{item}}" })),
    keep({}, "last"),
  );
  flow.steps.splice(2, 0, step("rescue", "set-state", { values: {} }));
  return { ...flow, edges: [{ from: "each", to: "rescue", port: "error" }, ...flow.edges] };
}

async function walk({ tab, testing, debugging }, direction) {
  const places = [];
  for (;;) {
    await vi.waitFor(() => expect(testing.store.getState().previewed?.subject).toBe(testing.store.getState().subject), {
      timeout: 20_000,
    });
    places.push(`${tab.state().openKey}${testing.store.getState().previewed.record.wrote?.n ?? ""}`);
    if (!(await debugging.cross(direction))) return places;
  }
}

test("a move past a step's end goes through the steps and passes of a stored run, both ways", async () => {
  const opened = await open(branching(), "start");
  onTestFinished(opened.testing.watch());
  const run = await server.api.runs.start({ flowId: opened.id, ctx: { input: [1, 2] } });
  await opened.actions.loadRun(run.id);
  const steps = (await walk(opened, "forwards")).map((place) => place.replace(/^each\d/, "each"));
  expect(steps).toEqual(["start", "each", "keep1", "keep2", "last"]);
  expect((await walk(opened, "backwards")).slice(0, 3)).toEqual(["last", "keep2", "keep1"]);
  expect(opened.tab.state().openKey).toBe("start");
  expect(opened.debugging.session.getState().isOn).toBe(true);

  opened.tab.open("last");
  expect(opened.debugging.session.getState().isOn).toBe(false);
});

test("on the sample, it goes the way that the preview takes", async () => {
  const opened = await open(branching(), "keep");
  onTestFinished(opened.testing.watch());
  expect(await walk(opened, "forwards")).toEqual(["keep7", "last"]);
});

test("breakpoints follow their lines through edits, and stay with their step", async () => {
  const { tab, debugging } = await open(line({}, code("a()\nb()\nc()", {}, "one"), code("d()", {}, "two")), "one");
  const write = (text) => tab.edit((flow) => updateConfig(flow, "one", { code: text }));
  const breakpoints = () => debugging.store.getState().breakpoints;
  debugging.setBreakpoint(3, { condition: "n > 1" });
  debugging.setBreakpoint(2, {});
  write("// first\na()\nb(1)\nc()");
  expect(breakpoints()).toEqual([{ line: 3 }, { line: 4, condition: "n > 1" }]);

  tab.open("two");
  expect(breakpoints()).toEqual([]);
  write("a()\nb(1)\nc()");
  tab.open("one");
  expect(breakpoints()).toEqual([{ line: 2 }, { line: 3, condition: "n > 1" }]);
  write("a()");
  expect(breakpoints()).toMatchObject([{ line: 1 }]);
});

test.each([
  ["total = ord|er.lines[0].qty", ["order"]],
  ["total = order?.li|nes[0].qty", ["order", "lines"]],
  ["order.lines[0].q|ty * 2", ["order", "lines", 0, "qty"]],
  ['row["unit pr|ice"]', ["row", "unit price"]],
  ["rows[i].to|tal", ["rows", { name: "i" }, "total"]],
  ["rows[|i].total", ["i"]],
  ["[...gr|öße]", ["größe"]],
  ["load().to|tal", undefined],
  ["a |+ b", undefined],
])("the pointer in %s", (text, keys) => {
  expect(readAt(text.replace("|", ""), text.indexOf("|"))?.keys).toEqual(keys);
});

test("lines are named in ranges", () => {
  expect([[3], [9, 4, 3, 5]].map(nameLines)).toEqual(["line 3", "lines 3–5 and 9"]);
});
