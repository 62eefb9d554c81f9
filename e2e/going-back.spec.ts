import { randomUUID } from "node:crypto";
import { browser } from "@/lib/server/testing/people";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { canvasOf } from "./support/canvas";
import { monaco, showTab, typeCode } from "./support/code";
import { chain, code } from "./support/flows";

const HOOK = { type: "webhook" };
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
const header = (page) => page.getByRole("banner");

test("code that does not parse is marked on its card, unopened too, and blocks Publish", async ({ page, api }) => {
  const map = { key: "map", kind: "expression", config: { expression: "$sum((" } };
  const steps = [code("total", "result = 1"), code("tidy", "result = (1", { language: "python" }), map];
  const { id } = await api.flows.create(chain("Broken", steps));
  await page.goto(`/flows/${id}?step=total`);
  const errorOn = (key) =>
    canvasOf(page)
      .step(key)
      .getByRole("img", { name: /^Error/ });
  await expect(errorOn("tidy")).toHaveAccessibleName(/Line 1: SyntaxError/);
  await expect(errorOn("map")).toHaveAccessibleName(/JSONata/);
  await typeCode(monaco(page), "result = 1 2");
  await expect(errorOn("total")).toHaveAccessibleName(/SyntaxError/);
  await typeCode(monaco(page), "result = 12");
  await expect(errorOn("total")).toBeHidden();

  await press(page, "Publish");
  await expect(page.getByRole("dialog")).toContainText("Fix 2 errors to publish");
});

test(
  "an earlier version shows its own script, goes live with it, and outlives it",
  LONG,
  async ({ page, api, request }) => {
    const name = `Gross ${randomUUID().slice(0, 8)}`;
    const script = await api.automate.scripts.create({ name, code: "return 10" });
    const flow = chain("Prices", [code("gross", "", { scriptId: script.id })], HOOK);
    const { id, revision } = await api.flows.create(flow);
    const { webhookPath } = await api.flows.publish(id);
    await api.automate.scripts.update(script.id, { code: "return 100" });
    const tests = [{ name: "Saved since", expected: 100 }];
    await api.flows.save(id, { flow: { ...flow, tests }, revision });

    await page.goto(`/flows/${id}/versions`);
    await expect(header(page)).toContainText("Newer script");
    await expect(header(page)).not.toContainText("Unpublished edits");
    await page.getByLabel("Flow name").fill("Prices again");
    await expect(header(page)).toContainText("Unpublished edits");
    await press(page, "Publish");
    const review = page.getByRole("dialog").getByRole("region", { name: "Saved scripts and tools" });
    await expect(review.getByRole("insertion").first()).toHaveText("return 100");
    await press(page.getByRole("dialog"), "Publish");
    await press(page, "Done");
    await expect(header(page)).not.toContainText("Unpublished edits");

    await page.getByRole("button", { name: /Version 1/ }).click();
    await page.getByRole("radio", { name: "Against what is live" }).click();
    await expect(
      page.getByRole("region", { name: "Saved scripts and tools" }).getByRole("insertion").first(),
    ).toHaveText("return 10");
    await expectAccessible(page);
    const question = page.getByRole("alertdialog");
    await press(page, "Make live");
    await press(question, "Make live");
    await expect(header(page)).toContainText(/v1 live\s*Unpublished edits/);
    expect(await (await request.post(webhookPath)).json()).toBe(10);

    await press(page, "Restore");
    await expect(question).toContainText(`cannot bring back the script ${name}, which has been changed since`);
    await press(question, "Restore");
    await expect.poll(async () => (await api.flows.get(id)).flow).toMatchObject({ name: "Prices", tests });

    await page.goto(`/scripts/${script.id}`);
    await press(page, "Actions for this script");
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await expect(question).toContainText("the flow Prices goes on running its own copy");
    await press(question, "Delete anyway");
    await expect(page).toHaveURL(/scripts$/);
    await page.goto("/");
    await expect(page.getByRole("row", { name: /Prices/ })).toContainText("Deleted script");
  },
);

