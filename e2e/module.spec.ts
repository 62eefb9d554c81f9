import { expect, LONG, test } from "./support";
import * as code from "./support/code";

test("Python is offered the runnel module, completes it, and calls it on the server", LONG, async ({ page, api }) => {
  await api.collections.create({ name: "shelves", fields: [{ name: "aisle", type: "number" }] });
  const step = code.codeStep("save", 'result = collections.create("shelves", {"aisle": 41})["aisle"] + 1', {
    language: "python",
    collections: ["shelves"],
  });
  await code.openStep(page, api, [step]);
  await code.hints(page).getByRole("button", { name: "Import it" }).click();
  await expect(code.monaco(page)).toContainText("from runnel import collections");
  await code.runStep(page);
  await expect(code.outputPanel(page)).toContainText("42");

  const editor = code.monaco(page);
  await code.pasteCode(editor, "import time, runnel\ntime.sleep(0.01)\nresult = 6 * 9\n");
  await expect(code.outputPanel(page)).toContainText("54");
  await page.keyboard.type('runnel.collections.get("shelves", "a").ai');
  await expect(code.suggestionLabels(page)).toHaveText(["aisle"]);
});
