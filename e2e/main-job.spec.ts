import { expect, longIf, test } from "./support";
import { canvasOf } from "./support/canvas";
import * as code from "./support/code";

const PAYLOAD =
  '{"customer":{"email":"ann@example.org"},"lines":[{"price":2.5,"qty":2},{"price":5,"qty":3}],"vat":0.5}';

// Each script is typed in parts. A part with `accept` ends by taking that row of the completion list.
const SCRIPTS = {
  JavaScript: {
    parts: [
      { keys: "const to = event.body.customer.", accept: "email" },
      { keys: ";\nconst net = input.lines.reduce((sum, l) => sum + l.qty * l.pri", accept: "price" },
      { keys: ', 0);\nconsole.log("net", net);\nresult = { to, gross: net * (1 + state.', accept: "rate" },
    ],
    text: [
      "const to = event.body.customer.email;",
      "const net = input.lines.reduce((sum, l) => sum + l.qty * l.price, 0);",
      'console.log("net", net);',
      "result = { to, gross: net * (1 + state.rate)}",
    ],
  },
  Python: {
    parts: [
      { keys: "to = event.body.customer.", accept: "email" },
      { keys: '\nnet = sum(l["qty"] * l["price"] for l in input["li', accept: "lines" },
      { keys: ')\nprint("net", int(net))\nresult = {"to": to, "gross": net * (1 + state.', accept: "rate" },
    ],
    text: [
      'to = event["body"]["customer"]["email"]',
      'net = sum(l["qty"] * l["price"] for l in input["lines"])',
      'print("net", int(net))',
      'result = {"to": to, "gross": net * (1 + state["rate"])}',
    ],
  },
};

for (const [language, { parts, text }] of Object.entries(SCRIPTS)) {
  test(
    `draw a flow, write ${language} with completion, preview it, run it and reload`,
    longIf(language === "Python"),
    async ({ page, api }) => {
      const canvas = canvasOf(page);
      await page.goto("/");
      await page.getByRole("button", { name: "New flow" }).first().click();
      await canvas.open("start");
      const flowId = new URL(page.url()).pathname.split("/").at(-1);
      await code.pasteCode(code.monaco(page, "Input ctx"), PAYLOAD);
      await expect.poll(() => code.textOf(code.monaco(page, "Input ctx"))).toMatch(/^{\n {2}"input": {/);
      await canvas.closeInspector();

      await canvas.drop("Set state", await canvas.at(0.4, 0.25));
      await canvas.closeInspector();
      await canvas.drop("Code", await canvas.at(0.7, 0.8));
      await canvas.closeInspector();
      await canvas.fit();
      await canvas.connect("start", "set_state");
      await canvas.connect("set_state", "code");

      await canvas.open("set_state");
      await canvas.inspector.getByRole("textbox", { name: "Name 1" }).first().pressSequentially("rate");
      await canvas.inspector.getByRole("combobox", { name: "Value 1" }).first().pressSequentially("{{input.v");
      await expect(page.getByRole("listbox", { name: "Suggestions" }).getByRole("option")).toHaveText([
        /^vatnumber0\.5/,
      ]);
      await page.keyboard.press("Enter");
      await expect(page.getByRole("status", { name: "Resolved value" })).toHaveText("0.5");
      await canvas.closeInspector();

      await canvas.fit();
      await canvas.open("code");
      await code.choose(page, "Language", language);
      const editor = code.monaco(page);
      await expect.poll(() => code.textOf(editor)).toContain("The previous step's output");
      await code.clear(editor);
      for (const { keys, accept } of parts) {
        await page.keyboard.type(keys);
        await expect(code.suggestionLabels(page).first()).toHaveText(accept);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.type(")}");
      await code.expectText(editor, text.join("\n"));

      const result = /to: "ann@example.org".*gross: 30/;
      await expect(code.outputPanel(page)).toHaveText(result);
      await expect(code.outputSource(page)).toContainText("Preview");
      await expect(editor.locator(".runnel-inline-value").first()).toContainText("ann@example.org");
      expect((await api.runs.list({ flowId })).data).toEqual([]);

      await code.runStep(page);
      await expect(code.outputSource(page)).toHaveText(/Server.*\d m?s.*Preview matched/);
      await expect(code.outputPanel(page)).toHaveText(result);
      await code.showTab(page, "Logs");
      await expect(code.testPanel(page)).toContainText("net 20");

      await canvas.runFlow();
      await expect
        .poll(async () => (await api.runs.list({ flowId, mode: "flow" })).data)
        .toMatchObject([{ status: "succeeded" }]);
      await canvas.saved();
      await page.reload();
      await canvas.open("code");
      await code.expectText(editor, text.join("\n"));
      await expect(code.outputPanel(page)).toHaveText(result);
    },
  );
}
