import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openStep, testPanel } from "./support/code";
import { chain, code } from "./support/flows";

const HOOK = { type: "webhook" };

test("a change is reviewed and published, then restored and unpublished", async ({ page, api, request }) => {
  const { id, revision } = await api.flows.create(chain("Greet", [code("greet", 'result = "one"')], HOOK));
  await api.flows.publish(id);
  const networkAccess = { allowedHostnames: ["api.example.com"] };
  await api.flows.save(id, {
    flow: chain("Greet", [code("greet", 'result = "two"', { networkAccess })], HOOK),
    revision,
  });

  await page.goto(`/flows/${id}/versions`);
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("region", { name: "What it may touch" })).toContainText(/api\.example\.com\s*New/);
  await expect(dialog.getByRole("deletion").first()).toHaveText('result = "one"');
  await expect(dialog.getByRole("insertion").first()).toHaveText('result = "two"');
  await expectAccessible(page);
  await page.keyboard.type("Say two");
  await page.keyboard.press("Enter");

  await expect(dialog).toContainText("Version 2 is live");
  const address = await dialog.getByText(/^http.*\/hooks\//).innerText();
  expect(await (await request.post(address)).json()).toBe("two");
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("button", { name: "Publish", exact: true })).toBeFocused();
  await expect(page.getByRole("button", { name: /Version 2 Live.*Say two/ })).toBeVisible();

  await page.getByRole("button", { name: "Unpublish" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Unpublish" }).click();
  await expect(page.getByText("Live", { exact: true })).toBeHidden();
  expect((await request.post(address)).status()).toBe(404);

  await page.getByRole("button", { name: /Version 1/ }).click();
  await page.getByRole("button", { name: "Restore" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Restore" }).click();
  await expect.poll(async () => (await api.flows.get(id)).flow.steps[1].config).toEqual({ code: 'result = "one"' });
});

test("errors block Publish, and a schedule shows its next times", async ({ page, api }) => {
  const nightly = (cron: string) => chain("Nightly", [], { type: "schedule", cron, timeZone: "Asia/Tokyo" });
  const { id, revision } = await api.flows.create(nightly("at night"));
  await page.goto(`/flows/${id}/versions`);
  await expect(page.getByText("Not published yet")).toBeVisible();
  const publish = page.getByRole("button", { name: "Publish", exact: true });
  await publish.click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("The schedule cannot be read");
  await expect(dialog.getByRole("button", { name: "Publish" })).toBeHidden();

  await api.flows.save(id, { flow: nightly("30 2 1 1 *"), revision });
  await page.reload();
  await publish.click();
  await dialog.getByRole("button", { name: "Publish" }).click();
  await expect(dialog.getByRole("listitem")).toHaveText(Array(3).fill(/January 1.*2:30/));
});

test("Publish warns of a template that failed in its preview, and the run shows what was sent", async ({
  page,
  api,
  upstream,
}) => {
  const shop = await upstream(() => ({ status: 503 }));
  const send = { key: "send", kind: "http", config: { url: `${shop.url}/people/{{input.emial}}` } };
  const id = await openStep(page, api, [send], { input: { email: "a" } }, { type: "webhook" });
  await expect(testPanel(page)).toContainText("Template error");
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText(/send.*emial, which is not in the sample/);

  const run = await api.runs.start({ flowId: id, ctx: { input: { emial: "b" } } });
  await page.goto(`/runs/${run.id}`);
  await expect(page.getByText(`GET ${shop.url}/people/b`)).toBeVisible();
});
