import { readFile } from "node:fs/promises";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { chain, code } from "./support/flows";

test("a first visit offers examples, and loads neither Monaco nor an interpreter", async ({ page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Make your first flow" })).toBeVisible();
  await expectAccessible(page);
  expect(requests.filter((url) => /\/(monaco|sandbox)\/|\.wasm/.test(url))).toEqual([]);

  await page.getByRole("button", { name: /^Order total/ }).click();
  await expect(page).toHaveURL(/\/flows\/[^/]+$/);
  await page.goBack();
  await expect(page.getByRole("link", { name: "Order total" })).toBeVisible();
});

test("flows are found by keyboard, duplicated and deleted", async ({ page, api }) => {
  const { id } = await api.flows.create(chain("Invoices", [code("fail", "throw 1")]));
  await api.flows.create(chain("Orders", []));
  await api.flows.publish(id);
  await api.runs.start({ flowId: id });
  await page.goto("/");
  const row = page.getByRole("row", { name: /Invoices/ });
  await expect(row).toContainText("Published v1");
  await expect(row.getByRole("img", { name: "Failed" })).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press("/");
  await page.keyboard.type("invoice");
  await expect(page.getByRole("link", { name: "Orders" })).toBeHidden();
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("link", { name: "Invoices" })).toBeFocused();

  await page.getByRole("button", { name: "Actions for Invoices" }).click();
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect(page.getByRole("row", { name: /Invoices copy/ })).toContainText("Draft");

  await page.getByRole("button", { name: "Actions for Invoices", exact: true }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(page.getByRole("alertdialog")).toContainText("It is published");
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("alertdialog")).toBeHidden();
  await expect(row).toHaveCount(1);
  expect((await api.flows.list()).data.map(({ name }) => name).sort()).toEqual(["Invoices copy", "Orders"]);
});

test("a bad file changes nothing, and an exported one imports as it was", async ({ page, api }) => {
  await page.goto("/");
  await expect(page.getByRole("list", { name: "Examples" })).toBeVisible();
  async function choose(name: string, buffer: Buffer) {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Import" }).click();
    await (await chooser).setFiles({ name, buffer, mimeType: "application/json" });
  }

  for (const [text, message] of [
    ['{\n  "runnel": 1,,', /not valid JSON.*line 2/],
    ['{"runnel": 2}', /format 2.*Upgrade Runnel/],
    ["[]", /not a Runnel flow/],
    ["", /It is empty/],
  ] as const) {
    await choose("bad.json", Buffer.from(text));
    await expect(page.getByText(message)).toBeVisible();
  }
  expect((await api.flows.list()).data).toEqual([]);

  const flow = { ...chain("Café", [code("a", "result = 1")]), variables: [{ name: "id", type: "number", value: 0 }] };
  const text = JSON.stringify(flow).replace('"value":0', '"value":9007199254740993');
  await choose("windows.json", Buffer.from(`\uFEFF${text}`, "utf16le"));
  await page.getByRole("button", { name: "Actions for Café" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export" }).click();
  const exported = await readFile(await (await download).path());
  expect(exported.toString()).toContain('"value": 9007199254740993');

  await choose("again.json", exported);
  await expect(page.getByRole("link", { name: "Café" })).toHaveCount(2);
  const [one, other] = await Promise.all((await api.flows.list()).data.map(({ id }) => api.flows.get(id)));
  expect(one.flow).toEqual(other.flow);
});

test("the list recovers from a dead server, and the theme is remembered", async ({ page }) => {
  await page.route("**/api/v1/flows*", (route) => route.abort());
  await page.goto("/");
  await expect(page.getByText("The server cannot be reached.")).toBeVisible();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("list", { name: "Examples" })).toBeVisible();

  await page.getByRole("button", { name: "Theme" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.goto("/nowhere");
  await expect(page.getByText("There is no page here")).toBeVisible();
  await expect(page.locator("html")).toHaveClass(/dark/);
});

test(
  "flows are tagged and filtered, and the way back leads to the list as it was left",
  LONG,
  async ({ page, api }) => {
    for (let at = 0; at < 40; at++) {
      const { id } = await api.flows.create(chain(`Report ${String(at).padStart(2, "0")}`, []));
      await api.flows.setTags(id, [at < 30 ? "finance" : "support"]);
    }
    await page.goto("/");
    await page.getByRole("button", { name: "Actions for Report 39" }).click();
    await page.getByRole("menuitem", { name: "Edit tags" }).click();
    await page.getByRole("dialog").getByLabel("Tags", { exact: true }).fill("Finance, weekly");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByRole("group", { name: "Tags" }).getByRole("button", { name: "finance 31" }).click();
    await page.getByRole("combobox", { name: "Order" }).click();
    await page.getByRole("option", { name: "By name" }).click();
    await expect(page).toHaveURL(/tags=finance&sort=name$/);
    await expect(page.getByRole("row").nth(1)).toContainText("Report 00");
    await expect(page.getByRole("row")).toHaveCount(32);

    const last = page.getByRole("link", { name: "Report 39" });
    await last.click();
    await page.getByRole("region", { name: "Canvas" }).waitFor();
    await page.getByRole("link", { name: "Flows" }).click();
    await expect(page).toHaveURL(/tags=finance&sort=name$/);
    await expect(last).toBeInViewport();
  },
);
