import { expect, test } from "./support";
import * as editor from "./support/code";
import { expectFits } from "./support/fit";
import { chain, code } from "./support/flows";

test("at 768 px a step is run and its flow published", async ({ page, api }) => {
  await page.setViewportSize({ width: 768, height: 900 });
  const flow = chain("Send the weekly invoices to all our customers", [code("total", "result = 6 * 7")], {
    type: "webhook",
  });
  await page.goto(`/flows/${(await api.flows.create(flow)).id}?step=total`);
  await expect(editor.outputPanel(page)).toContainText("42");
  await expectFits(page);
  expect((await editor.monaco(page).boundingBox()).width).toBeGreaterThan(280);
  await editor.runStep(page);
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expectFits(page);
});

test("on a phone a failed run's error is read, and Settings is used", async ({ page, api }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  const { id } = await api.flows.create(chain("Charge", [code("charge", "throw new Error('The card was declined')")]));
  await api.runs.start({ flowId: id });
  await page.goto(`/flows/${id}/runs`);
  const error = page.getByText("The card was declined").and(page.locator(":not([data-step] *)")).first();
  await expect(error).toBeInViewport({ ratio: 1 });
  await page.getByRole("row").nth(1).click();
  await expect(page.getByRole("region", { name: "Timeline" })).toBeInViewport();
  await expect(error).toBeInViewport({ ratio: 1 });
  expect((await error.boundingBox()).width).toBeGreaterThan(100);
  await expectFits(page);

  await page.getByRole("link", { name: "Flows" }).click();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Tokens" }).click();
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("From a phone");
  await expectFits(page);
  await page.getByRole("button", { name: "Create token" }).click();
  const row = page.locator("tr", { hasText: "From a phone" });
  await expect(row).toBeAttached();
  await expectFits(page);
  await page.keyboard.press("Escape");
  await row.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Revoke" }).click();
  await expect(row).toBeHidden();
});
