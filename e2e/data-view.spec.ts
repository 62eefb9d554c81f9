import { readFile } from "node:fs/promises";
import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { chain } from "./support/flows";

async function showOutput({ page, api }, input: unknown) {
  const { id } = await api.flows.create(chain("Data", []));
  await page.goto(`/runs/${(await api.runs.start({ flowId: id, ctx: { input } })).id}`);
  return page.getByRole("region", { name: "Whole run" });
}

async function downloaded(page, control) {
  const download = page.waitForEvent("download");
  await control.click();
  return readFile(await (await download).path());
}

test("a large value is searched, and shown as a tree, a table and JSON", async ({ page, api }) => {
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `row ${id}` }));
  const panel = await showOutput({ page, api }, { big: 9007199254740993n, rows });
  await expect(panel.getByRole("tree")).toContainText("9007199254740993");

  await panel.getByRole("radio", { name: "Table" }).click();
  await expect(panel.getByRole("table")).toHaveAttribute("aria-rowcount", "20001");
  expect(await panel.getByRole("row").count()).toBeLessThan(100);
  await panel.getByRole("table").press("End");
  await expect(panel.getByRole("cell", { name: "row 19999" })).toBeVisible();

  await panel.getByRole("textbox", { name: "Search Output" }).fill("ROW 12345");
  await expect(panel.getByRole("cell")).toHaveText(["12345", "row 12345"]);
  await expectAccessible(page);
  await panel.getByRole("radio", { name: "JSON" }).click();
  await expect(panel.locator("pre")).toHaveText(/^\{\s*"rows": \[\s*\{\s*"name": "row 12345"\s*\}\s*\]\s*\}$/);

  await panel.getByRole("button", { name: "Download" }).click();
  const csv = await downloaded(page, page.getByRole("menuitem", { name: "Download rows as CSV" }));
  expect(csv.toString()).toMatch(/^\uFEFFid,name\r\n0,row 0\r\n[^]*19999,row 19999\r\n$/);
});

test("paths and values are copied by keyboard, as on a page served over plain HTTP", async ({ page, api }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "isSecureContext", { value: false });
    Object.defineProperty(navigator, "clipboard", { value: undefined });
  });
  const panel = await showOutput({ page, api }, { line: { "unit price": 2.5 } });
  const box = panel.getByRole("textbox");
  for (const [key, text] of [
    ["p", 'line["unit price"]'],
    ["c", "2.5"],
  ]) {
    await panel.getByRole("tree").press("End");
    await page.keyboard.press(key);
    await box.press("ControlOrMeta+v");
    await expect(box).toHaveValue(text);
    await box.press("Escape");
  }
});

test("a file downloads as its bytes", async ({ page, api }) => {
  const bytes = Buffer.from([0, 255, 128, 10]);
  const file = {
    filename: "a.bin",
    contentType: "application/octet-stream",
    size: 4,
    base64: bytes.toString("base64"),
  };
  const panel = await showOutput({ page, api }, file);
  expect(await downloaded(page, panel.getByRole("button", { name: "Download file" }))).toEqual(bytes);
});
