import { randomUUID } from "node:crypto";
import { browser } from "@/lib/server/testing/people";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import * as editor from "./support/code";
import { chain, code } from "./support/flows";
import { formIn, settingsOf } from "./support/settings";

const button = (page, name) => page.getByRole("button", { name, exact: true });

/** A new member. `takeOver` puts their session in a browser, as signing in there does. */
async function join(api, url, role) {
  const person = browser(url);
  const invitation = (await api.invitations.create({ role })).path.split("#")[1];
  await person.account.signUp({
    invitation,
    name: role,
    email: `${randomUUID()}@example.com`,
    password: "a long password",
  });
  const [name, value] = person.jar.cookie.split("=");
  return { takeOver: (context) => context.addCookies([{ name, value, url }]) };
}

test("drafts belong to an account, and outlast their script or flow", LONG, async ({ page, context, api, server }) => {
  const { scripts } = api.automate;
  const { id } = await scripts.create({ name: "Shared", code: "return 1" });
  const other = await join(api, server.url, "editor");
  const ownCookies = await context.cookies();
  const saveState = page.getByRole("status", { name: "Save state" });

  await page.goto(`/scripts/${id}`);
  await editor.pasteCode(editor.monaco(page, "Mock input"), '{"card": "private"}');
  // Someone else signs in, in another tab, and this one goes on saving.
  await page.route(
    "**/automate/scripts/*",
    async (route) => {
      await other.takeOver(context);
      await route.abort();
    },
    { times: 1 },
  );
  const reloaded = page.waitForEvent("load");
  await editor.pasteCode(editor.monaco(page), "return 'unsaved'");
  await reloaded;
  await editor.expectText(editor.monaco(page), "return 1");
  await expect(saveState).toHaveText("Saved");
  await expect(editor.monaco(page, "Mock input")).not.toContainText("private");
  expect((await scripts.get(id)).code).toBe("return 1");

  await scripts.delete(id);
  await page.goto("/scripts");
  await expect(button(page, "New script").first()).toBeVisible();
  await expect(page.getByText("unsaved edits")).toBeHidden();
  await context.addCookies(ownCookies);
  await page.goto(`/scripts/${id}`);
  await expect(page.getByText("“Shared” was deleted")).toBeVisible();
  await page.getByRole("link", { name: "All scripts" }).click();
  await expect(page.getByRole("heading", { name: "Scripts", exact: true })).toBeVisible();
  await expect(page.getByText("“Shared” was deleted")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Save as a new script").click();
  await editor.expectText(editor.monaco(page), "return 'unsaved'");

  // It is deleted while it is open.
  await scripts.delete(page.url().split("/").at(-1));
  await editor.pasteCode(editor.monaco(page), "return 'later'");
  await expect(page.getByText("This script has been deleted.")).toBeVisible();
  await button(page, "Save as a new script").click();
  await expect
    .poll(async () => (await scripts.list()).data.filter(({ name }) => name === "Shared"))
    .toMatchObject([{ code: "return 'later'" }]);

  const flow = await api.flows.create(chain("Doomed", [code("one", "result = 1")]));
  await page.goto(`/flows/${flow.id}?step=one`);
  await editor.expectText(editor.monaco(page), "result = 1");
  await api.flows.delete(flow.id);
  await editor.pasteCode(editor.monaco(page), "result = 'kept'");
  await page.goto("/");
  await button(page, "Save as a new flow").click();
  await page.waitForURL(/\/flows\//);
  expect(JSON.stringify(await api.flows.get(page.url().split("/").at(-1)))).toContain("result = 'kept'");
});

test("a script is given a collection, and a viewer sees neither its records nor a caller's token", async ({
  page,
  context,
  api,
  server,
  request,
}) => {
  await api.collections.create({ name: "salaries", rules: { viewer: { read: "none" } } });
  await api.records.create("salaries", { pay: "salary-9000" });
  const source = 'return (await collections.list("salaries"))[0].pay';
  const { id: scriptId } = await api.automate.scripts.create({
    name: "Pay",
    code: source,
    collections: [],
    max_cpu_ms: 20_000,
  });
  await page.goto(`/scripts/${scriptId}`);
  await expect(settingsOf(page).root).toContainText("It gets less: the project's script quota allows 5");
  await settingsOf(page).field("Collections").click();
  await page.getByRole("menuitem", { name: "salaries" }).click();
  await page.getByRole("button", { name: "Run test" }).click();
  await expect(editor.outputPanel(page)).toContainText("salary-9000");

  const auth = { type: "basic", user: "made-up-key-0001", password: "" };
  await api.connections.create({ name: "desk", baseUrl: "https://desk.example.test/?key=made-up-key-0002", auth });
  await page.goto("/settings/connections");
  await page.getByText("desk", { exact: true }).click();
  const dialog = formIn(page.getByRole("dialog"));
  await expect(dialog.field("Base URL")).toHaveValue("https://desk.example.test/?key=***");
  await expect(dialog.field("User")).toHaveValue("");
  await dialog.type("Base URL", "https://desk.example.test/v2?key=***");
  await dialog.button("Save").click();
  await expect(dialog.root).toBeHidden();
  expect(await api.connections.get("desk")).toMatchObject({
    baseUrl: "https://desk.example.test/v2?key=***",
    auth: { user: "***" },
  });

  async function called(step) {
    const { id } = await api.flows.create(chain("Called", [step], { type: "webhook" }));
    const headers = { authorization: "Bearer callers-own-token" };
    return (await request.post((await api.flows.publish(id)).webhookPath, { headers })).headers()["x-runnel-run-id"];
  }
  const echo = await called(code("echo", "result = event.headers.authorization + ' was sent'"));
  const closed = await called({ key: "pay", kind: "code", config: { scriptId } });
  await (await join(api, server.url, "viewer")).takeOver(context);
  await page.goto(`/runs/${echo}`);
  await expect(page.getByRole("region", { name: "Whole run" })).toContainText("*** was sent");
  await page.goto(`/runs/${closed}`);
  await expect(page.getByText('This run may hold records of "salaries"')).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("salary-9000");
  await expectAccessible(page);
});
