import { expect, LONG, test } from "./support";
import { canvasOf } from "./support/canvas";
import * as code from "./support/code";

const SAMPLE = { input: { net: 4, lines: [1, 2] } };
const undoIn = async (editor) => {
  await editor.click();
  await editor.page().keyboard.press("ControlOrMeta+z");
};

test("pasted code is offered its style and its language, and keeps its text", LONG, async ({ page, api }) => {
  const steps = [code.codeStep("order", "result = { rows: [1, 2, 3] }"), code.codeStep("total", "")];
  await code.openStep(page, api, steps, SAMPLE);
  const editor = code.monaco(page);
  for (const [text, offer, output] of [
    ["const result = input.rows.length; output = { total: result }", "Output", "total: 3"],
    ["function main() { let result = 7; return result }", "Main", "7"],
    ["const n: number = 8\nresult = n", "TypeScript", "8"],
  ]) {
    await code.pasteCode(editor, text);
    await code
      .hints(page)
      .getByRole("button", { name: `Switch to ${offer}` })
      .click();
    await expect(code.hints(page)).toBeHidden();
    await expect(code.outputPanel(page)).toContainText(output);
    await code.expectText(editor, text);
  }
  await code.pasteCode(editor, "result = [n for n in input]");
  await expect(code.hints(page)).toContainText("looks like Python");
  await code.choose(page, "Language", "Python");
  await expect(code.inspector(page).getByRole("combobox", { name: "Runtime" })).toContainText("Pyodide");
  await code.expectText(editor, "result = [n for n in input]");
});

test("a script that loops shows as running, with no old value, until it is stopped", async ({ page, api }) => {
  await code.openStep(page, api, [code.codeStep("spin", "result = 41")]);
  const [editor, panel] = [code.monaco(page), code.testPanel(page)];
  await expect(editor.locator(".runnel-inline-value")).toContainText("41");
  await editor.click();
  await page.keyboard.insertText("; for (;;);");
  await expect(code.outputSource(page)).toHaveText("Running");
  await expect(panel).not.toContainText("41");
  await expect(editor.locator(".runnel-inline-value")).toHaveCount(0);
  await expect(panel.getByRole("button", { name: "Pin" })).toHaveCount(0);

  await panel.getByRole("button", { name: "Stop preview" }).click();
  await expect(code.outputPanel(page)).toContainText("was stopped");
  await panel.getByRole("button", { name: "Restart preview" }).click();
  await expect(code.outputSource(page)).toHaveText("Running");
  await code.pasteCode(editor, "result = 42");
  await expect(code.outputPanel(page)).toHaveText("42");
});

test("while an earlier step runs, the Input pane says that it lacks values", async ({ page, api }) => {
  const steps = [code.codeStep("spin", "for (;;);"), code.codeStep("next", "result = last_output")];
  await code.openStep(page, api, steps);
  await expect(page.getByRole("region", { name: "Input", exact: true })).toContainText("some values are not known");
});

test("reads of a lost field or a deleted step are marked after a reload, and in the review", async ({ page, api }) => {
  const steps = [
    code.codeStep("order", "result = { net: input.net }"),
    code.codeStep("gross", "result = { sum: (steps.order?.net ?? 0) * 1.25 }"),
    code.codeStep("mail", "result = last_output.total ?? 0"),
  ];
  await code.openStep(page, api, steps, SAMPLE);
  const canvas = canvasOf(page);
  const warning = (key: string, name: RegExp) => expect(canvas.step(key).getByRole("img", { name })).toBeAttached();
  await warning("mail", /total, which gross does not give/);
  await canvas.closeInspector();
  await canvas.fit();
  await canvas.select("order");
  await page.keyboard.press("Delete");
  await warning("gross", /order, but the flow has no such step/);
  await canvas.saved();

  await page.goto(page.url().replace(/\?.*/, "/versions"));
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText(/no such step.*gross does not give/);
});

