import { startProvider } from "@/lib/server/testing/oauth-provider";
import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";
import { chain } from "./support/flows";
import { formIn, settingsOf } from "./support/settings";

test("an owner signs in to a connection, and reconnects it when its grant is revoked", async ({
  page,
  api,
  baseURL,
  pageFaults,
}) => {
  const provider = await startProvider(`${baseURL}/oauth/callback`);
  const { authorizeUrl, tokenUrl, clientId, clientSecret, scope } = provider.auth;
  await page.goto("/settings/connections");
  await page.getByRole("button", { name: "New connection" }).click();
  const form = formIn(page.getByRole("dialog"));
  await form.field("Authentication").click();
  await page.getByRole("option", { name: "Sign in with OAuth" }).click();
  await expect(form.root).toContainText(`${baseURL}/oauth/callback`);
  const typed = {
    ...{ Name: "people", "Base URL": provider.url, "Authorize URL": authorizeUrl, "Token URL": tokenUrl },
    ...{ "Client ID": clientId, "Client secret": clientSecret, Scope: scope, "More parameters": "prompt=consent" },
  };
  for (const [label, text] of Object.entries(typed)) await form.field(label).fill(text);
  await form.button("Add connection").click();

  async function signIn(button: string, choice: string) {
    const [popup] = await Promise.all([page.waitForEvent("popup"), form.button(button).click()]);
    await popup.getByRole("link", { name: choice }).click({ noWaitAfter: true });
    return popup;
  }
  const denied = await signIn("Connect", "Deny");
  await expect(denied.getByRole("main")).toContainText("The provider answered access_denied");
  await denied.close();
  const allowed = await signIn("Connect", "Allow");
  await expect(form.root.getByRole("status")).toContainText("Connected");
  await expect.poll(() => allowed.isClosed()).toBe(true);
  await expectAccessible(page);
  await form.button("Done").click();

  const run = () =>
    api.runs.start({ flow: chain("Me", [{ key: "me", kind: "http", config: { connection: "people", url: "me" } }]) });
  expect((await run()).output).toEqual({ sub: "someone" });
  await provider.revoke();
  expect((await run()).error.message).toContain("press Reconnect");
  await page.reload();
  const row = page.getByRole("row", { name: /people/ });
  await expect(row).toContainText("Reconnect");
  await row.getByRole("button", { name: "people", exact: true }).click();
  await signIn("Reconnect", "Allow");
  await expect(form.root.getByRole("status")).toContainText("Connected");
  expect((await run()).output).toEqual({ sub: "someone" });
  provider.close();
  pageFaults.splice(0, Infinity, ...pageFaults.filter((fault) => !fault.includes(provider.url)));
});

test("a pasted curl command becomes a step with a secret, and reads all its pages", async ({ page, api, upstream }) => {
  const shop = await upstream(({ query: { after }, headers }) =>
    headers.authorization === "Bearer made-up-key-0001"
      ? { json: after ? { data: [{ id: 3 }] } : { data: [{ id: 1 }, { id: 2 }], next: "b" } }
      : { status: 401 },
  );
  const canvas = await openFlow(page, api, chain("Orders", [{ key: "list", kind: "http", config: { method: "PUT" } }]));
  const paste = (text: string) =>
    page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.activeElement.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);

  await canvas.select("start");
  await paste(`curl -X DELETE ${shop.url}/old`);
  await expect(canvas.step("http")).toContainText("DELETE");
  await canvas.open("list");
  const form = settingsOf(page);
  await form.field("URL").focus();
  await paste(`curl '${shop.url}/orders?limit=2' \\\n  -H 'Authorization: Bearer made-up-key-0001'`);
  const secret = formIn(page.getByRole("dialog", { name: "New secret" }));
  await secret.field("Name").fill("SHOP");
  await secret.button("Add secret").click();
  await expect(secret.root).toBeHidden();

  await form.field("Pages").click();
  await page.getByRole("option", { name: "All, by a cursor" }).click();
  for (const [label, text] of Object.entries({ "Items at": "data", "Next cursor at": "next", "Send it as": "after" }))
    await form.field(label).fill(text);
  expect((await canvas.stored()).byKey.list.config).toMatchObject({
    url: `${shop.url}/orders`,
    query: { limit: "2" },
    headers: { Authorization: "Bearer {{secrets.SHOP}}" },
    paginate: { type: "cursor", items: "data", from: "next", param: "after" },
  });
  await page.getByRole("button", { name: "Run step" }).first().click();
  const inspector = page.getByRole("region", { name: "Inspector" });
  await expect(inspector).toContainText("id: 3");

  // The preview plays the pages that were recorded.
  await expect(inspector).toContainText("Preview matched");
  expect(shop.requests).toHaveLength(2);
});
