import { afterEach, expect, test, vi } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { idleRecord } from "@/lib/engine/records";
import { createPreview } from "@/lib/preview";
import { createEditor } from "../editor";
import { updateConfig, updateStep } from "../edits/fields";
import { togglePinned } from "../edits/marks";
import { expressionNames } from "../completion/names";
import { shapeAt } from "../shapes/shape";
import { chooseShown, sourceNotes } from "./shown";
import { createTesting } from "./testing";

// None of these kinds runs a script, so the real preview works without a browser.
const FLOW = loadFlow({
  runnel: 1,
  steps: [
    { key: "start", kind: "trigger", config: { sample: { input: { n: 1 } } } },
    { key: "call", kind: "http", config: { url: "https://example.com" } },
    { key: "keep", kind: "set-state", config: { values: { rate: "{{last_output.rate}}" } } },
    { key: "tested", kind: "set-state", config: { values: { a: 1 } } },
    { key: "aside", kind: "set-state", config: { values: { other: 1 } } },
  ],
  edges: [
    { from: "start", to: "call" },
    { from: "call", to: "keep" },
    { from: "keep", to: "tested" },
    { from: "start", to: "aside" },
  ],
});

let stop;
afterEach(() => stop());

function open(key) {
  const editor = createEditor("id", FLOW, (message) => expect.fail(message));
  const { store, watch } = createTesting(editor.store, createPreview());
  editor.open(key);
  stop = watch();
  async function settled() {
    await vi.waitUntil(() => store.getState().previewed?.subject === store.getState().subject, {
      timeout: 30_000,
      interval: 5,
    });
    const state = store.getState();
    return { ...state, shown: chooseShown(state.subject, state.previewed, editor.store.getState().results.get(key)) };
  }
  function ran(step, output, mode = "previous") {
    const { flow, results } = editor.store.getState();
    const result = {
      record: idleRecord("succeeded", { output, port: "out" }),
      run: { mode, flow, ctx: { input: { old: 2 } } },
    };
    editor.store.setState({ results: new Map(results).set(step, result) });
  }
  return { editor, store, settled, ran };
}

const samplesAt = (scopes, name, ...path) =>
  shapeAt(expressionNames(scopes).find((one) => one.name === name).shape, path).samples;

test("a step that the preview cannot reach still knows its ancestors' names, and only theirs", async () => {
  const { previewed, scopes, shown } = await open("tested").settled();
  expect(previewed.blocker).toMatchObject({ step: "call", reason: "needs-server" });
  expect(shown).toBeUndefined();
  expect(samplesAt(scopes, "state")).toEqual([{ rate: null }]);
  expect(Object.keys(samplesAt(scopes, "steps")[0])).toEqual(["start", "call", "keep"]);
});

test("a last output or a pin stands in for a step that needs the server, and is named", async () => {
  const { editor, settled, ran } = open("tested");
  ran("call", { rate: 7 });
  let now = await settled();
  expect(now.seen.state).toEqual({ rate: 7 });
  expect(samplesAt(now.scopes, "input", "old")).toEqual([2]);
  expect(sourceNotes(now.subject.step, now.shown, now.seen)).toEqual(["Uses the last output of call"]);

  editor.edit((flow) => updateStep(flow, "call", { pinned: { output: { rate: 8 } } }));
  now = await settled();
  expect(now.shown).toMatchObject({ source: "preview", record: { output: { rate: 8 } } });
  expect(sourceNotes(now.subject.step, now.shown, now.seen)).toEqual(["Uses the pinned output of call"]);
});

test("the server's result shows until an edit affects the step", async () => {
  const { editor, store, settled, ran } = open("aside");
  ran("aside", { n: 1 });
  const first = await settled();
  expect(first.shown).toMatchObject({ source: "server", preview: { matches: true } });
  ran("aside", { n: 2 });
  expect((await settled()).shown.preview.matches).toBe(false);

  editor.edit((flow) =>
    updateStep(updateConfig(flow, "tested", { values: {} }), "start", { position: { x: 5, y: 5 } }),
  );
  expect(await settled()).toMatchObject({ subject: first.subject, shown: { source: "server" } });

  editor.edit((flow) => updateConfig(flow, "aside", { values: {} }));
  const edited = await settled();
  expect(edited.shown.source).toBe("preview");
  expect(edited.scopes).toBe(first.scopes);

  ran("aside", { n: 1 });
  store.setState({ mode: "node" });
  expect((await settled()).shown.source).toBe("preview");
});

test("an output from before the latest edit cannot be pinned", async () => {
  const { editor, store, settled, ran } = open("aside");
  const pin = (key) => {
    const { flow, placed, results } = editor.store.getState();
    return togglePinned(flow, [placed.get(key).step], results);
  };
  const { previewed } = await settled();
  ran("call", 7);
  expect(pin("call").steps[1].pinned).toEqual({ output: 7 });
  editor.edit((flow) => updateConfig(updateConfig(flow, "aside", { values: {} }), "call", { method: "POST" }));
  expect(() => pin("call")).toThrow("before the latest edit");
  expect(chooseShown(store.getState().subject, previewed).isCurrent).toBe(false);
});

test("in Node mode a step has its own Input ctx, and Previous keeps the shared one", async () => {
  const { editor, store, settled } = open("aside");
  editor.edit((flow) => updateStep(flow, "aside", { sample: { last_output: "own" } }));
  expect((await settled()).shown.record.output).toEqual({ n: 1 });
  store.setState({ mode: "node" });
  expect((await settled()).shown.record.output).toBe("own");
});

test("after a long trace a key gets a plain run first, until the trace is short again", async () => {
  const editor = createEditor("id", FLOW, (message) => expect.fail(message));
  const preview = createPreview();
  let length = 3001;
  const asked = [];
  async function run(options) {
    asked.push(options.trace ? "traced" : "plain");
    return { ...(await preview.run(options)), traced: options.trace ? { trace: { length } } : undefined };
  }
  const { store, watch } = createTesting(editor.store, { run });
  const shown = [];
  store.subscribe(({ previewed }, before) => previewed && previewed !== before.previewed && shown.push(previewed));
  const isTraced = ({ subject, previewed }) => previewed?.subject === subject && previewed.traced;
  /** The runs that it takes to come to a trace. Each is shown, with the output of the latest edit. */
  async function runsFor(other) {
    editor.edit((flow) => updateConfig(flow, "aside", { values: { other } }));
    await vi.waitUntil(() => isTraced(store.getState()), { timeout: 30_000, interval: 5 });
    expect(shown.splice(0).map(({ record }) => record.wrote.other)).toEqual(asked.map(() => other));
    return asked.splice(0);
  }
  editor.open("aside");
  stop = watch();
  expect(await runsFor(2)).toEqual(["traced"]);
  expect(await runsFor(3)).toEqual(["plain", "traced"]);
  length = 3000;
  expect(await runsFor(4)).toEqual(["plain", "traced"]);
  expect(await runsFor(5)).toEqual(["traced"]);
});
