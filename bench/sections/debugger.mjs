import { focusCode, OUTPUT, shows, timeUntilShown, withPage } from "../browser.mjs";
import { chain } from "../server.mjs";
import { formatMs } from "../table.mjs";
import { median } from "../timing.mjs";

const ROUNDS = 21;
const WARM_UP_ROUNDS = 5;
const TARGET_MS = 50;
const VARIABLES = '[role="tree"][aria-label="Variables"]';
const TIMELINE = 'input[aria-label="Timeline"]';

// A pass is the loop's head and two statements, and `seen` says how many of those statements have run.
const LANGUAGES = {
  JavaScript: (passes) => ({
    code: `let seen = 0\nfor (const at of Array(${passes}).keys()) {\n  seen += 1\n  seen += 1\n}\nresult = seen`,
  }),
  Python: (passes) => ({
    language: "python",
    code: `seen = 0\nfor at in range(${passes}):\n    seen += 1\n    seen += 1\nresult = seen`,
  }),
};

const lineOf = async (page) => Number((await page.getAttribute(TIMELINE, "aria-valuetext")).split(" ").at(-1));

/** The median time of a move that changes `seen`. It is made near the trace's end, where running again takes longest. */
async function timeMoves(page, key, passes) {
  await page.focus(TIMELINE);
  await page.keyboard.press("End");
  await shows(page, VARIABLES, `seen: ${passes * 2}`);
  for (let count = 0; count < 3 * (WARM_UP_ROUNDS + ROUNDS); count++) await page.keyboard.press("ArrowLeft");
  const samples = [];
  while (samples.length < WARM_UP_ROUNDS + ROUNDS) {
    if ((await lineOf(page)) === 2) await page.keyboard.press(key);
    await page.locator(`[aria-busy="false"] ${VARIABLES}`).waitFor();
    const seen = Number(/seen: (\d+)/.exec(await page.textContent(VARIABLES))[1]);
    samples.push(await timeUntilShown(page, () => page.keyboard.press(key), VARIABLES, `seen: ${seen + 1}`));
  }
  return median(samples.slice(WARM_UP_ROUNDS));
}

async function moves(server, page, name, statements) {
  const passes = Math.floor((statements - 3) / 3);
  const { id } = await server.api("POST", "/flows", { flow: chain([LANGUAGES[name](passes)]) });
  await page.goto(`/flows/${id}?step=s0`);
  await shows(page, OUTPUT, String(passes * 2));
  await focusCode(page);
  await page.keyboard.press("F5");
  const rows = [];
  for (const [move, key] of Object.entries({ step: "F10", "slider move": "ArrowRight" })) {
    const ms = await timeMoves(page, key, passes);
    const hasTarget = statements === 10_000;
    rows.push({
      Work: `${name}, ${statements.toLocaleString("en")} statements: a ${move}`,
      Measured: formatMs(ms),
      Target: hasTarget ? `${TARGET_MS} ms` : "",
      Met: hasTarget ? (ms <= TARGET_MS ? "yes" : "no") : "",
    });
  }
  return rows;
}

export const debugging = {
  about: "in Chromium: median times from a key press to the frame that shows the variables of the new moment",
  measure: (server) =>
    withPage(server, async (page) => {
      const rows = [];
      for (const name of Object.keys(LANGUAGES))
        for (const statements of [10_000, 1_000_000]) rows.push(...(await moves(server, page, name, statements)));
      return rows;
    }),
};
