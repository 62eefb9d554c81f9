import { graph, script } from "@/lib/editor/testing/flows";
import { expect, test } from "./support";
import { canvasOf, openFlow } from "./support/canvas";

test("a flow is built and run by keyboard alone", async ({ page, api }) => {
  const canvas = await openFlow(page, api, graph(["start", "a", "loose"], "start>a"));
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("ArrowRight", "ArrowRight");
  await expect(canvas.step("a")).toHaveAttribute("aria-current", "true");
  await press("n");
  await canvas.pick("set");
  await press("Escape", "c");
  await page.getByRole("combobox", { name: "Connect" }).pressSequentially("loose");
  await press("Enter");
  await canvas.expectEdges("start>a", "a>set_state", "set_state>loose");

  await press("ArrowLeft", "d");
  await expect(canvas.step("a").getByRole("img", { name: "Disabled" })).toBeVisible();
  await press("Delete");
  await canvas.expectEdges("start>set_state", "set_state>loose");
  await press("ControlOrMeta+z", "ControlOrMeta+z", "ControlOrMeta+Shift+z", "ControlOrMeta+d");
  await expect(canvas.step("a_2").getByRole("img", { name: "Disabled" })).toBeVisible();

  await press("Shift+S");
  await page.keyboard.type("Delete nothing, and add no step");
  await press("Escape", "Shift+T", "ControlOrMeta+Enter");
  await expect(canvas.step("loose")).toHaveAttribute("data-status", "succeeded");
  await press("ControlOrMeta+s");
  expect(await canvas.stored()).toMatchObject({
    notes: [{ text: "Delete nothing, and add no step" }],
    steps: { length: 5 },
  });

  await press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Tidy up");
  await press("Escape", "ControlOrMeta+k");
  await page.getByRole("combobox", { name: "Commands" }).pressSequentially("loose");
  await press("Enter");
  await expect(canvas.inspector.getByRole("heading", { name: /loose/ })).toBeVisible();
});

test("keys typed in code or in a field never reach the canvas", async ({ page, api }) => {
  const canvas = await openFlow(page, api, graph(["start", script("a", "")], "start>a"));
  await canvas.open("a");
  await canvas.inspector.locator(".monaco-editor").first().click();
  await page.keyboard.type("// d n p 1 ? S Tx");
  await page.keyboard.press("Backspace");
  await page.getByRole("textbox", { name: "Flow name" }).selectText();
  await page.keyboard.type("d n p x");
  await page.keyboard.press("Backspace");
  const flow = await canvas.stored();
  expect(flow).toMatchObject({
    name: "d n p ",
    steps: [{ key: "start" }, { key: "a", config: { code: "// d n p 1 ? S T" } }],
  });
  expect([flow.byKey.a.disabled, flow.notes]).toEqual([undefined, undefined]);
});

test("renaming rewrites templates, JavaScript and Python in one undo, and lists what it could not", async ({
  page,
  api,
}) => {
  const readers = (key: string) => [
    script("js", `result = steps.${key} // steps.old`),
    script("py", `result = steps["${key}"]`, { language: "python" }),
    { key: "set", kind: "set-state", config: { values: { kept: `{{${key}.n}}` } } },
    script("dynamic", "result = steps[input.which]"),
  ];
  const canvas = await openFlow(
    page,
    api,
    graph(["start", "old", ...readers("old")], "start>old old>js js>py py>set set>dynamic"),
  );
  await canvas.select("old");
  await page.keyboard.press("F2");
  await page.keyboard.type("js");
  await expect(page.getByRole("dialog")).toContainText("Another step has this key.");
  await page.keyboard.type("on");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Renamed old to json" })).toContainText("dynamic, line 1");
  await page.getByRole("button", { name: "Done" }).click();
  expect((await canvas.stored()).steps.slice(2)).toMatchObject(readers("json"));

  await page.keyboard.press("ControlOrMeta+z");
  await expect(canvas.step("old")).toBeVisible();
  expect((await canvas.stored()).steps.slice(2)).toMatchObject(readers("old"));
});

