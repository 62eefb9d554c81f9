import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createEditor } from "./editor";
import { addStep } from "./edits/add";
import { inputCtxOf, setInputCtx, updateConfig } from "./edits/fields";
import { moveBy } from "./edits/move";
import { remove } from "./edits/remove";
import { flowOf, loop } from "./testing/flows";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function open() {
  const refusals = [];
  const editor = createEditor("id", flowOf(["start", "a", loop("each", ["inner"])], "start>a a>each"), (message) =>
    refusals.push(message),
  );
  const type = (code) => editor.edit((flow) => updateConfig(flow, "a", { code }), { coalesce: "code:a" });
  const state = editor.store.getState;
  return { ...editor, refusals, type, state, code: () => state().placed.get("a").step.config.code };
}

test("typing is undone in one go, and a pause starts a new one", () => {
  const { type, undo, redo, code } = open();
  for (const text of ["1", "12", "123"]) type(text);
  vi.advanceTimersByTime(5000);
  for (const text of ["1234", "12345"]) type(text);
  undo();
  expect(code()).toBe("123");
  undo();
  expect(code()).toBeUndefined();
  redo();
  redo();
  expect(code()).toBe("12345");
});

test("typing after an undo keeps what the undo went back to, and ends redo", () => {
  const { type, undo, code, state } = open();
  type("1");
  undo();
  type("2");
  expect(state().future).toEqual([]);
  undo();
  expect(code()).toBeUndefined();
});

test("an edit that gives a flow that would not load changes nothing, and says why", () => {
  const { edit, state, refusals } = open();
  const before = state();
  const refusal = edit((flow) => updateConfig(flow, "inner", { timeoutMs: "soon" }));
  expect(refusal).toMatch(/inner.*timeoutMs/);
  expect(refusals).toEqual([refusal]);
  expect(state()).toBe(before);
});

test("an edit that changes nothing is no step to undo", () => {
  const { edit, state } = open();
  edit((flow) => updateConfig(flow, "a", { code: undefined }));
  edit((flow) => remove(flow, new Set(["nobody"])));
  expect(state().past).toEqual([]);
});

test("steps and the Input ctx that an edit leaves alone stay the same objects", () => {
  const { edit, type, state } = open();
  edit((flow) => setInputCtx(flow, { input: [1] }));
  const before = state();
  type("1");
  for (const key of ["start", "each", "inner"]) expect(state().placed.get(key).step).toBe(before.placed.get(key).step);
  expect(inputCtxOf(state().flow)).toBe(inputCtxOf(before.flow));
});

test("deleting the open step closes it, and undo selects it again", () => {
  const editor = open();
  editor.open("inner");
  editor.edit((flow) => remove(flow, new Set(["each"])));
  expect(editor.state()).toMatchObject({ openKey: null, selected: new Set() });
  editor.undo();
  expect(editor.state().selected).toEqual(new Set(["inner"]));
});

test("an open inspector follows the selection, and a closed one stays closed", () => {
  const editor = open();
  editor.select(["a"]);
  expect(editor.state().openKey).toBeNull();
  editor.open("a");
  editor.select(["inner"]);
  expect(editor.state().openKey).toBe("inner");
});

test("problems follow an edit, and those of other steps are left as they were", () => {
  const { edit, state } = open();
  const add = (key) => {
    edit((flow) => addStep(flow, { key, kind: "http", config: {} }));
    vi.runAllTimers();
  };
  add("one");
  const first = state().problemsByStep.get("one");
  expect(first.map(({ severity }) => severity)).toEqual(["error", "warning"]);
  add("two");
  expect(state().problemsByStep.get("one")).toBe(first);
});

test("moving a step inside a loop does not check the flow again, and changing it does", () => {
  const { edit, state } = open();
  const problemsAfter = (change) => {
    edit(change);
    vi.runAllTimers();
    return state().problems;
  };
  const { problems } = state();
  expect(problemsAfter((flow) => moveBy(flow, new Set(["inner"]), { x: 8, y: 8 }))).toBe(problems);
  expect(problemsAfter((flow) => updateConfig(flow, "inner", { typo: 1 }))).toContainEqual(
    expect.objectContaining({ step: "inner", code: "UNKNOWN_FIELD" }),
  );
});
