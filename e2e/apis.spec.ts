import { expect, LONG, test } from "./support";
import * as code from "./support/code";
import { formIn, settingsOf } from "./support/settings";

const documentFor = (url: string) => `
openapi: 3.0.3
info: { title: Shop, version: "1" }
servers: [{ url: "${url}/v1" }]
paths:
  /orders: { get: { operationId: listOrders, summary: List orders } }
  /orders/{id}:
    get:
      operationId: getOrder
      summary: Read an order
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
        - { name: expand, in: query, explode: false, schema: { type: array, items: { type: string } } }
      responses:
        200: { content: { application/json: { schema: { properties: { customer_name: { type: string } } } } } }
`;

test(
  "an order is read by its API's document and posted to Slack, with its fields completed before any call",
  LONG,
  async ({ page, api, upstream }) => {
    const services = await upstream(({ path }) => ({
      json: path.startsWith("/slack") ? { ok: true, ts: "1.2" } : { customer_name: "Ann & Co" },
    }));
    const flowId = await code.openStep(page, api, [{ key: "order", kind: "api", config: {} }]);
    const [form, dialog] = [settingsOf(page), formIn(page.getByRole("dialog", { name: "New connection" }))];

    await form.button("Connect an app or an API").click();
    await dialog.field("Name").fill("shop");
    await dialog
      .field("OpenAPI file")
      .setInputFiles({ name: "shop.yaml", mimeType: "text/yaml", buffer: Buffer.from(documentFor(services.url)) });
    await dialog.field("Token").fill("tok-0123456789");
    await dialog.button("Add connection").click();
    await form.button("Operation: none").click();
    await page.keyboard.type("order read");
    await expect(page.getByRole("option")).toHaveText([/Read an order.*GET \/orders\/{id}/]);
    await page.keyboard.press("Enter");
    await form.type("ID", "007");
    await form.type("Expand", "lines, customer");

    await page.getByRole("button", { name: "Close the inspector" }).click();
    await page.getByLabel("Search steps").fill("slack send");
    await page.getByRole("button", { name: "Slack: send a message" }).click();
    await form.field("Channel").fill("#orders");
    await form.field("Text").fill("From {{last_output.cust");
    await page.getByRole("option", { name: /customer_name/ }).click();
    await form.button("Connect Slack").click();
    await dialog.field("Bot token").fill("xoxb-0123456789");
    await dialog.button("Advanced").click();
    await dialog.field("Base URL").fill(`${services.url}/slack`);
    await dialog.button("Add connection").click();
    await expect(page.getByRole("dialog")).toBeHidden();

    expect(services.requests.splice(0).map(({ path }) => path)).toEqual(["/v1", "/slack/auth.test"]);
    await code.runStep(page);
    await expect(code.outputSource(page)).toContainText("Preview matched");
    expect(services.requests.map(({ url, text }) => [url, text])).toEqual([
      ["/v1/orders/007?expand=lines,customer", ""],
      ["/slack/chat.postMessage", '{"channel":"#orders","text":"From Ann &amp; Co"}'],
    ]);
    await expect.poll(async () => (await api.flows.get(flowId)).flow.steps.at(-1).config.connection).toBe("slack");

    const script = 'import { connection } from "runnel"\nconst order = await connection("shop").call("getOrder")\n';
    await code.openStep(page, api, [code.codeStep("typed", "", { connections: ["shop"] })]);
    const typesAreIn = page.waitForResponse(/operation\?id=getOrder/);
    await code.pasteCode(code.monaco(page), script);
    await typesAreIn;
    await page.keyboard.type("order.cust");
    // The page may have been sent the types, and not have taken them in by the last key.
    await expect(async () => {
      if ((await code.suggestions(page).count()) === 0)
        for (const key of ["Backspace", "t"]) await page.keyboard.press(key);
      await expect(code.suggestionLabels(page)).toHaveText(["customer_name"], { timeout: 2000 });
    }).toPass();
  },
);
