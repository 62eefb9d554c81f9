import { expect, type Page } from "@playwright/test";

/** Fails for a control or a heading that lies past the window's side, unless a grid that scrolls, or the canvas, holds it. */
export async function expectFits(page: Page): Promise<void> {
  const cutOff = (elements: Element[]) =>
    elements
      .filter((element) => !element.closest('.react-flow__viewport, .monaco-editor, [aria-label="Records"], thead'))
      .filter((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      .filter((element) => {
        const { left, right } = element.getBoundingClientRect();
        return left < -1 || right > innerWidth + 1;
      })
      .map((element) => element.ariaLabel ?? element.textContent);
  await expect.poll(() => page.locator("button, a, input, textarea, h1, h2, td").evaluateAll(cutOff)).toEqual([]);
}
