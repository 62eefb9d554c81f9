import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";
import { chain, code } from "./support/flows";
import { formIn, openFlowSettings } from "./support/settings";

const ORDERS = 200;

test(
  "one order is found among 200 failed runs, and all are retried with no charge repeated",
  LONG,
  async ({ page, api, server, upstream }) => {
    test.slow();
    let isDown = true;
    const shop = await upstream(({ path }) => ({ status: isDown && path === "/ship" ? 503 : 200, json: null }));
    const post = (key: string) => ({
      key,
      kind: "http",
      config: { method: "POST", url: `${shop.url}/${key}`, body: "{{input.order}}" },
    });
    const sentTo = (path: string) => shop.requests.filter((request) => request.path === path).map(({ text }) => text);
    const { id } = await api.flows.create(chain("Orders", [post("charge"), post("ship")], { type: "webhook" }));
    const { webhookPath } = await api.flows.publish(id);
    const headers = { "content-type": "application/json" };
    const send = (n: number) =>
      fetch(server.url + webhookPath, { method: "POST", headers, body: `{"order":"A-${n}","total":12}` });
    for (let from = 0; from < ORDERS; from += 20)
      await Promise.all(Array.from({ length: 20 }, (_, at) => send(1000 + from + at)));
    isDown = false;

    await page.goto(`/runs?flow=${id}&status=failed`);
    const rows = page.getByRole("table", { name: "Runs" }).getByRole("link");
    await page.getByRole("button", { name: "Older" }).click();
    await page.reload();
    await expect(page.getByText("Page 2")).toBeVisible();

    await page.getByRole("searchbox", { name: "Search runs" }).fill("a-1117");
    await expect(rows).toHaveCount(1);
    await expect(page.getByRole("row", { name: /order: A-1117, total: 12/ })).toBeVisible();
    await rows.click();
    await page.getByRole("button", { name: "Run again" }).click();
    await page.getByRole("menuitem", { name: "As it was" }).click();
    await expect(page.getByRole("list", { name: "Requests" })).toHaveText(`chargePOST ${shop.url}/charge`);
    await page.getByRole("button", { name: "Retry from the failed step" }).click();
    await page.getByRole("link", { name: "Continues a failed run" }).click();
    await expect.poll(async () => (await api.runs.list({ flowId: id, status: "succeeded" })).data.length).toBe(1);

    await page.goto(`/runs?flow=${id}&status=failed`);
    await page.getByRole("checkbox", { name: "Select this page" }).click();
    await page.getByRole("button", { name: "Select all that match" }).click();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Retry", exact: true }).click();
    await page.getByRole("button", { name: "Retry 199 runs" }).click();
    await expect(page.getByText("Retried 199 of 199 runs.")).toBeVisible({ timeout: 60_000 });
    await page.getByRole("button", { name: "Done" }).click();
    await expect(page.getByText("Recovered")).toHaveCount(50, { timeout: 60_000 });
    await expect.poll(() => sentTo("/ship").length, { timeout: 60_000 }).toBe(2 * ORDERS);
    expect([sentTo("/charge").length, new Set(sentTo("/ship").slice(ORDERS)).size]).toEqual([ORDERS, ORDERS]);
  },
);

test("the store, New items and the statuses to retry are set in the editor", LONG, async ({ page, api, upstream }) => {
  const shop = await upstream(() => ({ json: [{ id: 1 }, { id: 1 }, { id: 2 }] }));
  const steps = [
    { key: "orders", kind: "http", config: { url: shop.url }, onError: { retries: 2 } },
    { key: "unseen", kind: "new-items" },
    code("count", 'import { store } from "runnel";\nresult = (await store.get("seen")) + last_output.length;'),
  ];
  const canvas = await openFlow(page, api, chain("Poll", steps));
  await canvas.open("orders");
  await page.getByRole("button", { name: "Only 408, 429 and 5xx" }).click();
  expect((await canvas.stored()).byKey.orders.onError).toEqual({ retries: 2, retryOn: [408, 429, "5xx"] });

  const settings = await openFlowSettings(page);
  await settings.button("Add a value").click();
  const added = formIn(page.getByRole("form", { name: "New value" }));
  await added.type("Key", "seen");
  await added.type("Value", "40");
  await added.button("Save").click();
  const stored = formIn(page.getByRole("form", { name: "Stored seen" }));
  await stored.type("Value", "0");
  await api.flows.setStored(canvas.id, { key: "seen", value: 4100 });
  await stored.button("Save").click();
  await expect(stored.root.getByRole("alert")).toContainText("has changed since you read it");
  await stored.button("Undo").click();
  await expect(stored.field("Value")).toHaveValue("4100");
  await settings.button("Done").click();

  // The preview answers the step from what this run recorded.
  await api.runs.start({ flowId: canvas.id });
  await page.reload();
  await canvas.open("count");
  await expect(canvas.inspector).toContainText("4102");
});
