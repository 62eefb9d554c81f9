import { expect, test } from "./support";

const answering = (config) => ({
  runnel: 1,
  steps: [
    { key: "start", kind: "trigger", config: { type: "webhook", methods: ["GET"] } },
    { key: "say", kind: "respond", config },
  ],
  edges: [{ from: "start", to: "say" }],
});

test("the editor is served, and no other site may frame it", async ({ page }) => {
  const response = await page.goto("/");
  expect(response?.status()).toBe(200);
  expect(response?.headers()["x-frame-options"]).toBe("SAMEORIGIN");
});

test("a page that a webhook answers with cannot act as the editor", async ({ page, api, context }) => {
  const { id } = await api.flows.create(
    answering({
      bodyType: "text",
      headers: { "content-type": "text/html", "set-cookie": "a=1", "content-security-policy": "default-src *" },
      body: "<p>inert</p><script>document.querySelector('p').textContent = 'ran'</script>",
    }),
  );
  const { webhookPath } = await api.flows.publish(id);
  const cookies = await context.cookies();
  await page.goto(webhookPath ?? "");
  await expect(page.locator("p")).toHaveText("inert");
  expect(await page.evaluate(() => window.origin)).toBe("null");
  expect(await context.cookies()).toEqual(cookies);
});
