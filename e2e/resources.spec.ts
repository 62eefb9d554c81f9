import { createHmac } from "node:crypto";
import type { Page } from "@playwright/test";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import * as editor from "./support/code";
import { chain, code } from "./support/flows";
import { formIn, publish, settingsOf } from "./support/settings";

const dialogOf = (page: Page) => formIn(page.getByRole("dialog"));
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first();

async function submit(page: Page, action: string) {
  await dialogOf(page).button(action).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test(
  "a script is written and tested, outlasts a dead server, and waits to be published",
  LONG,
  async ({ page, api }) => {
    await page.goto("/scripts");
    await button(page, "New script").click();
    await settingsOf(page).type("Name", "Double");
    await editor.pasteCode(editor.monaco(page, "Mock input"), '{"amount": 21}');
    await editor.typeCode(editor.monaco(page), "log('got');\nreturn $data.am");
    await expect(editor.suggestionLabels(page).first()).toHaveText("amount");
    await page.keyboard.press("Tab");
    await page.keyboard.type(" * 2");
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(editor.outputPanel(page)).toContainText("42");
    await expect(page.getByRole("status", { name: "Stats" })).toContainText(/Succeeded.*CPU.*0 requests/);
    await editor.testPanel(page).getByRole("tab", { name: "Logs" }).click();
    await expect(page.getByRole("group", { name: "Logs" })).toContainText("got");
    await expectAccessible(page);

    const scriptId = page.url().split("/").at(-1);
    const trigger = { type: "webhook", sample: { input: { amount: 5 } } };
    const { id } = await api.flows.create(
      chain("Doubling", [{ key: "run", kind: "code", config: { scriptId } }], trigger),
    );
    await api.flows.publish(id);

    await page.route("**/automate/scripts/*", (route) => route.abort());
    await editor.pasteCode(editor.monaco(page), "return $data.amount * 3");
    await expect(page.getByText("Your edits are kept in this browser")).toBeVisible();
    await page.unroute("**/automate/scripts/*");
    await page.reload();
    await editor.expectText(editor.monaco(page), "return $data.amount * 3");
    await expect(page.getByRole("status", { name: "Save state" })).toHaveText("Saved");
    await expect(page.getByRole("list", { name: "Used by" })).toHaveText("Doubling");

    await page.goto(`/flows/${id}?step=run`);
    await expect(editor.outputPanel(page)).toContainText("15");
    await expect(editor.outputSource(page)).toContainText("Preview");
    await expect(page.getByText("Newer script waiting")).toBeVisible();
    await publish(page);
    await expect(page.getByText("Newer script")).toHaveCount(0);
  },
);

test("records are added, filtered and edited, and a flow runs on the selected ones", async ({ page, api }) => {
  const mark = 'for (const { id } of $selection) await collections.update("orders", id, { state: "sent" })';
  await api.flows.create(chain("Send", [code("send", mark, { style: "script" })]));
  const dialog = dialogOf(page);
  await page.goto("/collections");
  await button(page, "New collection").click();
  await page.keyboard.type("orders");
  await dialog.type("Name 1", "id");
  await dialog.button("Add collection").click();
  await expect(dialog.root.getByRole("alert")).toHaveText(/^Runnel sets "id" on every record/);
  await dialog.type("Name 1", "number");
  await dialog.choose("Type 1", "Number");
  await dialog.field("Unique 1").click();
  await submit(page, "Add collection");
  await expect(page.getByText("No records yet")).toBeVisible();

  await api.records.upsert(
    "orders",
    Array.from({ length: 60 }, (_, at) => ({ number: at + 1, state: "new" })),
  );
  await button(page, "New record").click();
  await page.keyboard.type("60\n");
  await expect(dialog.root.getByRole("alert")).toContainText("number");
  await dialog.type("number", "61");
  await submit(page, "Add record");
  const shown = page.getByRole("status", { name: "Shown" });
  await expect(shown).toHaveText("1–50 of 61");

  await button(page, "Unique: number").click();
  await button(page, "Next page").click();
  await expect(shown).toHaveText("51–61 of 61");
  await page.getByRole("checkbox", { name: "Select row 1", exact: true }).click();
  await button(page, "Filter").click();
  await dialog.choose("Test", "≤");
  await dialog.type("Value", "2\n");
  await expect(shown).toHaveText("1–2 of 2");
  await page.getByRole("button", { name: "Open row 2" }).click();
  await dialog.group("Other fields").type("Name 2", "note");
  await dialog.group("Other fields").type("Value 2", "urgent");
  await submit(page, "Save");
  await page.getByRole("checkbox", { name: "Select all on this page" }).click();
  await expectAccessible(page);

  await button(page, "Run a flow").click();
  await dialog.choose("Flow", "Send");
  await submit(page, "Run");
  await expect(page.getByText("Send: succeeded")).toBeVisible();
  await expect(page.getByRole("cell", { name: "sent" })).toHaveCount(2);
  const { data: sent } = await api.records.list("orders", { filter: { state: "sent" }, sort: "number" });
  expect(sent).toMatchObject([{ number: 1 }, { number: 2, note: "urgent" }, { number: 51 }]);

  await button(page, "Rules").click();
  await dialog.choose("viewer may read", "Own");
  await submit(page, "Save");
  expect((await api.collections.get("orders")).rules).toEqual({ viewer: { read: "own" } });
});

test(
  "a signed webhook calls a tool through a connection, with a secret",
  LONG,
  async ({ page, api, upstream, request }) => {
    const shop = await upstream(({ path }) => ({ json: { path } }));
    const dialog = dialogOf(page);
    await page.goto("/settings/secrets");
    await button(page, "New secret").click();
    await page.keyboard.type("SHOP_KEY");
    await dialog.field("Value").fill("key-value");
    await dialog.field("Hosts that may receive it").fill(`${shop.url}/orders`);
    await page.keyboard.press("Enter");
    await submit(page, "Add secret");

    await page.getByRole("link", { name: "Connections" }).click();
    await button(page, "New connection").click();
    await page.keyboard.type("shop");
    await dialog.field("Base URL").fill(shop.url);
    await dialog.field("Token").fill("shop-token");
    await submit(page, "Add connection");

    await page.getByRole("link", { name: "Tools" }).click();
    await button(page, "New tool").click();
    await page.keyboard.type("find-order");
    await dialog.press("HTTP request");
    await dialog.field("URL").fill("/orders/{{input.number}}");
    await dialog.choose("Connection", "shop");
    await dialog.pairs("Headers", { "x-key": "{{secrets." });
    await page.getByRole("option", { name: /SHOP_KEY/ }).waitFor();
    await page.keyboard.press("Enter");
    await expect(dialog.group("Headers").field("Value 1")).toHaveValue("{{secrets.SHOP_KEY}}");
    await expectAccessible(page);
    await submit(page, "Add tool");

    const id = await editor.openStep(page, api, [code("find", "")], undefined, { type: "webhook" });
    await button(page, "Templates").click();
    await page.getByRole("menuitem", { name: "find-order" }).click();
    await editor.expectText(
      editor.monaco(page),
      'const answer = await find_order({\n  number: "",\n})\n\nresult = answer\n',
    );
    await editor.pasteCode(editor.monaco(page), "result = await find_order(input)");
    await expect
      .poll(async () => (await api.flows.get(id)).flow.steps[1].config)
      .toEqual({ code: "result = await find_order(input)", tools: ["find-order"] });

    await page.goto(`/flows/${id}?step=start`);
    await settingsOf(page).choose("Authentication", "GitHub");
    await button(page, "New secret").click();
    await page.keyboard.type("SIGNING");
    await dialog.field("Value").fill("signing-key");
    await submit(page, "Add secret");
    await expect(settingsOf(page).field("Secret")).toHaveText("SIGNING");
    await publish(page);

    const { webhookPath } = (await api.flows.get(id)).published;
    const data = Buffer.from('{"number":7}');
    const call = (key: string) => {
      const signature = `sha256=${createHmac("sha256", key).update(data).digest("hex")}`;
      return request.post(webhookPath, {
        data,
        headers: { "content-type": "application/json", "x-hub-signature-256": signature, "x-github-delivery": "d1" },
      });
    };
    const accepted = await call("signing-key");
    const { id: runId } = (await accepted.json()).data;
    expect(accepted.status()).toBe(202);
    await expect.poll(async () => (await api.runs.get(runId)).output).toEqual({ path: "/orders/7" });
    expect((await (await call("signing-key")).json()).data).toEqual({ id: runId, duplicate: true });
    // The first is the new connection's test.
    expect(shop.requests).toMatchObject([
      { path: "/" },
      { headers: { authorization: "Bearer shop-token", "x-key": "key-value" } },
    ]);
    expect((await call("another-key")).status()).toBe(401);

    await page.goto("/settings/secrets");
    await button(page, "Actions for SHOP_KEY").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await expect(page.getByRole("alertdialog")).toContainText("the tool find-order");
    await button(page, "Delete anyway").click();
    await expect(button(page, "SHOP_KEY")).toBeHidden();
  },
);
