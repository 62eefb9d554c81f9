import assert from "node:assert/strict";
import { chromium } from "playwright";
import { findChromium } from "../bin/setup/browser.mjs";

/** Gives `work` a page that is signed in as the owner of a new server, and closes the browser afterwards. */
export async function withPage(server, work, contextOptions) {
  const browser = await chromium.launch({ executablePath: await findChromium(), args: ["--disable-gpu"] });
  try {
    const viewport = { width: 1440, height: 900 };
    const context = await browser.newContext({ baseURL: server.url, viewport, ...contextOptions });
    const data = { name: "Owner", email: "owner@example.com", password: server.token };
    const answer = await context.request.post("/api/auth/sign-up", { data });
    assert(answer.ok(), await answer.text());
    context.setDefaultTimeout(60_000);
    return await work(await context.newPage());
  } finally {
    await browser.close();
  }
}

export const OUTPUT = 'section[aria-label="Test"] [role="tabpanel"][data-state="active"]';
// Monaco adds the class `visible` 100 ms after it has drawn the list.
export const SUGGESTIONS = ".suggest-widget[monaco-visible-content-widget]";

/** Waits for the open step's code editor, and puts the cursor at the end of its text. */
export async function focusCode(page) {
  await page.locator('.runnel-monaco[aria-label="Code"][aria-busy="false"] .view-lines').click();
  await page.keyboard.press("ControlOrMeta+End");
}

export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/** By the page's own clock: from the last key or click of `act` to the frame in which `selector` holds `text`. */
export async function timeUntilShown(page, act, selector, text) {
  await page.evaluate(
    ([selector, text]) => {
      const listening = new AbortController();
      let startedAtMs;
      for (const type of ["keydown", "click"])
        addEventListener(type, (event) => (startedAtMs = event.timeStamp), { capture: true, signal: listening.signal });
      window.shownAfterMs = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`${selector} never showed "${text}".`)), 60_000);
        const observer = new MutationObserver(() => {
          if (startedAtMs === undefined || !document.querySelector(selector)?.textContent.includes(text)) return;
          observer.disconnect();
          listening.abort();
          requestAnimationFrame(() => resolve(performance.now() - startedAtMs));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
      });
    },
    [selector, text],
  );
  await act();
  return page.evaluate(() => window.shownAfterMs);
}

/** The longest task on a page's main thread while `act` goes on, in processor time, which a busy machine does not stretch. */
export async function longestTaskMs(page, act) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await act();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const threadOf = ({ pid, tid }) => `${pid}/${tid}`;
  const main = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && main.has(threadOf(event)));
  assert(tasks.length > 0, "The trace holds no task.");
  return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur), 0) / 1000;
}
