// The shipped examples, each built from a blank canvas with the mouse and keyboard, published, and then called.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, LONG, test } from "./support";
import { canvasOf } from "./support/canvas";
import { choose, monaco, pasteCode, typeCode } from "./support/code";
import { openFlowSettings, publish, settingsOf, type } from "./support/settings";

const codeOf = (example: string, key: string): string =>
  JSON.parse(readFileSync(`examples/${example}.json`, "utf8")).steps.find((step) => step.key === key).config.code;

async function newFlow(page: Page, name: string) {
  await page.goto("/");
  await page.getByRole("button", { name: "New flow" }).click();
  await type(page.getByRole("textbox", { name: "Flow name" }), `${name}\n`);
  const canvas = canvasOf(page);
  await canvas.open("start");
  async function add(after: string, kind: string, key: string, port?: string) {
    await canvas.fit();
    await canvas.addAfter(after, kind, port);
    await canvas.rename(key);
  }
  return { canvas, add, form: settingsOf(page), id: page.url().split(/[/?]/)[4] };
}

/** Publishes, and gives the address that the trigger shows. */
async function publishWebhook(page: Page) {
  const [canvas, form] = [canvasOf(page), settingsOf(page)];
  await canvas.fit();
  await canvas.open("start");
  await expect(form.root.getByText("Not live")).toBeVisible();
  await publish(page);
  await expect(form.root.getByText("Live", { exact: true })).toBeVisible();
  return form.field("Address").innerText();
}

test("an order webhook validates, branches and answers", LONG, async ({ page, request }) => {
  const { add, form } = await newFlow(page, "Order webhook");
  await form.choose("Starts", "On a webhook call");
  await form.type("Path", "/orders/");

  await add("start", "code", "check");
  await pasteCode(monaco(page), codeOf("order-webhook", "check"));
  await add("check", "condition", "valid");
  await typeCode(monaco(page, "Condition"), "last_output.problems.length === 0");

  await add("valid", "respond", "accept", "true");
  await form.type("Status", "201");
  await form.press("Fields");
  await form.pairs("Body", { id: "{{input.id ?? null}}", total: "{{check.total}}" });
  await add("valid", "respond", "reject", "false");
  await form.type("Status", "422");
  await form.type("Body", '{"problems": {{check.problems}}}');

  const address = await publishWebhook(page);
  expect(address).toMatch(/\/hooks\/orders$/);
  const order = { id: "A-1", customer: { email: "desk@harbour.example" }, lines: [{ price: 6.5, qty: 2 }] };
  const accepted = await request.post(address, { data: order });
  expect([accepted.status(), await accepted.json()]).toEqual([201, { id: "A-1", total: 13 }]);
  const rejected = await request.post(address, { data: { ...order, lines: [] } });
  expect([rejected.status(), await rejected.json()]).toEqual([422, { problems: ["the order has no lines"] }]);
});

test(
  "a schedule pages through an API with retries, and its failure flow tells of an outage",
  LONG,
  async ({ page, api, upstream }) => {
    let isDown = false;
    let secondPageCalls = 0;
    const shop = await upstream(({ query }) => {
      if (isDown || (query.page === "2" && ++secondPageCalls <= 2)) return { status: 503, json: {} };
      return {
        json: { products: [`product ${query.page}`], ...(query.page !== "3" && { next: Number(query.page) + 1 }) },
      };
    });
    const chat = await upstream(() => ({ json: {} }));

    const alert = await newFlow(page, "Sync alert");
    await alert.add("start", "http", "tell");
    await alert.form.choose("Method", "POST");
    await alert.form.type("URL", chat.url);
    await alert.form.pairs("Body", { text: "{{input.error.message}}" });
    await alert.canvas.saved();

    const { canvas, add, form, id } = await newFlow(page, "Nightly sync");
    const settings = await openFlowSettings(page);
    await settings.button("Add a variable").click();
    await page.keyboard.type("api");
    await settings.type("Value", shop.url);
    await settings.choose("Failure flow", "Sync alert");
    await settings.button("Done").click();
    await form.choose("Starts", "On a schedule");
    // Every second, so that the test need not wait for the night.
    await form.type("Cron expression", "* * * * * *");

    await add("start", "set state", "first");
    await form.pairs("Values", { page: "1" });
    await add("first", "loop", "pages");
    await form.press("While a condition holds");
    await typeCode(monaco(page, "Repeat while"), "state.page !== null");
    await canvas.fit();
    await page.getByRole("button", { name: "Add a step to repeat" }).click();
    await canvas.pick("http");
    await form.type("URL", "{{vars.api}}/products");
    await form.pairs("Query", { page: "{{state.page}}" });
    await form.type("Retries", "3");
    await form.type("First delay (ms)", "10");
    await add("http", "set state", "turn");
    await form.pairs("Values", { page: "{{http.next ?? null}}" });
    await add("pages", "code", "merge");
    await pasteCode(monaco(page), codeOf("nightly-sync", "merge"));
    await publish(page);

    const succeeded = async () => (await api.runs.list({ flowId: id, status: "succeeded" })).data.at(-1);
    await expect.poll(succeeded).toMatchObject({ source: "schedule" });
    const { output } = await api.runs.get((await succeeded()).id);
    expect(output).toEqual({ count: 3, products: ["product 1", "product 2", "product 3"] });
    expect(shop.requests.slice(0, 5).map(({ query }) => query.page)).toEqual(["1", "2", "2", "2", "3"]);
    expect(chat.requests).toEqual([]);

    isDown = true;
    await expect.poll(() => chat.requests[0]?.text).toMatch(/^\{"text":".*503/);
    await api.flows.unpublish(id);
  },
);

test("an uploaded CSV is cleaned in Python and returned as a file", LONG, async ({ page, request }) => {
  const { add, form } = await newFlow(page, "Clean a CSV");
  await form.choose("Starts", "On a webhook call");

  await add("start", "read file", "read");
  await add("read", "code", "clean");
  await choose(page, "Language", "Python");
  await pasteCode(monaco(page), codeOf("clean-csv", "clean"));
  await add("clean", "write file", "write");
  await form.type("File name", "clean");
  await add("write", "respond", "send");
  await form.choose("Body type", "File");

  const buffer = Buffer.from("\uFEFFName ; Email\r\n Café Sol ;DESK@Sol.example\r\n;\r\nAgain;desk@sol.example\r\n");
  const multipart = { file: { name: "contacts.csv", mimeType: "text/csv", buffer } };
  const response = await request.post(await publishWebhook(page), { multipart });
  expect(response.headers()).toMatchObject({
    "content-type": expect.stringContaining("text/csv"),
    "content-disposition": expect.stringMatching(/^attachment; filename="?clean.csv/),
  });
  expect(await response.text()).toBe("\uFEFFName,Email\r\nCafé Sol,desk@sol.example\r\n");
});
