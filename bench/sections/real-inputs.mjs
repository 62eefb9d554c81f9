import { setTimeout as sleep } from "node:timers/promises";
import { focusCode, shows, timeUntilShown, withPage } from "../browser.mjs";
import { chain } from "../server.mjs";
import { formatMs } from "../table.mjs";
import { median } from "../timing.mjs";

const INPUTS = 200;
const ROUNDS = 5;
const STRIP = 'section[aria-label="Real inputs"]';
const [SAME, CHANGED] = ["No run that succeeded changes", `${INPUTS} runs that succeeded give another output`];

/** About 2 kB as JSON. */
const order = (id) => ({
  id,
  lines: Array.from({ length: 20 }, (_, at) => ({ sku: `SKU-${at}`, note: "n".repeat(50), price: id + at, qty: 2 })),
});

// Each script ends in a number, so that one more digit changes every output.
const LANGUAGES = [
  ["JavaScript", 1000, { code: "result = input.lines.reduce((sum, line) => sum + line.price * line.qty, 0) + 1" }],
  [
    "Python",
    2000,
    { language: "python", code: 'result = sum(line["price"] * line["qty"] for line in input["lines"]) + 1' },
  ],
];

async function judged(server, page, [name, targetMs, config]) {
  const flow = chain([config]);
  const { id } = await server.api("POST", "/flows", { flow });
  for (let at = 0; at < INPUTS; at++) await server.api("POST", "/runs", { flowId: id, ctx: { input: order(at) } });
  const startedAtMs = performance.now();
  await server.api("GET", `/flows/${id}/steps/${flow.steps.at(-1).key}/inputs`);
  const readMs = performance.now() - startedAtMs;
  await page.goto(`/flows/${id}?step=${flow.steps.at(-1).key}`);
  await shows(page, STRIP, SAME);
  await focusCode(page);
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(150);
    samples.push(await timeUntilShown(page, () => page.keyboard.press("7"), STRIP, CHANGED));
    samples.push(await timeUntilShown(page, () => page.keyboard.press("Backspace"), STRIP, SAME));
  }
  const ms = median(samples);
  return {
    Language: name,
    "Reading them, once": formatMs(readMs),
    "Last key to verdict": formatMs(ms),
    Target: formatMs(targetMs),
    Met: ms <= targetMs ? "yes" : "no",
  };
}

export const realInputs = {
  about: `in Chromium: judging an edit on ${INPUTS} real inputs of 2 kB`,
  measure: (server) =>
    withPage(server, async (page) => {
      const rows = [];
      for (const language of LANGUAGES) rows.push(await judged(server, page, language));
      return rows;
    }),
};
