import { expect, LONG, test } from "./support";
import * as code from "./support/code";

test("scripts from n8n and Windmill run after one click", LONG, async ({ page, api }) => {
  const rows = { ...code.codeStep("rows", "result = [{ net: 4 }, { net: 5 }]"), name: "Get rows" };
  await code.openStep(page, api, [rows, code.codeStep("total", "")], { input: { net: 8, rate: 0.25 } });
  const [editor, output] = [code.monaco(page), code.outputPanel(page)];
  const accept = (name) => code.hints(page).getByRole("button", { name }).click();

  await code.inspector(page).getByRole("combobox", { name: "Style", exact: true }).click();
  await expect(page.getByRole("option", { name: "Arguments" })).toContainText("Windmill and Dify");
  await page.keyboard.press("Escape");

  await code.pasteCode(editor, "return { json: { gross: $('Get rows').item.json.net * 111 } }");
  await accept("Switch to n8n");
  await expect(output).toContainText("555");
  await expect(code.hints(page)).toBeHidden();
  await code.typeCode(editor, "return $('Get rows').first().json.");
  await expect(code.suggestionLabels(page).first()).toHaveText("net");
  await page.keyboard.press("Escape");

  await code.pasteCode(editor, "export async function main(net: number, vat = 0.5) { return { tax: net * vat } }");
  await accept("Switch to TypeScript");
  await expect(output).toContainText("tax: 4");
  await code.showTab(page, "Settings");
  const form = code.inspector(page).getByRole("group", { name: "Arguments" });
  await form.getByLabel("vat", { exact: true }).fill("{{input.rate * 3}}");
  await expect(output).toContainText("tax: 6");
  await expect(code.inspector(page).getByRole("treeitem", { name: /^vat\W+0\.75/ })).toBeVisible();
});
