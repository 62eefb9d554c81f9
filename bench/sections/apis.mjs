// OCTOKIT_OPENAPI names the folder of the package @octokit/openapi, which is too large to depend on.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { focusCode, shows, SUGGESTIONS, timeUntilShown, withPage } from "../browser.mjs";
import { chain } from "../server.mjs";
import { formatMs } from "../table.mjs";
import { median } from "../timing.mjs";

const ROUNDS = 11;
const WARM_UP_ROUNDS = 3;
const OPTIONS = '[role="listbox"]';

const row = (work, ms, targetMs) => ({
  Work: work,
  Measured: formatMs(ms),
  Target: targetMs ? `${targetMs} ms` : "",
  Met: targetMs ? (ms <= targetMs ? "yes" : "no") : "",
});

async function medianOf(round) {
  const samples = [];
  for (let at = 0; at < WARM_UP_ROUNDS + ROUNDS; at++) samples.push(await sleep(150).then(round));
  return median(samples.slice(WARM_UP_ROUNDS));
}

async function timed(work) {
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}

async function importing(server, text) {
  const body = Buffer.from(`{"name": "github", "openapi": ${text}}`);
  const headers = { authorization: `Bearer ${server.token}` };
  let isDone = false;
  const work = timed(async () => {
    const answer = await fetch(`${server.url}/api/v1/connections`, { method: "POST", headers, body });
    assert((await answer.json()).data.openapi.operations > 1000);
  }).finally(() => (isDone = true));
  let longestMs = 0;
  while (!isDone) longestMs = Math.max(longestMs, await sleep(5).then(() => timed(() => server.api("GET", "/info"))));
  return [row("Import", await work), row("Longest wait of another request meanwhile", longestMs)];
}

async function open(server, page, steps) {
  const { id } = await server.api("POST", "/flows", { flow: chain(steps) });
  await page.goto(`/flows/${id}?step=s${steps.length - 1}`);
}

async function searching(server, page) {
  const press = (key) => () => page.keyboard.press(key);
  await open(server, page, [{ kind: "api", config: { connection: "github" } }]);
  await page.getByRole("button", { name: "Operation: none" }).click();
  const ms = await medianOf(async () => {
    // The last letter empties the list, so that taking it back draws every row.
    await page.keyboard.type("create an issuez");
    const ms = await timeUntilShown(page, press("Backspace"), OPTIONS, "Create an issue");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.press("Backspace");
    return ms;
  });
  return row("Key to found operations", ms, 100);
}

async function completing(server, page, [work, steps, typed, label]) {
  await open(server, page, steps);
  await focusCode(page);
  await page.waitForLoadState("networkidle");
  await page.keyboard.type(typed);
  await page.keyboard.press("Control+Space");
  await shows(page, SUGGESTIONS, label);
  const ms = await medianOf(async () => {
    await page.keyboard.press("Escape");
    await page.locator(SUGGESTIONS).waitFor({ state: "hidden" });
    // An edit, so that nothing is answered from the round before.
    await page.keyboard.press("Backspace");
    await page.keyboard.type(typed.at(-1));
    // Typing opens the list a moment later, and an Escape before that would miss it.
    await sleep(400);
    await page.keyboard.press("Escape");
    await page.locator(SUGGESTIONS).waitFor({ state: "hidden" });
    return timeUntilShown(page, () => page.keyboard.press("Control+Space"), SUGGESTIONS, label);
  });
  return row(work, ms, 100);
}

const connections = ["github"];
const js = {
  connections,
  code: 'import { connection } from "runnel"\nconst pull = await connection("github").call("pulls/get")\n',
};
const py = {
  connections,
  language: "python",
  code: 'from runnel import connection\npull = connection("github").call("pulls/get")\n',
};
const step = { kind: "api", config: { connection: "github", operation: "pulls/get" } };
const COMPLETIONS = [
  ["JavaScript: list of operations", [js], 'connection("github").call("issues/cr', "issues/create"],
  ["JavaScript: a reply's fields", [js], "pull.head.repo.full", "full_name"],
  ["Python: list of operations", [py], 'connection("github").call("issues/cr', "issues/create"],
  ["Python: a reply's fields", [py], "pull.head.repo.full", "full_name"],
  [
    "A later step: the reply's fields, before any call",
    [step, { code: "result = " }],
    "last_output.head.repo.full",
    "full_name",
  ],
];

export const apis = {
  about:
    "with GitHub's OpenAPI document: its import, and in Chromium the median times from a key to the frame that shows a list",
  async measure(server) {
    const folder = process.env.OCTOKIT_OPENAPI;
    if (!folder) return [{ Skipped: "Set OCTOKIT_OPENAPI to the folder of the package @octokit/openapi." }];
    const rows = await importing(server, readFileSync(join(folder, "generated/api.github.com.json"), "utf8"));
    return withPage(server, async (page) => {
      rows.push(await searching(server, page));
      for (const completion of COMPLETIONS) rows.push(await completing(server, page, completion));
      return rows;
    });
  },
};
