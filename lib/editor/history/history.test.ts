import { expect, test } from "vitest";
import { createEditor } from "../editor";
import { addStep } from "../edits/add";
import { inputCtxOf, setInputCtx, updateConfig, updateFlow } from "../edits/fields";
import { remove } from "../edits/remove";
import { renameStep } from "../rename/rename";
import { flowOf, loop, script, wiring } from "../testing/flows";

function open() {
  const steps = ["start", script("a", "1"), script("b", "result = steps.a"), loop("each", [script("inner", "1")])];
  const editor = createEditor("id", flowOf(steps, "start>a a>b b>each"), (message) => expect.fail(message));
  const state = editor.store.getState;
  return {
    ...editor,
    state,
    codes: () => ["a", "b", "inner"].map((key) => state().placed.get(key)?.step.config.code),
    write: (key, code) => editor.edit((flow) => updateConfig(flow, key, { code })),
    rename: (from, to) => editor.edit((flow) => renameStep(flow, from, to).flow, { renames: { from, to } }),
    // As from the server, it shares no object with the flow on show.
    elsewhere: (change) => editor.takeIn(structuredClone(change(state().flow))),
  };
}

test("undo and redo pass over what someone else wrote, and still take back one's other edits", () => {
  const { write, elsewhere, undo, redo, codes, state } = open();
  write("inner", "mine");
  write("a", "mine");
  write("b", "mine");
  undo();
  elsewhere((flow) => updateConfig(updateConfig(flow, "a", { code: "theirs" }), "inner", { timeoutMs: 5 }));
  expect(state().past).toHaveLength(1);
  undo();
  expect(codes()).toEqual(["theirs", "result = steps.a", "1"]);
  expect(state().placed.get("inner").step.config.timeoutMs).toBe(5);
  redo();
  redo();
  expect(codes()).toEqual(["theirs", "mine", "mine"]);
});

test("a step that comes back by undo leaves others' additions and deletions as they are", () => {
  const { edit, elsewhere, undo, state } = open();
  edit((flow) => remove(flow, new Set(["a"])));
  elsewhere((flow) => addStep(remove(flow, new Set(["each"])), script("c", ""), { after: "b" }));
  undo();
  expect([...state().placed.keys()]).toEqual(["start", "a", "b", "c"]);
  expect(wiring(state().flow)).toBe("a>b b>c start>a");
});

test.each([
  ["written in it", (flow) => updateConfig(flow, "added", { code: "theirs" })],
  ["wired it", (flow) => addStep(flow, script("c", ""), { after: "added" })],
  ["come to read it", (flow) => updateConfig(flow, "b", { code: "result = steps.added" })],
])("adding a step cannot be undone once someone else has %s", (_deed, change) => {
  const { edit, elsewhere, state } = open();
  edit((flow) => addStep(flow, script("added", "")));
  elsewhere(change);
  expect(state().past).toEqual([]);
});

test("a result follows its step through a rename, a deletion and their undo, and never passes to another", () => {
  const { store, state, rename, edit, undo, elsewhere } = open();
  const keys = () => [...state().results.keys()];
  store.setState({ results: new Map([["a", {}]]) });
  rename("a", "sum");
  edit((flow) => addStep(flow, script("a", "")));
  expect(keys()).toEqual(["sum"]);
  edit((flow) => remove(flow, new Set(["sum"])));
  edit((flow) => addStep(flow, script("sum", "")));
  expect(keys()).toEqual([]);
  for (let count = 0; count < 4; count++) undo();
  expect(keys()).toEqual(["a"]);
  elsewhere((flow) => renameStep(flow, "a", "theirs").flow);
  expect(keys()).toEqual(["theirs"]);
});

test("a step's editors start a new undo stack only when its text is rewritten from outside", () => {
  const { state, write, rename, elsewhere } = open();
  const edition = (key) => state().identities.get(key).edition;
  const [a, b] = [edition("a"), edition("b")];
  write("a", "2");
  rename("a", "sum");
  elsewhere((flow) => updateFlow(flow, { name: "Theirs" }));
  expect([edition("sum") === a, edition("b") === b]).toEqual([true, false]);
  elsewhere((flow) => updateConfig(flow, "sum", { code: "3" }));
  expect(edition("sum")).not.toBe(a);
});

test("the Input ctx outlasts its trigger, and passes to the next", () => {
  const { edit, load, state } = open();
  edit((flow) => setInputCtx(flow, { input: 1 }));
  edit((flow) => remove(flow, new Set(["start"])));
  expect(inputCtxOf(load(state().flow))).toEqual({ input: 1 });
  edit((flow) => addStep(flow, { key: "hook", kind: "trigger", config: {} }));
  expect([state().placed.get("hook").step.config.sample, state().flow.sample]).toEqual([{ input: 1 }, undefined]);
});