test("a choice in a picker is undone by keyboard at once", async ({ page, api }) => {
  const canvas = await openFlow(page, api, graph(["start", script("js", "result = 1")], "start>js"));
  await canvas.step("js").click();
  const picker = page.getByRole("combobox", { name: "Runtime" });
  await picker.click();
  await page.getByRole("option", { name: /^V8/ }).click();
  await expect(picker).toHaveText("V8");
  await expect(picker).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(picker).toHaveText("QuickJS");
});

test("the toolbar's button adds a note where all of it can be seen", async ({ page, api }) => {
  await openFlow(page, api, graph(["start", "a"], "start>a"));
  await page.getByRole("button", { name: "Add a note" }).click();
  await expect(page.locator(".react-flow__node-note")).toBeInViewport({ ratio: 1 });
});

test("steps are copied to another flow without the async clipboard, and anything can be pasted", async ({
  page,
  api,
}) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  const source = await openFlow(page, api, graph(["start", "a", script("b", "result = steps.a")], "start>a a>b"));
  await source.select("a");
  await source.title("b").click({ modifiers: ["Shift"] });
  await page.keyboard.press("ControlOrMeta+x");
  await expect(source.step("a")).toBeHidden();

  const canvas = await openFlow(page, api, graph(["start", "a"]));
  await page.keyboard.press("ControlOrMeta+v");
  await canvas.expectEdges("a_2>b");

  async function pasteText(text: string) {
    await page.keyboard.press("Shift+S");
    await page.getByRole("textbox", { name: "Note" }).fill(text);
    for (const key of ["ControlOrMeta+a", "ControlOrMeta+c", "Escape", "Delete", "ControlOrMeta+v"])
      await page.keyboard.press(key);
  }
  await pasteText('{"nodeType": "code", "name": "Theirs", "config": {"code": "output = input"}}');
  await expect(canvas.title("theirs")).toHaveText("Theirs");
  expect((await canvas.stored()).byKey.theirs.config.style).toBe("output");
  await pasteText("result = [x for x in input]");
  await expect(canvas.step("code")).toContainText("Python");
  await pasteText("Just some words");
  await expect(page.getByText("Nothing was pasted")).toBeVisible();
  const { byKey } = await canvas.stored();
  expect(Object.keys(byKey)).toEqual(["start", "a", "a_2", "b", "theirs", "code"]);
  expect(byKey.b.config.code).toBe("result = steps.a_2");
});

test("edits outlive a reload while the server cannot be reached, and are saved when it returns", async ({
  page,
  api,
}) => {
  const canvas = await openFlow(page, api, graph(["start"]));
  let down = true;
  await page.route(`**/api/v1/flows/${canvas.id}`, (route) =>
    down && route.request().method() === "PUT" ? route.abort() : route.fallback(),
  );
  const name = page.getByRole("textbox", { name: "Flow name" });
  await name.fill("Edited");
  await expect(canvas.saveState).toContainText("Offline");
  await name.fill("Edited again");
  await page.reload();
  await expect(name).toHaveValue("Edited again");
  await expect(canvas.saveState).toContainText("Offline");
  down = false;
  expect((await canvas.stored()).name).toBe("Edited again");
});

test("a second tab asks before it overwrites, and both versions are kept", async ({ page, api, context }) => {
  const first = await openFlow(page, api, { name: "Shared", ...graph(["start"]) });
  const otherPage = await context.newPage();
  await otherPage.goto(page.url());
  const second = canvasOf(otherPage);
  await expect(second.step("start")).toBeVisible();

  await first.paletteItem("Respond").click();
  await first.stored();
  await second.paletteItem("Set state").click();
  const question = otherPage.getByRole("alertdialog");
  await expect(question).toContainText(/Only in mine\s*set_state\s*Only in theirs\s*respond/);
  await question.getByRole("button", { name: "Keep mine" }).click();
  await second.saved();

  const keysOf = async (id: string) => (await api.flows.get(id)).flow.steps.map(({ key }) => key);
  const copy = (await api.flows.list({ search: "Shared (conflicting copy)" })).data[0];
  expect([await keysOf(first.id), await keysOf(copy.id)]).toEqual([
    ["start", "set_state"],
    ["start", "respond"],
  ]);
});
