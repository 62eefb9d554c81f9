import { expect, LONG, test } from "./support";
import { canvasOf } from "./support/canvas";
import * as code from "./support/code";

const ORDER = {
  customer: { email: "ann@example.org", "first name": "Ann" },
  lines: [
    { sku: "A1", price: 2.5, qty: 2 },
    { sku: "B2", price: 4, qty: 3 },
  ],
};
const SAMPLE = { input: ORDER };

test("keys typed in the editor stay there, and each step has its own undo", async ({ page, api }) => {
  await code.openStep(page, api, [code.codeStep("first", "result = 1"), code.codeStep("second", "")]);
  const editor = code.monaco(page);
  await code.typeCode(editor, "let a = 1 + 22; // n d p ?x");
  await page.keyboard.press("Backspace");
  await code.expectText(editor, "let a = 1 + 22; // n d p ?");
  await expect(page.locator("[data-step]")).toHaveCount(3);
  await expect(code.inspector(page)).not.toContainText("Disabled");

  await canvasOf(page).fit();
  await canvasOf(page).open("first");
  await code.expectText(editor, "result = 1");
  await editor.click();
  await page.keyboard.press("ControlOrMeta+z");
  await code.expectText(editor, "result = 1");

  await canvasOf(page).open("second");
  await code.expectText(editor, "let a = 1 + 22; // n d p ?");
  await editor.click();
  await page.keyboard.press("ControlOrMeta+z");
  await code.expectText(editor, "let a = 1 + 22; // n d p ?x");
});

test("completes through an array and from upstream code, once each after reopening steps", async ({ page, api }) => {
  const steps = [code.codeStep("sums", "result = { net: 17 }"), code.codeStep("total", "")];
  await code.openStep(page, api, steps, SAMPLE);
  await canvasOf(page).fit();
  for (const key of ["sums", "total", "sums", "total"]) {
    await canvasOf(page).open(key);
    await expect(code.monaco(page)).toBeVisible();
  }
  await expect(code.outputPanel(page)).toContainText("17");
  const editor = code.monaco(page);

  await code.typeCode(editor, "result = input.lines.map(l => l.");
  await expect(code.suggestionLabels(page)).toHaveText(["price", "qty", "sku"]);
  await expect(code.suggestions(page).first()).toContainText(/number.*2\.5/);
  await page.keyboard.press("Enter");
  await code.expectText(editor, "result = input.lines.map(l => l.price)");

  await code.typeCode(editor, "steps.sums.");
  await expect(code.suggestionLabels(page)).toHaveText(["net"]);

  await code.typeCode(editor, "result = input.customer.fir");
  await expect(code.suggestionLabels(page)).toHaveText(["first name"]);
  await page.keyboard.press("Tab");
  await code.expectText(editor, 'result = input.customer["first name"]');

  await code.clear(editor);
  await page.keyboard.press("Control+Space");
  for (const name of ["input", "last_output", "state", "event", "steps"])
    await expect(code.suggestionLabels(page).getByText(name, { exact: true })).toHaveCount(1);

  await code.typeCode(editor, 'import _ from "lodash"; _.groupB');
  await expect(code.suggestionLabels(page).first()).toHaveText("groupBy");
});

test(
  "a dragged field arrives in the language's notation, and each language keeps its draft",
  LONG,
  async ({ page, api }) => {
    await code.openStep(page, api, [code.codeStep("pick", "result = ")], { input: { "unit price": 4 } });
    const editor = code.monaco(page);
    const field = page
      .getByRole("region", { name: "Input", exact: true })
      .getByText("unit price", { exact: true })
      .first();
    await field.dragTo(editor);
    await code.expectText(editor, 'result = input["unit price"]');
    await expect(code.outputPanel(page)).toHaveText("4");

    await code.choose(page, "Language", "Python");
    await expect.poll(() => code.textOf(editor)).toMatch(/^# input .*result = last_output/s);
    await code.choose(page, "Language", "JavaScript");
    await code.expectText(editor, 'result = input["unit price"]');
  },
);

test("templates fit the data, and Format tidies the code", LONG, async ({ page, api }) => {
  await api.collections.create({ name: "kept_lines" });
  await code.openStep(page, api, [code.codeStep("total", "if(true){result=1}")], SAMPLE);
  await code.expectText(code.monaco(page), "if(true){result=1}");
  await page.getByRole("button", { name: "Format" }).click();
  await code.expectText(code.monaco(page), "if (true) { result = 1 }");

  await page.getByRole("button", { name: "Templates" }).click();
  await page.getByRole("menuitem", { name: "Total" }).click();
  await expect(code.outputPanel(page)).toContainText(/total.*6\.5/);
  await expect(code.monaco(page).getByRole("textbox", { name: "Code", exact: true })).toBeFocused();

  await page.getByRole("button", { name: "Templates" }).click();
  await page.getByRole("menuitem", { name: /^kept_lines/ }).click();
  await code.runStep(page);
  await expect(code.outputPanel(page)).toContainText(/created.*2/);
});

test("broken JSON in the Input ctx is marked where it breaks, and outlasts a reload", LONG, async ({ page, api }) => {
  await code.openStep(page, api, [code.codeStep("echo", "result = input.a")], { input: { a: "valid" } });
  const broken = '{\n  "a": 1\n  "b": 2\n}';
  await code.showTab(page, "Input ctx");
  const editor = code.monaco(page, "Input ctx");
  await code.pasteCode(editor, broken);
  await expect(code.testPanel(page).getByRole("alert")).toContainText("Comma expected at line 3, column 3");
  await expect(editor.locator(".squiggly-error")).toHaveCount(1);

  await page.reload();
  await code.showTab(page, "Input ctx");
  await code.expectText(editor, broken);
  await expect(code.testPanel(page).getByRole("alert")).toContainText("line 3");

  const file = {
    name: "order.json",
    mimeType: "application/json",
    buffer: Buffer.from('\ufeff{"a": 12345678901234567890}'),
  };
  await code.testPanel(page).locator("input[type=file]").setInputFiles(file);
  await code.expectText(editor, '{\n  "input": {\n    "a": 12345678901234567890\n  }\n}');
  await code.showTab(page, "Output");
  await expect(code.outputPanel(page)).toHaveText("12345678901234567890");
});

test("conditions and JSONata complete too, and Escape then Tab leaves the code", LONG, async ({ page, api }) => {
  const steps = [
    code.codeStep("pass", "result = input"),
    { key: "sum", kind: "expression", config: { expression: "1" } },
    { key: "check", kind: "condition", config: { expression: "true" } },
  ];
  await code.openStep(page, api, steps, SAMPLE);
  const canvas = canvasOf(page);
  const field = page.getByRole("region", { name: "Settings" }).locator('.runnel-monaco[aria-busy="false"]').first();
  await code.typeCode(field, "input.lines.length > input.lines[1].qt");
  await expect(code.suggestionLabels(page)).toHaveText(["qty"]);
  await page.keyboard.press("Enter");
  await expect(code.outputSource(page)).toContainText("Leaves by false");

  await canvas.fit();
  await canvas.open("sum");
  await code.typeCode(field, "$sum(lines.");
  await expect(code.suggestionLabels(page)).toHaveText(["sku", "price", "qty"]);
  await code.suggestionLabels(page).last().click();
  await expect(code.outputPanel(page)).toHaveText("5");

  await canvas.fit();
  await canvas.open("pass");
  await code.monaco(page).click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Templates" })).toBeFocused();
});
