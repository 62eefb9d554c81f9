import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { chain, code } from "./support/flows";

const TOTAL = 'console.log("checking");\nresult = input.customer.name;';

test("runs are charted, filtered and paged", async ({ page, api }) => {
  const good = await api.flows.create(chain("Good", []));
  const bad = await api.flows.create(chain("Bad", [code("total", TOTAL)]));
  await api.runs.start({ flowId: bad.id });
  await Promise.all(Array.from({ length: 51 }, () => api.runs.start({ flowId: good.id })));

  await page.goto(`/runs?flow=${good.id}`);
  const rows = page.getByRole("table", { name: "Runs" }).getByRole("link");
  await expect(rows).toHaveCount(50);
  await expect(page.getByRole("region", { name: "Summary" }).getByRole("definition").first()).toHaveText("51");
  await page.getByRole("button", { name: "Older" }).click();
  await expect(rows).toHaveCount(1);

  await page.getByRole("combobox", { name: "Status" }).click();
  await page.getByRole("option", { name: "Failed" }).click();
  await expect(page.getByText("No run matches")).toBeVisible();
  await page.getByRole("combobox", { name: "Flow" }).click();
  await page.getByRole("option", { name: "Bad" }).click();
  await expect(rows).toHaveText(["Bad"]);
  await page.reload();
  await expect(page.getByRole("row", { name: /Bad/ })).toContainText("TypeError");
  await expectAccessible(page);
});

test("one click on a failed run shows the step, its line and its input", async ({ page, api }) => {
  const { id, revision } = await api.flows.create(chain("Orders", [code("total", TOTAL)]));
  const run = await api.runs.start({ flowId: id, ctx: { input: { order: "A-17" } } });
  await page.goto(`/runs?flow=${id}`);
  await page.getByRole("link", { name: "Orders" }).click();

  const step = page.getByRole("region", { name: "Step total" });
  await expect(step).toContainText("TypeError");
  await expect(step.locator("pre [aria-current]")).toContainText("result = input.customer.name;");
  await expect(step.getByRole("tree")).toContainText('"A-17"');
  await expect(step.getByRole("link", { name: "Debug" })).toHaveAttribute(
    "href",
    `/flows/${id}?step=total&run=${run.id}`,
  );
  await expectAccessible(page);
  await step.getByRole("tab", { name: /Logs/ }).click();
  await expect(step).toContainText("checking");

  await api.flows.save(id, { flow: chain("Orders", [code("total", "result = `fixed ${input.order}`")]), revision });
  await page.getByRole("button", { name: "Run again" }).click();
  await page.getByRole("menuitem", { name: /current draft/ }).click();
  await expect(page.getByRole("region", { name: "Whole run" })).toContainText("fixed A-17");
});

test("a run's large outputs are fetched as their steps are opened, and each once", async ({ page, api }) => {
  const large = (key: string) => code(key, `result = { from: "${key}", filler: "x".repeat(300000) }`);
  const handOn = { key: "same", kind: "set-state", config: { values: { n: 1 } } };
  const { id } = await api.flows.create(chain("Large", [large("first"), handOn, large("second")]));
  const run = await api.runs.start({ flowId: id });
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(...(request.url().match(/(?<=\/runs\/.*\/steps\/).*/) ?? [])));

  await page.goto(`/runs/${run.id}`);
  await page.locator('.react-flow__node[data-id="second"]').click();
  const second = page.getByRole("region", { name: "Step second" });
  await expect(second.getByRole("tree")).toContainText('from: "second"');
  expect(fetched).toEqual(["second"]);
  await second.getByRole("tab", { name: "Input" }).click();
  await expect(second.getByRole("tree")).toContainText('"first"');
  await page.locator('.react-flow__node[data-id="same"]').click();
  await page.getByRole("tab", { name: "Output" }).click();
  await expect(page.getByRole("region", { name: "Step same" }).getByRole("tree")).toContainText('from: "first"');
  expect(fetched).toEqual(["second", "first"]);
});

test("a run with nested loops opens on the pass that failed, and loads no others", async ({ page, api }) => {
  const loop = (key: string, items: string, step: object) => ({
    key,
    kind: "loop",
    config: { items, body: { steps: [step] } },
  });
  const check = code("check", 'if (item === "bad") throw new Error("Not this one");\nresult = `${item}!`;');
  const { id } = await api.flows.create(
    chain("Batches", [loop("batches", "{{input}}", loop("rows", "{{item}}", check))]),
  );
  const run = await api.runs.start({ flowId: id, ctx: { input: [["a"], ["b", "c", "bad"]] } });
  const passes: string[] = [];
  page.on("request", (request) => passes.push(...(request.url().match(/passes.*/) ?? [])));

  await page.goto(`/runs/${run.id}`);
  const step = page.getByRole("region", { name: "Step check" });
  await expect(step).toContainText("Pass 2 › 3");
  await expect(step.getByRole("treeitem").first()).toHaveText('item: "bad"');
  await expect(step.getByRole("link")).toHaveAttribute("href", /pass=1\.2$/);
  expect([...new Set(passes)]).toEqual(["passes=false&brief=true", "passes/batches/1", "passes/rows/1.2"]);

  await page.getByRole("group", { name: "Passes of rows" }).getByRole("button", { name: "Previous pass" }).click();
  await expect(step).toContainText('"c!"');
});

test("a run is followed live, and can be cancelled", async ({ page, api, upstream }) => {
  let release = () => {};
  const gate = new Promise<void>((resolve) => (release = resolve));
  const first = await upstream(() => gate.then(() => ({ json: "one" })));
  const never = await upstream(() => new Promise(() => {}));
  const call = (key: string, url: string) => ({ key, kind: "http", config: { url, timeoutMs: 600_000 } });
  const { id } = await api.flows.create(chain("Slow", [call("first", first.url), call("second", never.url)]));
  const run = await api.runs.start({ flowId: id, wait: false });

  await page.goto(`/flows/${id}/runs?run=${run.id}`);
  const row = (name: RegExp) => page.getByRole("region", { name: "Timeline" }).getByRole("button", { name });
  await expect(row(/first Running/)).toBeVisible();
  release();
  await expect(row(/first Succeeded/)).toBeVisible();
  await expect(row(/second Running/)).toBeVisible();
  await page.getByRole("button", { name: "Cancel run" }).click();
  await expect(row(/second Cancelled/)).toBeVisible();
  await expect(page.getByRole("button", { name: "Run again" })).toBeVisible();
});

test("a delivery that was sent again shows which steps it did not run", async ({ page, api, request }) => {
  const ship = code("ship", 'if (!event.headers["x-again"]) throw new Error("Not yet")');
  const trigger = { type: "webhook", dedupeKey: "{{input.id}}" };
  const { id } = await api.flows.create(chain("Orders", [code("charge", "result = 1"), ship], trigger));
  const { webhookPath } = await api.flows.publish(id);
  expect((await request.post(webhookPath, { data: { id: 1 } })).status()).toBe(500);
  const again = await request.post(webhookPath, { data: { id: 1 }, headers: { "x-again": "1" } });

  await page.goto(`/runs/${again.headers()["x-runnel-run-id"]}`);
  const row = (key: string) => page.getByRole("region", { name: "Timeline" }).getByRole("button", { name: key });
  await expect(row("ship")).toContainText(/\d m?s$/);
  await expect(row("charge")).toContainText("earlier try");
  await row("charge").click();
  await expect(page.getByRole("region", { name: "Step charge" })).toContainText("From an earlier try");
});
