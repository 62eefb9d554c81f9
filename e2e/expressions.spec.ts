import { expect, test } from "./support";
import { openFlow } from "./support/canvas";
import { chain, code } from "./support/flows";
import { settingsOf } from "./support/settings";

const SAMPLE = { sample: { input: { name: "zoë", at: "2024-02-28", lines: [{ sku: "A1" }, { sku: "B2" }] } } };

test("an expression completes, shows its value, and is marked when it does not parse", async ({ page, api }) => {
  const steps = [
    code("total", "result = { net: 10 }"),
    { key: "keep", kind: "set-state", config: { values: { v: "" } } },
  ];
  const canvas = await openFlow(page, api, chain("Expressions", steps, SAMPLE));
  const values = settingsOf(page).group("Values");
  const [field, shown] = [values.field("Value 1"), values.field("Resolved value")];
  const firstRow = page.getByRole("listbox", { name: "Suggestions" }).getByRole("option").first();
  async function accept(typed: string, row: RegExp) {
    await field.fill(typed);
    await expect(firstRow).toHaveText(row);
    await page.keyboard.press("Enter");
  }

  await canvas.open("keep");
  await accept("{{input.name.toUp", /^toUpperCase/);
  await expect(field).toHaveValue("{{input.name.toUpperCase()}}");
  await expect(shown).toHaveText('"ZOË"');

  await accept("{{input.lines.map((l) => l.", /^sku/);
  await page.keyboard.type(")");
  await expect(shown).toHaveText(/"A1", ?"B2"/);

  await accept("{{DateTime.fromISO(input.at).plus({ days: 1 }).toISOD", /^toISODate/);
  await expect(shown).toHaveText('"2024-02-29"');

  await field.fill("{{total.net-1}}");
  await values.button("Subtract").click();
  await expect(shown).toHaveText("9");

  await field.fill("{{total.net * ");
  await page.keyboard.press("Control+Space");
  await expect(firstRow).toHaveText(/^input/);
  await page.keyboard.type("}}");
  await expect(shown).toHaveText(/^SyntaxError/);
  await expect(canvas.step("keep").getByRole("img", { name: /^Error.*SyntaxError/ })).toBeVisible();
  await expect(page.getByText(/\{\{total\.net \* \}\}: SyntaxError/).first()).toBeVisible();

  await field.fill("{{total.nett * 2}}");
  await expect(canvas.step("keep").getByRole("img", { name: /total does not give/ })).toBeVisible();
  await values.button("Use net").click();
  await expect(shown).toHaveText("20");
});
