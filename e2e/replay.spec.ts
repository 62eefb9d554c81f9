import { expect, LONG, longIf, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";
import * as code from "./support/code";
import { chain } from "./support/flows";

const SCRIPTS = {
  javascript: {
    before: "result = { gross: input.net * last_output.rate }",
    after: "result = { gross: Math.min(input.net * last_output.rate, 100) }",
    gives: "result = { net: input.net }",
    renamed: "result = { amount: input.net }",
    reads: (name) => `const { ${name} } = last_output\nresult = ${name} * 2`,
  },
  python: {
    before: 'result = {"gross": input["net"] * last_output["rate"]}',
    after: 'result = {"gross": min(input["net"] * last_output["rate"], 100)}',
    gives: 'result = {"net": input["net"]}',
    renamed: 'result = {"amount": input["net"]}',
    reads: (name) => `result = last_output["${name}"] * 2`,
  },
};

for (const [language, scripts] of Object.entries(SCRIPTS)) {
  test(
    `an edit in ${language} is replayed on real runs and fails a saved test, and no request leaves`,
    longIf(language === "python"),
    async ({ page, api, request, upstream }) => {
      const outside = await upstream(({ path }) => ({ json: path === "/rate" ? { rate: 2 } : { paid: true } }));
      const steps = [
        code.codeStep("rate", `result = (await fetch("${outside.url}/rate")).json()`, { networkAccess: "on" }),
        code.codeStep("total", scripts.before, { language }),
        { key: "charge", kind: "http", config: { method: "POST", url: `${outside.url}/pay`, body: "{{total}}" } },
      ];
      const canvas = await openFlow(page, api, chain("Charge", steps, { type: "webhook" }));
      const { webhookPath } = await api.flows.publish(canvas.id);
      for (const net of [10, 20, 70]) await request.post(webhookPath, { data: { net } });
      expect(outside.requests).toHaveLength(6);

      await page.getByRole("link", { name: "Runs" }).click();
      await page.getByRole("row").nth(1).click();
      await page.getByRole("button", { name: "Save as test" }).click();
      await expect(page.getByText("Saved as a test")).toBeVisible();

      await page.getByRole("link", { name: "Editor", exact: true }).click();
      await canvas.open("total");
      await code.pasteCode(code.monaco(page), scripts.after);
      await page.getByRole("button", { name: "Replay" }).click();
      const dialog = page.getByRole("dialog");
      await expect(dialog.getByRole("status")).toHaveText("1 of 3 runs would change.");
      const runs = dialog.getByRole("list", { name: "Replayed runs" }).getByRole("listitem");
      await expect(runs).toContainText([/charge would now send a different request.*gross.*140.*100/, "Same", "Same"]);
      if (language === "javascript") await expectAccessible(page);
      await page.keyboard.press("Escape");

      const publish = page.getByRole("button", { name: "Publish", exact: true });
      await publish.click();
      await expect(dialog.getByRole("region", { name: "Tests" })).toContainText(/1 of 1 test failed.*140.*100/);
      await expect(dialog.getByRole("insertion").last()).toHaveText(scripts.after);
      await expect(dialog.getByRole("button", { name: "Publish anyway" })).toBeVisible();
      await dialog.getByRole("button", { name: "Cancel" }).click();

      await page.getByRole("button", { name: "Replay" }).click();
      await dialog.getByRole("tab", { name: "Tests" }).click();
      await dialog.getByRole("textbox", { name: "Test name" }).fill("A large order");
      await dialog.getByRole("button", { name: "Accept" }).click();
      await expect(dialog.getByRole("status")).toHaveText("1 test passed.");
      await page.keyboard.press("Escape");
      await publish.click();
      await dialog.getByRole("button", { name: "Publish", exact: true }).click();
      await expect(dialog).toContainText("Version 2 is live");

      const [saved] = (await api.flows.get(canvas.id)).flow.tests;
      const charge = [{ calls: [{ args: { body: { gross: 100 } } }] }];
      expect(saved).toMatchObject({ name: "A large order", recorded: { charge } });
      expect(outside.requests).toHaveLength(6);
      expect((await api.runs.list({ flowId: canvas.id })).data).toHaveLength(3);
    },
  );

  test(`a field that an edit in ${language} takes away is marked where it is read`, LONG, async ({ page, api }) => {
    const steps = [
      code.codeStep("total", scripts.gives, { language }),
      code.codeStep("double", scripts.reads("net"), { language }),
      { key: "keep", kind: "set-state", config: { values: { net: "{{total.net}}" } } },
    ];
    const canvas = await openFlow(page, api, chain("Totals", steps, { sample: { input: { net: 4 } } }));
    const warning = (key: string) => canvas.step(key).getByRole("img", { name: /which total does not give/ });
    await canvas.open("total");
    await expect(code.outputPanel(page)).toContainText("net: 4");
    await code.pasteCode(code.monaco(page), scripts.renamed);
    await expect(code.monaco(page).locator(".runnel-inline-value")).toContainText(/amount.*4/);
    await expect(warning("double")).toBeAttached();
    await expect(warning("keep")).toBeAttached();
    if (language === "javascript") await expectAccessible(page);

    const notice = page.getByRole("status", { name: "Breakage" });
    await notice.getByRole("button", { name: "Open double" }).click();
    await expect(notice).toContainText("Line 1 reads net, which total does not give.");
    await code.pasteCode(code.monaco(page), scripts.reads("amount"));
    await expect(code.outputPanel(page)).toHaveText("8");
    await expect(warning("double")).not.toBeAttached();
    await expect(warning("keep")).toBeAttached();
    expect((await api.runs.list({ flowId: canvas.id })).data).toEqual([]);

    if (language !== "python") return;
    // Here, since loading Python is most of a test's time.
    await code.pasteCode(code.monaco(page), 'import json\nprint(json.dumps(parameters["total"]["amount"] + 1))');
    await code.hints(page).getByRole("button", { name: "Switch to Parameters" }).click();
    await expect(code.outputPanel(page)).toHaveText("5");
    await code.typeCode(code.monaco(page), "if x");
    await expect(code.monaco(page).locator(".runnel-inline-error")).toContainText("SyntaxError");
  });
}

test("a time is no change, and a trigger's setting is a change", async ({ page, api, request, upstream }) => {
  const outside = await upstream(() => ({ json: {} }));
  const steps = [
    code.codeStep("now", "result = Date.now() + Math.random()"),
    { key: "list", kind: "http", config: { url: `${outside.url}/orders?since={{now}}` } },
  ];
  const canvas = await openFlow(page, api, chain("Orders", steps, { type: "webhook" }));
  await request.post((await api.flows.publish(canvas.id)).webhookPath, { data: {} });
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Replay" }).click();
  await expect(dialog.getByRole("status")).toHaveText("Nothing changes in 1 run.");
  await expect(dialog).toContainText("Compared with version 1, which is live.");

  const { flow, revision } = await api.flows.get(canvas.id);
  flow.steps[0].config.respond = "accepted";
  flow.steps[2].config.url = `${outside.url}/refunds?since={{now}}`;
  await api.flows.save(canvas.id, { flow, revision });
  await page.reload();
  await page.getByRole("button", { name: "Replay" }).click();
  await expect(dialog.getByRole("status")).toHaveText("1 of 1 run would change.");
  await expect(dialog).toContainText(/started differently: Answer.*accepted.*list would now send.*refunds/);
});