test("a call's answer is in the history, and running it again calls out though the step is pinned", async ({
  page,
  api,
  request,
  upstream,
}) => {
  const shop = await upstream(() => ({ status: 503 }));
  const say = { key: "say", kind: "respond", config: { status: 201, body: { thanks: "{{input.name}}" } } };
  const send = { key: "send", kind: "http", config: { url: shop.url }, pinned: { output: "fine" } };
  const { id, flow } = await api.flows.create(chain("Orders", [say, send], HOOK));
  const response = await request.post((await api.flows.publish(id)).webhookPath, { data: { name: "Ada" } });
  await api.runs.start({ flowId: id, flow, mode: "previous", step: "say" });

  await page.goto(`/flows/${id}/runs?run=${response.headers()["x-runnel-run-id"]}`);
  await expect(page.getByRole("region", { name: "Step send" })).toContainText("503");
  await page.getByRole("region", { name: "Timeline" }).getByRole("button", { name: /^say/ }).click();
  await expect(page.getByRole("tabpanel", { name: "Answer" })).toContainText(/201\s*Sent to the caller.*thanks.*Ada/s);
  await press(page, "Run again");
  await page.getByRole("menuitem", { name: /live version/ }).click();
  await expect.poll(() => shop.requests.length).toBe(2);

  await page.goto(`/flows/${id}/runs`);
  await expect(page.getByRole("table", { name: "Runs" }).getByRole("link")).toHaveText([
    "Version 1",
    "Test of say",
    "Version 1",
  ]);
  await expect(page.getByRole("region", { name: "Summary" })).toContainText(/Real runs\s*2\s*Failed\s*2/);
});

test(
  "a failure flow opens with a sample, and neither Publish nor Delete passes over it",
  LONG,
  async ({ page, api }) => {
    const alert = await api.flows.create(chain("Alert", [code("tell", "result = `${input.flowName} broke`")]));
    const { id } = await api.flows.create({ ...chain("Orders", [], HOOK), onFailure: alert.id });
    await page.goto(`/flows/${alert.id}?step=tell`);
    await expect(page.getByRole("tabpanel", { name: "Output" })).toContainText("Orders broke");
    await expect.poll(async () => (await api.flows.get(alert.id)).revision).toBe(2);

    await page.goto(`/flows/${id}/versions`);
    await press(page, "Publish");
    await expect(page.getByRole("dialog")).toContainText('The failure flow "Alert" is not published');

    await page.goto("/");
    await press(page, "Actions for Alert");
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await expect(page.getByRole("alertdialog")).toContainText("the failure flow of the flow Orders");
    await press(page, "Delete anyway");
    await expect(page.getByRole("link", { name: "Alert" })).toBeHidden();
  },
);

test(
  "a member's flows are named and taken over, as they lose rights or afterwards",
  LONG,
  async ({ page, api, server }) => {
    const member = browser(server.url);
    const name = `Member ${randomUUID().slice(0, 8)}`;
    const invitation = (await api.invitations.create({ role: "editor" })).path.split("#")[1];
    await member.account.signUp({
      name,
      email: `${randomUUID()}@example.com`,
      password: "a member's password",
      invitation,
    });
    const ids = [];
    for (const flowName of ["Invoices", "Stock"]) {
      ids.push((await member.api.flows.create(chain(flowName, [], HOOK))).id);
      await member.api.flows.publish(ids.at(-1));
    }
    const question = page.getByRole("alertdialog");
    const theirs = question.getByRole("list", { name: "Their flows" }).getByRole("listitem");

    await page.goto("/settings/people");
    await page.getByRole("combobox", { name: `Role of ${name}` }).click();
    await page.getByRole("option", { name: "Viewer" }).click();
    await expect(theirs).toHaveText(["Invoices", "Stock"]);
    await expectAccessible(page);
    await press(question, "Change role");
    await expect(question).toBeHidden();

    await page.goto(`/flows/${ids[0]}/versions`);
    await expect(header(page)).toContainText("Rights lost");
    await press(page, "Publish");
    await press(page.getByRole("dialog"), "Take over");
    await expect(page.getByText("Rights lost")).toBeHidden();

    await page.goto("/settings/people");
    await press(page, `Remove ${name}`);
    await expect(theirs).toHaveText(["Stock"]);
    await question.getByRole("checkbox").check();
    await press(question, "Remove");
    await expect(page.getByRole("row", { name })).toBeHidden();
    const [owner] = await api.users.list();
    expect(await api.users.flows(owner.id)).toHaveLength(2);
  },
);

test("Next call says why a call was refused", async ({ page, api, request }) => {
  const secret = `HOOK_${randomUUID().slice(0, 8).toUpperCase()}`;
  await api.secrets.create({ name: secret, value: "a-long-enough-value", hosts: [] });
  const auth = { type: "hmac", secret, header: "x-signature" };
  const { id, defaultWebhookPath } = await api.flows.create(chain("Signed", [code("read", "")], { ...HOOK, auth }));
  await page.goto(`/flows/${id}?step=read`);
  await showTab(page, "Input ctx");
  await press(page, "Next call");
  await expect(page.getByText("Waiting for a call")).toBeVisible();
  await request.post(defaultWebhookPath, { data: {}, headers: { "x-signature": "00" } });
  await expect(page.getByText("The signature in its x-signature header does not match")).toBeVisible();
});
