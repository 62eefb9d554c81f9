import { expect, test } from "./support";
import * as code from "./support/code";

const SCRIPTS = {
  javascript: {
    start: (url) =>
      `const page = 1\nconst reply = await fetch("${url}?page=" + page)\nconst data = await reply.json()\n`,
    total: "result = data.total",
    typed: "\ndata.cust",
  },
  python: {
    start: (url) =>
      `from runnel import fetch\npage = 1\nreply = fetch("${url}?page=" + str(page))\ndata = reply.json()\n`,
    total: 'result = data["total"]',
    typed: '\nreply.json()["cust',
  },
};

for (const [language, { start, total, typed }] of Object.entries(SCRIPTS))
  test(`${language} that calls an API is run once, and then edited on the real reply`, async ({
    page,
    api,
    upstream,
  }) => {
    const shop = await upstream(() => ({ json: { total: 21, customer: { name: "Ann" } } }));
    const script = start(`${shop.url}/orders`) + total;
    const flowId = await code.openStep(page, api, [
      { key: "ping", kind: "http", config: { url: `${shop.url}/ping` } },
      code.codeStep("orders", script, { language, networkAccess: "on" }),
    ]);
    const [editor, output] = [code.monaco(page), code.outputPanel(page)];
    await expect(output).toContainText("Needs a server run");
    await code.runStep(page);
    await expect(code.outputSource(page)).toContainText("Preview matched");

    await code.pasteCode(editor, `${script} * 2`);
    await expect(output).toHaveText("42");
    await expect(code.outputSource(page)).toContainText(/Preview.*Answers of the run from/);
    await expect(editor.locator(".runnel-inline-value").filter({ hasText: "Ann" })).toBeVisible();
    await page.keyboard.type(typed);
    await expect(code.suggestionLabels(page)).toHaveText(["customer"]);
    await page.keyboard.press("Escape");

    await code.pasteCode(editor, script.replace("page = 1", "page = 17"));
    await expect(output).toContainText(/page=17.*Its url was ".*page=1" in the last run/);
    await expect(output.getByRole("button", { name: "Run on the server" })).toBeVisible();
    await expect(editor.locator(".runnel-inline-value").first()).toContainText("17");

    await code.pasteCode(editor, `${script} * 3`);
    await expect.poll(async () => (await api.flows.get(flowId)).flow.steps[2].config.code).toContain("* 3");
    await page.reload();
    await expect(output).toHaveText("63");

    const calls = page.getByRole("list", { name: "Calls" });
    await code.showTab(page, "Calls");
    await expect(calls).toContainText(/GET.*orders\?page=1.*200.*total/);
    await code.outputSource(page).getByRole("link").click();
    await page.waitForURL(/\/runs\?run=/);
    await page.locator('.react-flow__node[data-id="ping"]').click();
    await page.getByRole("tab", { name: "Calls" }).click();
    await expect(calls).toContainText(/GET.*ping.*200.*total/);
    expect(shop.requests).toHaveLength(2);
  });
