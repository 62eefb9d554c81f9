import { expect, type Locator, type Page } from "@playwright/test";

/** Replaces a field's text with real key presses. */
export async function type(field: Locator, text: string) {
  await field.click();
  await field.page().keyboard.press("ControlOrMeta+a");
  await field.page().keyboard.press("Backspace");
  await field.page().keyboard.type(text);
}

/** Drives the controls inside a form, or inside one part of it. */
export function formIn(root: Locator) {
  const page = root.page();
  const field = (name: string) => root.getByLabel(name, { exact: true });
  const group = (name: string) => formIn(root.getByRole("group", { name, exact: true }));
  return {
    ...{ root, field, group },
    type: (name: string, text: string) => type(field(name), text),
    button: (name: string) => root.getByRole("button", { name, exact: true }),
    /** Presses one of a row of choices. */
    press: (name: string) => root.getByRole("radio", { name, exact: true }).click(),
    async choose(name: string, option: string) {
      await field(name).click();
      await page.getByRole("option", { name: option, exact: true }).click();
      await expect(page.getByRole("listbox")).toBeHidden();
    },
    /** Types names and values into empty rows. */
    async pairs(name: string, pairs: Record<string, string>) {
      for (const [at, [key, value]] of Object.entries(pairs).entries()) {
        await group(name).type(`Name ${at + 1}`, key);
        await page.keyboard.press("Tab");
        await page.keyboard.type(value);
      }
    },
  };
}

export const settingsOf = (page: Page) => formIn(page.getByRole("region", { name: "Settings", exact: true }));

export async function openFlowSettings(page: Page) {
  await page.getByRole("button", { name: "Flow settings" }).click();
  return formIn(page.getByRole("dialog", { name: "Flow settings" }));
}

export async function publish(page: Page) {
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: /^Publish/ }).click();
  await dialog.getByRole("button", { name: "Done" }).click();
}
