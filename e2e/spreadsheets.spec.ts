import { readFile } from "node:fs/promises";
import { pdf, workbook } from "@/lib/formats/testing/samples";
import { fileOf } from "./acceptance/kit.mjs";
import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openStep, outputPanel } from "./support/code";
import { formIn, settingsOf } from "./support/settings";

const BOOK = workbook({ Notes: [["Read me"]], Stock: [["March"], [], ["SKU", "left"], ["hat", 3], ["=cap", -2]] });

test("Read file previews as its settings change, and says what it took the file to be", async ({ page, api }) => {
  const input = { book: fileOf("stock.xlsx", BOOK), letter: fileOf("letter.pdf", pdf("Dear Ada")) };
  await openStep(page, api, [{ key: "read", kind: "read-file", config: { file: "{{input.book}}" } }], { input });
  const [form, output] = [settingsOf(page), outputPanel(page)];
  await expect(output).toContainText('several sheets: "Notes", "Stock". Set Sheet');
  await form.type("Sheet", "Stock");
  await expect(output).toContainText('Read as a workbook, sheet "Stock", header in row 3 below "March", 2 rows');
  await expect(output).toContainText("=cap");

  await form.type("File", "{{input.letter}}");
  await expect(output).toContainText("Dear Ada");
});

test("a collection takes in a workbook, and then its own export", async ({ page, api }) => {
  const fields = [{ name: "sku", type: "string" }];
  const { id } = await api.collections.create({ name: "stock", fields, unique: ["sku"] });
  const dialog = formIn(page.getByRole("dialog"));
  async function choose(name: string, buffer: Buffer) {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Import", exact: true }).click();
    await (await chooser).setFiles({ name, buffer, mimeType: "application/octet-stream" });
  }
  await page.goto(`/collections/${id}`);

  await choose("stock.xlsx", BOOK);
  await expect(dialog.root).toContainText("several sheets");
  await dialog.field("Sheet").fill("2");
  await expect(dialog.root).toContainText("SKU becomes sku");
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await dialog.button("Import 2 rows").click();
  await expect(page.getByRole("status", { name: "Shown" })).toHaveText("1–2 of 2");

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("menuitem", { name: "CSV" }).click();
  const csv = String(await readFile(await (await download).path()));
  expect(csv).toContain(`"'=cap",-2`);

  await choose("stock.csv", Buffer.from(csv.replace("hat,3", "hat,4")));
  await dialog.button("Import 2 rows").click();
  await expect(page.getByText("Added 0 records, and updated 2")).toBeVisible();
  expect((await api.records.list(id, { sort: "left" })).data).toMatchObject([
    { sku: "=cap", left: -2 },
    { sku: "hat", left: 4 },
  ]);
});
