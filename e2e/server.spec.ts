import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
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

test("once a page has been served, a caller that offers HTTP/2, as Java does, is still answered", async ({
  page,
  api,
}) => {
  const flow = answering({ body: "{{input}}" });
  flow.steps[0].config.methods = ["POST"];
  const { webhookPath } = await api.flows.publish((await api.flows.create(flow)).id);
  await page.goto("/");
  const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
  for (const body of ["[1]", "[2]"]) {
    const call = request(new URL(webhookPath, page.url()), { method: "POST", headers }).end(body);
    expect(await text((await once(call, "response"))[0])).toBe(body);
  }
});
