import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import * as code from "./support/code";
import { chain } from "./support/flows";

test("an edit is judged on every real input, and the runs that it mends are carried on", async ({
  page,
  api,
  request,
  upstream,
}) => {
  const outside = await upstream(() => ({ json: { rate: 2 } }));
  const script = (tax) => `const { rate } = await (await fetch("${outside.url}/?t=" + Date.now())).json()
if (input.net < 0)
  throw new Error("Negative")
result = { id: crypto.randomUUID(), total: input.net * rate + ${tax} }`;
  const total = code.codeStep("total", script("input.tax.amount"), { networkAccess: "on" });
  const { id } = await api.flows.create(chain("Totals", [total], { type: "webhook" }));
  const { webhookPath } = await api.flows.publish(id);
  const taxes = [undefined, { amount: 1 }, null, { amount: 0 }, undefined];
  for (const tax of taxes) await request.post(webhookPath, { data: { net: 10, tax } });

  await page.goto(`/flows/${id}?step=total`);
  const strip = page.getByRole("region", { name: "Real inputs" });
  const editor = code.monaco(page);
  await expect(strip).toContainText("3 failures still fail. No run that succeeded changes.");
  await expect(strip.getByRole("listitem")).toHaveText([/2×Line 4.*undefined/, /1×Line 4.*null/]);
  await expect(editor.locator(".runnel-unreached")).toHaveCount(1);
  await expectAccessible(page);

  await code.typeCode(editor, "input.t");
  await expect(code.suggestions(page).first()).toContainText("40% absent, 20% null");
  await code.pasteCode(editor, script("(input.tax?.amount || 5)"));
  await expect(strip).toContainText("3 of 3 failures now pass. 1 run that succeeded gives another output.");
  await strip.getByRole("button", { name: /^Gives another output/ }).click();
  await page.getByRole("button", { name: "Result differs" }).click();
  await expect(page.getByRole("dialog", { name: "Result differs" })).toContainText(/total.*20.*25/);
  await page.keyboard.press("Escape");

  await code.pasteCode(editor, script("(input.tax?.amount ?? 0)"));
  await expect(strip).toContainText("3 of 3 failures now pass. No run that succeeded changes.");
  await expect(code.outputSource(page)).toContainText("Same result");
  expect(outside.requests).toHaveLength(5);

  await strip.getByRole("button", { name: "Publish and carry on 3 runs" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("3 runs carried on.");
  await expect.poll(async () => (await api.runs.list({ flowId: id, status: "succeeded" })).data).toHaveLength(5);
  await page.getByRole("button", { name: "Done" }).click();
  await expect(strip.getByRole("button", { name: /^Publish and carry on/ })).toBeHidden();
});

test("a step that the sample does not reach takes its last input, and underlines only what failed", async ({
  page,
  api,
}) => {
  const rows = code.codeStep("rows", "result = input.rows.slice()");
  const read = {
    ...code.codeStep("read", "for (const row of last_output)\n  result = row.total"),
    name: "Read totals",
  };
  const { id } = await api.flows.create(chain("Totals", [rows, read]));
  await api.flows.publish(id);
  await api.runs.start({ flowId: id, ctx: { input: { rows: [{}, null] } } });
  await page.goto(`/flows/${id}?step=read`);
  await expect(code.inspector(page).getByRole("heading", { level: 2 })).toHaveText("Read totalsCode · read");
  await page.getByRole("button", { name: "Use its last input" }).click();
  await expect(code.outputSource(page)).toContainText("Fails as it did then");

  const editor = code.monaco(page);
  await expect(editor.locator(".runnel-inline-pass")).toHaveCount(2);
  await expect(async () => {
    const line = await editor.locator(".squiggly-error").boundingBox();
    const word = await editor.getByText("total", { exact: true }).boundingBox();
    expect(Math.abs(line.x + line.width - word.x - word.width)).toBeLessThan(2);
  }).toPass();
});
