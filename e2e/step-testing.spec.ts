import { expect, test } from "./support";
import * as code from "./support/code";

const SAMPLE = { input: { customer: { email: "ann@example.org" }, net: 20 } };
const setVat = { key: "remember", kind: "set-state", config: { values: { vat: 0.5 } } };

test("the preview shows values on their lines and asks nothing of the API", async ({ page, api, upstream }) => {
  const outside = await upstream(() => ({ json: { rate: 7 } }));
  await code.openStep(page, api, [code.codeStep("total", "result = 1", { networkAccess: "on" })], SAMPLE);
  await expect(code.outputPanel(page)).toHaveText("1");
  const asked = [];
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    // Saving the draft is not the preview's doing.
    if (pathname.startsWith("/api/") && !pathname.startsWith("/api/v1/flows/")) asked.push(pathname);
  });

  const editor = code.monaco(page);
  await code.typeCode(editor, 'const vat = input.net / 5;\nconsole.log("vat", vat);\nresult = input.net + vat;');
  await expect(code.outputPanel(page)).toHaveText("24");
  await expect(editor.locator(".runnel-inline-value")).toContainText([/4/, /vat.4/, /24/]);
  await expect(code.outputSource(page)).toContainText("Preview");
  await code.showTab(page, "Logs");
  await expect(code.testPanel(page)).toContainText("vat 4");
  await code.showTab(page, "Output");

  await code.pasteCode(editor, `result = (await (await fetch("${outside.url}")).json()).rate`);
  await expect(code.outputPanel(page)).toContainText("Needs a server run");
  expect([asked, outside.requests]).toEqual([[], []]);

  await code.runStep(page);
  await expect(code.outputPanel(page)).toHaveText("7");
  await code.pasteCode(editor, `await fetch("${outside.url}/other")`);
  await expect(code.outputSource(page)).toContainText("Last output");
  expect(outside.requests).toHaveLength(1);
});

test.describe("in another time zone and locale", () => {
  test.use({ timezoneId: "Asia/Kathmandu", locale: "de-DE" });

  test("the preview gives the server's answer, and a difference is shown", async ({ page, api }) => {
    const script =
      "const day = new Date(2024, 0, 2)\nresult = `${day.toISOString()} ${day.toLocaleString()} ${(1234.5).toLocaleString()}`";
    await code.openStep(page, api, [code.codeStep("when", script)]);
    await expect(code.outputPanel(page)).toHaveText(/2024-01-02T00:00:00.000Z 1\/2\/2024, 12:00:00\sAM 1,234.5/);
    await code.runStep(page);
    await expect(code.outputSource(page)).toContainText("Preview matched");

    await code.choose(page, "Runtime", "V8");
    await expect(code.outputSource(page)).toContainText("QuickJS standing in for V8");
    await code.pasteCode(code.monaco(page), "result = { id: crypto.randomUUID() }");
    await page.keyboard.press("ControlOrMeta+Enter");
    await page.getByRole("button", { name: "Preview differed" }).click();
    await expect(page.getByRole("dialog", { name: "Differences" })).toContainText("id");
  });
});

test("an error is marked on its line, and its fix takes one click", async ({ page, api }) => {
  const script = "const rate = state.vat\nresult = input.custmer.email + rate";
  await code.openStep(page, api, [setVat, code.codeStep("mail", script)], SAMPLE);
  const editor = code.monaco(page);
  await expect(editor.locator(".view-line", { has: page.locator(".runnel-inline-error") })).toContainText(
    /custmer.*TypeError/,
  );
  await code.hints(page).getByRole("button", { name: "Use customer" }).click();
  await expect(code.outputPanel(page)).toHaveText('"ann@example.org0.5"');
  await expect(editor.locator(".runnel-inline-error")).toHaveCount(0);

  await code.choose(page, "Test mode", "Node");
  await expect(code.hints(page)).toContainText("state is empty");
  await code.runStep(page);
  await expect(code.outputPanel(page)).toContainText("orgundefined");
  await code.hints(page).getByRole("button", { name: "Use Previous mode" }).click();
  await expect(code.outputPanel(page)).toHaveText('"ann@example.org0.5"');

  await code.pasteCode(editor, "while (true) {}");
  await code.typeCode(editor, "result = 2;");
  await expect(code.outputPanel(page)).toHaveText("2");
});

test("code in another style is recognised, and a pin stands in for a step", async ({ page, api }) => {
  const id = await code.openStep(page, api, [code.codeStep("total", "")], SAMPLE);
  await code.pasteCode(code.monaco(page), "return $data.net * 2");
  await code.hints(page).getByRole("button", { name: "Switch to Script" }).click();
  await expect(code.outputPanel(page)).toHaveText("40");

  await code.testPanel(page).getByRole("button", { name: "Pin" }).click();
  await expect(code.outputSource(page)).toContainText("Pinned");
  await expect
    .poll(async () => (await api.flows.get(id)).flow.steps[1])
    .toMatchObject({ pinned: { output: 40 }, config: { style: "script" } });
  await code.testPanel(page).getByRole("button", { name: "Unpin" }).click();
  await expect(code.outputSource(page)).toContainText("Preview");
});

test("a link to a failed run opens the step on that run's input", async ({ page, api }) => {
  const id = await code.openStep(page, api, [setVat, code.codeStep("mail", "result = input.customer.email")], SAMPLE);
  const failed = await api.runs.start({ flowId: id, ctx: { input: { buyer: "bo" } } });
  await api.runs.start({ flowId: id, ctx: SAMPLE });
  await page.goto(`/flows/${id}?step=mail&run=${failed.id}`);
  await expect(code.testPanel(page).getByRole("group", { name: "Error" })).toContainText("Thrown here");
  await page.getByRole("button", { name: "Stop debugging" }).click();
  await expect(code.outputPanel(page)).toContainText("TypeError");

  await code.pasteCode(code.monaco(page), "result = input.buyer + state.vat");
  await expect(code.outputPanel(page)).toHaveText('"bo0.5"');
  await code.runStep(page);
  await expect(code.outputPanel(page)).toHaveText('"bo0.5"');
  await expect(code.outputSource(page)).toContainText("Preview matched");
});

test("the next webhook call becomes the Input ctx", async ({ page, api, request }) => {
  await code.openStep(page, api, [code.codeStep("echo", "result = event.query.tag + input.n")], undefined, {
    type: "webhook",
  });
  await code.showTab(page, "Input ctx");
  await page.getByRole("button", { name: "Next call" }).click();
  const url = await page.getByRole("dialog").locator("code").innerText();
  await request.post(`${url}?tag=t`, { data: { n: 5 } });
  await expect(page.getByRole("dialog")).toBeHidden();
  await code.showTab(page, "Output");
  await expect(code.outputPanel(page)).toHaveText('"t5"');
});
