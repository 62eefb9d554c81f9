import { canJail } from "@/lib/server/runtimes/container/testing/containers";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";
import { choose, monaco, pasteCode, showTab, typeCode } from "./support/code";
import { chain, code } from "./support/flows";
import { openFlowSettings, publish, settingsOf } from "./support/settings";

const SAMPLE = { sample: { input: { id: 7, orders: [1, 2] } } };

test("generated forms keep types, and keep what is refused out of the flow", async ({ page, api }) => {
  const steps = [
    { key: "call", kind: "http", config: { colour: "red" } },
    { key: "keep", kind: "set-state" },
    { key: "each", kind: "loop" },
  ];
  const canvas = await openFlow(page, api, chain("Forms", steps, SAMPLE));
  const form = settingsOf(page);
  const stored = async (key: string) => (await canvas.stored()).byKey[key].config;

  await canvas.open("keep");
  const values = form.group("Values");
  await form.pairs("Values", { count: "12", zip: "1000", id: "{{input.id}}" });
  await expect(values.field("Resolved value")).toHaveText("7");
  await values.button("number. Read as text").last().click();
  await values.type("Name 4", "zip");
  await expect(values.root.getByRole("alert")).toHaveText("Another row is named zip, so this one is not saved.");
  await values.button("Remove zip").last().click();
  await values.button("Remove count").click();
  expect(await stored("keep")).toEqual({ values: { zip: "1000", id: "{{input.id}}" } });

  await canvas.open("each");
  await form.type("For each of", "{{input.ord");
  await page.keyboard.press("Enter");
  await form.type("Passes at once", "2.5");
  await expect(form.field("Passes at once")).toHaveValue("2.5");
  await expect(form.field("Passes at once")).toHaveAccessibleDescription("Must be a whole number. 2 is in use.");
  await form.press("While a condition holds");
  await typeCode(monaco(page, "Repeat while"), "index < 3");
  expect(await stored("each")).toMatchObject({ while: "index < 3" });
  expect(await stored("each")).not.toHaveProperty("items");
  await form.press("For each item");
  expect(await stored("each")).toMatchObject({ items: "{{input.orders}}", concurrency: 2 });
  expect(await stored("each")).not.toHaveProperty("while");

  await canvas.fit();
  await canvas.open("call");
  await expect(form.field("URL")).toHaveAccessibleDescription("Give the URL to call.");
  await form.button("Remove it").click();
  await form.type("URL", "https://shop.example");
  await form.choose("Method", "POST");
  await form.pairs("Query", { page: "1" });
  await form.pairs("Body", { id: "{{input.id}}", rush: "true" });
  await form.press("Template");
  await expect(form.field("Body")).toHaveValue('{\n  "id": {{input.id}},\n  "rush": true\n}');
  await form.press("Fields");
  await form.button("Timeout: 30 s").click();
  await page.keyboard.type("300000");
  await expect(form.button("Timeout: 5 min")).toBeVisible();
  const call = {
    method: "POST",
    url: "https://shop.example",
    query: { page: "1" },
    body: { id: "{{input.id}}", rush: true },
  };
  expect(await stored("call")).toEqual({ ...call, timeoutMs: 300_000 });
  await expectAccessible(page);

  await page.getByRole("button", { name: "Undo" }).click();
  await expect(form.field("Timeout (ms)")).not.toHaveValue("300000");
});

test("a code step's controls follow its source and runtime", async ({ page, api }) => {
  const canvas = await openFlow(page, api, chain("Code", [code("work", "result = 1")]));
  const form = settingsOf(page);
  await canvas.open("work");
  await canvas.inspector.getByRole("button", { name: "Network: off" }).click();
  await expect(form.root.getByRole("radio", { name: "Blocked" })).toBeFocused();
  await form.press("Allowed Hosts Only");
  await form.type("Allowed Hostnames", "https://API.example.com/v1\napi.*.com\n");
  await expect(form.field("Allowed Hostnames")).toHaveValue("api.*.com");
  await expect(form.root.getByRole("alert")).toContainText("* can stand only for");
  await expect(canvas.inspector.getByRole("button", { name: "Network: 1 host" })).toBeVisible();

  await form.type("Output variable", "order total");
  await form.button("Timeout: 20 s").click();
  await page.keyboard.type("60000");
  await expect(form.field("Timeout (ms)")).toHaveAccessibleDescription(/The script gets 20 s/);
  await form.type("Public variables", "AUTOMATE_PUBLIC_REGION\nHOME\n");
  await expect(form.root.getByText("A script may not read HOME")).toBeVisible();

  await form.press("Variable");
  await form.type("Script Variable", "{{generated_code}}");
  expect((await canvas.stored()).byKey.work).toMatchObject({
    outputVariable: "order total",
    config: {
      code: "result = 1",
      codeFrom: "{{generated_code}}",
      networkAccess: { allowedHostnames: ["api.example.com"] },
      allowedEnvVars: ["AUTOMATE_PUBLIC_REGION"],
      timeoutMs: 60_000,
    },
  });
  await form.press("Code");
  expect((await canvas.stored()).byKey.work.config).not.toHaveProperty("codeFrom");

  await expect(form.field("Persist Sandbox")).toBeHidden();
  if (!(await canJail("the container's controls"))) return;
  await choose(page, "Runtime", "Container");
  await expect(form.button("Memory limit: 1024 MB")).toBeVisible();
  await form.field("Persist Sandbox").click();
  await pasteCode(monaco(page, "Package.json"), '{"dependencies": }');
  await expect(form.root.getByText(/Package.json is not valid JSON.*column 18/)).toBeVisible();
  await expect(monaco(page, "Package.json").locator(".squiggly-error").first()).toBeAttached();
  expect((await canvas.stored()).byKey.work.config).toMatchObject({ runtime: "container", persistSandbox: true });
});

