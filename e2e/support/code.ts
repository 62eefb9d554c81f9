import { expect, type Locator, type Page } from "@playwright/test";

/** Saves a flow in which these steps follow a trigger in a line, and opens the last of them. */
export async function openStep(page: Page, api, steps, sample?, trigger = {}) {
  const all = [{ key: "start", kind: "trigger", config: { ...trigger, ...(sample && { sample }) } }, ...steps];
  const edges = steps.map(({ key }, at) => ({ from: all[at].key, to: key }));
  const { id } = await api.flows.create({ runnel: 1, name: "Orders", steps: all, edges });
  await page.goto(`/flows/${id}?step=${all.at(-1).key}`);
  await expect(testPanel(page)).toBeVisible();
  return id;
}

export const codeStep = (key: string, code: string, config = {}) => ({
  key,
  kind: "code",
  config: { code, ...config },
});

export const inspector = (page: Page) => page.getByRole("region", { name: "Inspector" });
export const testPanel = (page: Page) => page.getByRole("region", { name: "Test", exact: true });
export const outputPanel = (page: Page) => testPanel(page).getByRole("tabpanel", { name: "Output" });
export const outputSource = (page: Page) => page.getByRole("group", { name: "Source of the output" });
export const hints = (page: Page) => page.getByRole("list", { name: "Hints" });

/** A Monaco editor, by its accessible name. */
export const monaco = (page: Page, name = "Code") =>
  page.locator(`.runnel-monaco[aria-label="${name}"][aria-busy="false"]`);

export const suggestions = (page: Page) => page.locator(".suggest-widget.visible .monaco-list-row");
export const suggestionLabels = (page: Page) => suggestions(page).locator(".label-name");

/** The text on show, with wrapped lines joined, and without the values and errors drawn at the ends of lines. */
export const textOf = (editor: Locator) =>
  editor.evaluate((box) => {
    const numbers = [...box.querySelectorAll<HTMLElement>(".line-numbers")].filter(({ textContent }) => textContent);
    const starts = new Set(numbers.map(({ parentElement }) => parentElement.style.top));
    const rows = [...box.querySelectorAll<HTMLElement>(".view-line")].sort((a, b) => a.offsetTop - b.offsetTop);
    const texts = rows.map((row, at) => {
      const parts = [...row.querySelectorAll("span > span:not([class*=runnel-inline])")];
      const text = parts.map((part) => part.textContent.replaceAll("\u00a0", " ")).join("");
      return at === 0 ? text : starts.has(row.style.top) ? `\n${text}` : text.trimStart();
    });
    return texts.join("");
  });

export const expectText = (editor: Locator, text: string) => expect.poll(() => textOf(editor)).toBe(text);

export async function clear(editor: Locator) {
  await editor.locator(".view-lines").click({ position: { x: 4, y: 4 } });
  await editor.page().keyboard.press("ControlOrMeta+a");
  await editor.page().keyboard.press("Backspace");
}

/** Replaces the text with real key presses. Closing brackets and quotes are typed over, as a person's are. */
export async function typeCode(editor: Locator, text: string) {
  await clear(editor);
  await editor.page().keyboard.type(text);
}

/** Replaces the text through the clipboard. */
export async function pasteCode(editor: Locator, text: string) {
  const page = editor.page();
  await clear(editor);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+v");
}

export async function choose(page: Page, picker: string, option: string) {
  await inspector(page).getByRole("combobox", { name: picker, exact: true }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

export const showTab = (page: Page, name: string) =>
  inspector(page)
    .getByRole("tab", { name: new RegExp(`^${name}`) })
    .click();

/** Runs the open step, and waits for the server's result. */
export async function runStep(page: Page) {
  await testPanel(page).getByRole("button", { name: "Run step" }).click();
  await expect(outputSource(page)).toContainText("Server");
}