test("neither undo takes back what another tab saved", async ({ page, api }) => {
  const id = await code.openStep(page, api, [code.codeStep("first", "result = 1"), code.codeStep("total", "")]);
  const [canvas, editor] = [canvasOf(page), code.monaco(page)];
  await page.getByRole("textbox", { name: "Flow name" }).fill("Mine");
  await code.pasteCode(editor, "result = 2");
  await expect.poll(async () => (await api.flows.get(id)).flow.steps[2].config.code).toBe("result = 2");
  await canvas.saved();
  const { flow, revision } = await api.flows.get(id);
  flow.steps[2].config.code = "result = 3";
  await api.flows.save(id, { flow, revision });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await code.expectText(editor, "result = 3");

  await undoIn(editor);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect
    .poll(async () => (await api.flows.get(id)).flow)
    .toMatchObject({ name: "Orders", steps: [{}, {}, { config: { code: "result = 3" } }] });
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test(
  "drafts and undo stay with a step when its key changes, and a new step takes the keys",
  LONG,
  async ({ page, api }) => {
    const steps = [code.codeStep("code", "result = 1"), code.codeStep("reader", "result = steps.code")];
    await code.openStep(page, api, steps);
    const [canvas, editor] = [canvasOf(page), code.monaco(page)];
    const switchTo = async (language: string, text: string | RegExp) => {
      await code.choose(page, "Language", language);
      await expect.poll(() => code.textOf(editor)).toMatch(text);
    };
    await code.expectText(editor, "result = steps.code");
    await canvas.fit();
    await canvas.open("code");
    await code.pasteCode(editor, "result = 'my draft'");
    await switchTo("Python", /^# input/);
    await canvas.rename("first");

    await canvas.fit();
    await canvas.open("reader");
    await undoIn(editor);
    await code.expectText(editor, "result = steps.first");

    await canvas.drop("Code", await canvas.at(0.5, 0.8));
    await page.keyboard.type("return 1 // nd p");
    await expect.poll(() => code.textOf(editor)).toMatch(/\n\nreturn 1 \/\/ nd p\n$/);
    await expect(page.locator("[data-step]")).toHaveCount(4);
    await canvas.root.press("Delete");
    await canvas.drop("Code", await canvas.at(0.5, 0.8));
    await undoIn(editor);
    await switchTo("Python", /^# input/);
    await switchTo("JavaScript", /^\/\/ input.*result = last_output\n$/s);

    await canvas.saved();
    await page.goto(page.url().replace(/\?.*/, "?step=first"));
    await switchTo("JavaScript", "my draft");
  },
);

test("keys pressed while the code editor loads reach it", async ({ page, api }) => {
  const { id } = await api.flows.create({ runnel: 1, steps: [{ key: "start", kind: "trigger" }] });
  let resolve;
  const typed = new Promise((done) => (resolve = done));
  await page.route(/monaco/, (route) => typed.then(() => route.continue()));
  await page.goto(`/flows/${id}`);
  const canvas = canvasOf(page);
  await canvas.paletteItem("Code").click();
  await page.keyboard.type("return [1, 2");
  await expect(code.monaco(page)).toHaveCount(0);
  resolve();
  await expect(code.monaco(page).getByRole("textbox", { name: "Code", exact: true })).toBeFocused();
  await page.keyboard.type("].length");
  await expect(code.outputPanel(page)).toHaveText("2");

  await canvas.paletteItem("Respond").click();
  await page.keyboard.type("dn");
  await page.keyboard.press("Backspace");
  await expect(code.inspector(page).getByRole("heading", { level: 2 })).toContainText("respond");
  await expect(code.inspector(page)).not.toContainText("Disabled");
});

test("Node mode has a sample for each step, and the shared one outlasts the trigger", LONG, async ({ page, api }) => {
  const id = await code.openStep(page, api, [code.codeStep("echo", "result = last_output.net")], SAMPLE);
  const [canvas, ctx] = [canvasOf(page), code.monaco(page, "Input ctx")];
  await code.choose(page, "Test mode", "Node");
  await code.showTab(page, "Input ctx");
  await code.pasteCode(ctx, '{"input": 1, "lastOutput": {"net": 9}}');
  await expect(code.testPanel(page).getByRole("alert")).toContainText('no field "lastOutput"');
  await code.testPanel(page).getByRole("button", { name: "Use it all as input" }).click();
  await expect.poll(() => code.textOf(ctx)).toMatch(/^{\s+"input": {\s+"input": 1/);
  await code.pasteCode(ctx, '{"last_output": {"net": 9}}');
  await code.runStep(page);
  await expect(code.outputPanel(page)).toHaveText("9");
  await code.choose(page, "Test mode", "Previous");
  await expect(code.outputPanel(page)).toHaveText("4");

  await canvas.select("start");
  await page.keyboard.press("Delete");
  await canvas.saved();
  await page.goto(`/flows/${id}`);
  await canvas.paletteItem("Trigger").click();
  await expect
    .poll(async () => (await api.flows.get(id)).flow.steps)
    .toMatchObject([{ sample: { last_output: { net: 9 } } }, { config: { sample: SAMPLE } }]);
});

test("the table has every column, also one that only a late row has", async ({ page, api }) => {
  const wide = 'Object.fromEntries(Array.from({ length: 120 }, (_, at) => ["c" + at, at]))';
  await code.openStep(page, api, [code.codeStep("rows", `result = [${wide}, ...Array(1500).fill({}), { late: 1 }]`)]);
  const panel = code.outputPanel(page);
  await panel.getByRole("radio", { name: "Table" }).click();
  await expect(panel).toContainText("Columns 1–100 of 121");
  await panel.getByRole("button", { name: "Later columns" }).click();
  await expect(panel.getByRole("columnheader").last()).toHaveText("late");
});