test("error handling that is set in the form is what a run does", LONG, async ({ page, api }) => {
  const canvas = await openFlow(page, api, chain("Errors", [code("work", 'throw new Error("no")')]));
  const form = settingsOf(page);
  async function run() {
    await canvas.saved();
    return api.runs.start({ flowId: canvas.id });
  }
  await canvas.open("work");
  await showTab(page, "Settings");
  await form.type("Retries", "200");
  await expect(form.field("Retries")).toHaveAccessibleDescription(/Must be at most 100/);
  await form.type("Retries", "2");
  await form.type("First delay (ms)", "5");
  await expect(form.root).toContainText("after 5 ms, 10 ms");
  await form.choose("On error", "Continue on error");
  await form.type("Default value", '{"total": 0}');
  expect(await run()).toMatchObject({ output: { total: 0 }, steps: { work: { attempts: 3 } } });

  await form.choose("On error", "Use fallbacks");
  await form.button("A fixed value").click();
  await form.group("Fallback 1").type("Value", "last resort");
  await form.button("Changed settings").click();
  await form.button("Change a setting").click();
  await page.getByRole("menuitem", { name: "Code" }).click();
  await typeCode(monaco(page, "Fallback code"), "result = 2");
  expect((await run()).output).toBe(2);

  await form.group("Fallback 2").button("Try earlier").click();
  await expect(form.group("Fallback 2").root).toContainText("This is never tried");
  expect((await run()).output).toBe("last resort");
});

test("a schedule is set without cron, and flow settings hold typed variables", LONG, async ({ page, api }) => {
  const canvas = await openFlow(page, api, chain("Timed", [code("work", "result = vars")]));
  const form = settingsOf(page);
  await canvas.open("start");
  await form.choose("Starts", "On a schedule");
  await form.choose("Repeat", "Every week");
  await form.button("Fri").click();
  await expect(form.field("Cron expression")).toHaveValue("0 9 * * MON,FRI");
  await expect(form.field("Cron expression")).toHaveAccessibleDescription(/At 09:00, only on Monday and Friday/);
  await form.field("Time zone").click();
  await page.keyboard.type("são paulo\n");
  await expect(form.field("Next runs").getByRole("listitem").first()).toContainText(/(Monday|Friday).* 9:00:00.*GMT-3/);
  await publish(page);
  await expect(form.root.getByText("Live", { exact: true })).toBeVisible();
  await expectAccessible(page);

  await form.type("Cron expression", "0 25 * * *");
  await expect(form.field("Cron expression")).toHaveAccessibleDescription(/cannot be read/);
  await form.type("Cron expression", "30 6 L * *");
  await expect(form.field("Day")).toHaveText("the last day");
  await expect(form.root).toContainText("Version 1 keeps its schedule");

  const settings = await openFlowSettings(page);
  await settings.type("Description", "Month end");
  await settings.button("Add a variable").click();
  await page.keyboard.type("vat");
  await settings.choose("Type", "Number");
  await settings.type("Value", "0.2%");
  await expect(settings.root.getByRole("alert")).toContainText("no unit");
  await settings.button("Add a variable").click();
  await page.keyboard.insertText("vat");
  await expect(settings.group("Variable variable2").root.getByRole("alert")).toContainText(
    "Another variable has this name",
  );
  await settings.button("Remove variable2").click();
  await settings.button("Done").click();
  expect(await canvas.stored()).toMatchObject({
    description: "Month end",
    variables: [{ name: "vat", type: "number", value: 0.2 }],
    byKey: { start: { config: { type: "schedule", cron: "30 6 L * *", timeZone: "America/Sao_Paulo" } } },
  });
});

test(
  "a webhook's origins, a body's numbers and a schedule's words are as they were typed",
  LONG,
  async ({ page, api }) => {
    const steps = [{ key: "call", kind: "http", config: { method: "POST", url: "https://shop.example" } }];
    const canvas = await openFlow(page, api, chain("As typed", steps, { ...SAMPLE, type: "webhook" }));
    const form = settingsOf(page);
    const stored = async (key: string) => (await canvas.stored()).byKey[key].config;

    await canvas.open("call");
    await form.pairs("Body", { id: "{{input.id}}", price: "10.050" });
    await form.root.getByRole("radiogroup", { name: "Write the body as" }).getByRole("radio", { name: "JSON" }).click();
    await expect(monaco(page, "Body")).toContainText("10.050");
    await form.press("Fields");
    await expect(form.group("Body").field("Value 2")).toHaveValue("10.050");
    expect((await stored("call")).body).toBe('{\n  "id": {{input.id}},\n  "price": 10.050\n}');

    await canvas.fit();
    await canvas.open("start");
    await form.choose("Authentication", "Shopify");
    expect(await stored("start")).toMatchObject({ respond: "accepted", dedupeKey: expect.stringContaining("shopify") });
    await form.root.getByRole("button", { name: "Advanced" }).click();
    await form.type("Allowed origins", "Shop.example/cart\n");
    await form.choose("Authentication", "None");
    expect(await stored("start")).toMatchObject({ allowedOrigins: ["https://shop.example"] });
    expect(await stored("start")).not.toHaveProperty("dedupeKey");

    await form.choose("Starts", "On a schedule");
    await form.type("Cron expression", "*/45 * * * *");
    await expect(form.field("Cron expression")).toHaveAccessibleDescription(/not every 45 minutes/);
  },
);
