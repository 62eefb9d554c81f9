import { setTimeout as sleep } from "node:timers/promises";
import { focusCode, longestTaskMs, OUTPUT, shows, SUGGESTIONS, timeUntilShown, withPage } from "../browser.mjs";
import { chain } from "../server.mjs";
import { formatMs } from "../table.mjs";
import { median } from "../timing.mjs";

const ROUNDS = 21;
/** A new Python runner is slow for its first few scripts, while V8 compiles the interpreter. */
const WARM_UP_ROUNDS = 5;
const KEY_PAUSE_MS = 80;
const SOURCE = '[aria-label="Source of the output"]';
const SAVE_STATE = '[aria-label="Save state"]';

const lines = (count) =>
  Array.from({ length: count }, (_, at) => ({ sku: `SKU-${at}`, note: "n".repeat(50), price: 1.5, qty: 2 }));

// Each script ends in a number, so that one more digit gives another output.
const LANGUAGES = {
  JavaScript: {
    config: { code: "result = input.lines.reduce((sum, line) => sum + line.price * line.qty, 0) + 1" },
  },
  Python: {
    config: { language: "python", code: 'result = sum(line["price"] * line["qty"] for line in input["lines"]) + 1' },
  },
};

const row = (work, ms, targetMs) => ({
  Work: work,
  Measured: formatMs(ms),
  Target: `${targetMs} ms`,
  Met: ms <= targetMs ? "yes" : "no",
});

/** Opens the last step of a chain, and waits for its preview. */
async function openChain(server, page, configs, lineCount) {
  const flow = chain(configs);
  flow.steps[0].config.sample = { input: { lines: lines(lineCount) } };
  const { id } = await server.api("POST", "/flows", { flow });
  await page.goto(`/flows/${id}?step=${flow.steps.at(-1).key}`);
  await shows(page, OUTPUT, String(lineCount * 3 + 1));
  await focusCode(page);
}

/** The median of several rounds, after those that load what is needed. Each is given a digit. */
async function medianOf(round) {
  const samples = [];
  for (let at = 0; at < WARM_UP_ROUNDS + ROUNDS; at++) {
    await sleep(150);
    samples.push(await round(at % 10));
  }
  return median(samples.slice(WARM_UP_ROUNDS));
}

async function responses(server, page, [name, { config }]) {
  const press = (key) => () => page.keyboard.press(key);
  await openChain(server, page, [config], 20);
  async function typeDigit(digit) {
    const ms = await timeUntilShown(page, press(String(digit)), OUTPUT, String(70 + digit));
    return { ms, undo: () => timeUntilShown(page, press("Backspace"), OUTPUT, "61") };
  }

  const runMs = await medianOf(async (digit) => {
    const { undo } = await typeDigit(digit);
    const ms = await timeUntilShown(page, press("ControlOrMeta+Enter"), SOURCE, "Server");
    await shows(page, OUTPUT, String(70 + digit));
    await undo();
    return ms;
  });
  const previewMs = await medianOf(async (digit) => {
    const { ms, undo } = await typeDigit(digit);
    await undo();
    return ms;
  });
  await page.keyboard.type("\ninput.");
  await shows(page, SUGGESTIONS, "lines");
  const listMs = await medianOf(async () => {
    await page.keyboard.press("Escape");
    await page.locator(SUGGESTIONS).waitFor({ state: "hidden" });
    return timeUntilShown(page, press("Control+Space"), SUGGESTIONS, "lines");
  });
  return [
    row(`${name}: key to preview`, previewMs, 100),
    row(`${name}: Ctrl+Space to list`, listMs, 100),
    row(`${name}: Run to output`, runMs, 60),
  ];
}

/** With its completion, preview and save. */
async function longestWhileTyping(page, lineCount) {
  await page.keyboard.type(" + input.");
  await shows(page, SUGGESTIONS, "lines");
  await page.keyboard.type("lines.length");
  await shows(page, OUTPUT, String(lineCount * 4 + 1));
  return longestTaskMs(page, async () => {
    await page.keyboard.type(" + input.lines[0].qty", { delay: KEY_PAUSE_MS });
    await shows(page, OUTPUT, String(lineCount * 4 + 3));
    await shows(page, SAVE_STATE, /^Saved$/);
  });
}

async function longestWhileDragging(page, key) {
  await page.getByRole("button", { name: "Close the inspector" }).click();
  const card = page.locator(`[data-step="${key}"]`);
  await card.hover();
  const { x, y } = await card.boundingBox();
  return longestTaskMs(page, async () => {
    await page.mouse.down();
    // Across the flow, which runs downwards. Past the window's edge the canvas would pan as well.
    await page.mouse.move(x + 400, y + 20, { steps: 30 });
    await page.mouse.up();
    await shows(page, SAVE_STATE, "Saving");
    await shows(page, SAVE_STATE, /^Saved$/);
  });
}

async function flowList(page) {
  const heavy = [];
  const note = (request) => /^\/(monaco|sandbox)\//.test(new URL(request.url()).pathname) && heavy.push(request);
  page.on("request", note);
  await page.goto("/", { waitUntil: "networkidle" });
  await page.getByRole("row").nth(1).waitFor();
  page.off("request", note);
  const met = heavy.length === 0 ? "yes" : "no";
  return { Work: "Flow list: Monaco and interpreter files", Measured: String(heavy.length), Target: "0", Met: met };
}

export const editor = {
  about:
    "in Chromium: median times from a key press to the frame that shows its effect, and the longest main-thread task",
  measure: (server) =>
    withPage(server, async (page) => {
      const rows = [];
      for (const language of Object.entries(LANGUAGES)) rows.push(...(await responses(server, page, language)));
      const { config } = LANGUAGES.JavaScript;

      await openChain(server, page, [config], 105_000);
      rows.push(row("10 MB of input: typing", await longestWhileTyping(page, 105_000), 50));

      await openChain(server, page, [...Array(298).fill({ code: "result = last_output" }), config], 20);
      rows.push(row("300 steps: typing", await longestWhileTyping(page, 20), 50));
      rows.push(row("300 steps: dragging", await longestWhileDragging(page, "s298"), 50));
      return [...rows, await flowList(page)];
    }),
};
