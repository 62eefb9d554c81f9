import { spawnServer } from "@/lib/server/testing/cli-process";
import { OWNER } from "@/lib/server/testing/people";
import { removeFolder, scratchFolder } from "@/lib/server/testing/scratch";
import { test as base, expect } from "./support";
import { expectAccessible } from "./support/accessibility";
import { canvasOf } from "./support/canvas";
import { expectText, monaco, outputPanel, outputSource } from "./support/code";
import { chain, code } from "./support/flows";

const HOST = "flows.example.test";
const SOURCE = "return $user.name + $data.n * 2";

const test = base.extend({
  /** A page in a browser that has never signed in. */
  async visitor({ browser, pageFaults }, use) {
    const context = await browser.newContext({ storageState: { cookies: [], origins: [] } });
    context.on("weberror", (webError) => pageFaults.push(webError.error().message));
    await use(await context.newPage());
    await context.close();
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async freshServer({}, use) {
    const dataDir = scratchFolder();
    const server = await spawnServer({ RUNNEL_DATA_DIR: dataDir, RUNNEL_ALLOWED_HOSTS: HOST, RUNNEL_ADMIN_TOKEN: "" });
    await use(server);
    await server.stop();
    removeFolder(dataDir);
  },
});

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function submit(page, values, button) {
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
  await press(page, button);
}

async function choose(page, picker, option) {
  await page.getByRole("combobox", { name: picker, exact: true }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

async function fromMenu(page, menu, item) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menu").getByText(item).click();
}

test("over plain HTTP, the first person signs up, makes a token and a project, and signs in again", async ({
  visitor: page,
  freshServer: { url, printed },
}) => {
  const home = url.replace("127.0.0.1", HOST);
  await page.goto(home);
  await expect(page.getByRole("heading", { name: "Welcome to Runnel" })).toBeVisible();
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await expectAccessible(page);
  const { name: Name, email: Email, password: Password } = OWNER;
  await submit(page, { Name, Email, Password, "Sign-up code": "1234" }, "Create account");
  await expect(page.getByText("That code is wrong")).toBeVisible();
  await submit(page, { "Sign-up code": /sign-up is (\S+)/.exec(printed.stdout)[1] }, "Create account");
  await expect(page.getByRole("heading", { name: "Make your first flow" })).toBeVisible();

  await fromMenu(page, "Project: Default", "New project");
  await submit(page, { Name: "Shop" }, "Create project");
  await expect(page.getByRole("button", { name: "Project: Shop" })).toBeVisible();
  await page.getByRole("link", { name: "Settings" }).click();
  await submit(page, { "Script quota, in seconds": "12.5" }, "Save");
  await expect(page.getByText("settings are saved")).toBeVisible();

  await page.getByRole("link", { name: "Tokens" }).click();
  await press(page, "New token");
  await submit(page, { Name: "Deploy" }, "Create token");
  const headers = { authorization: `Bearer ${await page.getByLabel("Token", { exact: true }).inputValue()}` };
  const projects = async () => (await fetch(`${url}/api/v1/projects`, { headers })).json();
  expect((await projects()).data).toMatchObject([{ name: "Shop", role: "editor", scriptQuotaMs: 12_500 }]);
  await press(page, "Done");
  await press(page, "Revoke Deploy");
  await press(page, "Revoke");
  await expect(page.getByText("No tokens yet")).toBeVisible();
  expect((await projects()).error.code).toBe("UNAUTHENTICATED");

  await fromMenu(page, "Account of Owner", "Change password");
  await submit(page, { "Current password": Password, "New password": "a newer password" }, "Change password");
  await expect(page.getByText("Your password is changed")).toBeVisible();
  await fromMenu(page, "Account of Owner", "Sign out");
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await page.goto(`${home}/settings/project`);
  await submit(page, { Email, Password: "a newer password" }, "Sign in");
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("Shop");
  await page.goto(`${home}/`);
  await page.getByRole("button", { name: "New flow" }).first().click();
  await page.waitForURL(/\/flows\//);
  const link = page.url();
  await page.goBack();
  await fromMenu(page, "Project: Shop", "Default");
  await expect(page.getByRole("button", { name: "Project: Default" })).toBeVisible();

  await page.goto(link);
  await page.getByRole("button", { name: "Open it in Shop" }).click();
  await expect(page.getByRole("region", { name: "Canvas" })).toBeVisible();
});

test("an invited viewer reads and previews, changes nothing, and is out once removed", async ({
  page,
  visitor,
  api,
}) => {
  const flow = chain("Orders", [code("double", SOURCE, { style: "script" })], { sample: { input: { n: 21 } } });
  const { id } = await api.flows.create(flow);
  await page.goto("/settings/people");
  await press(page, "Invite");
  await choose(page, "Role", "Viewer");
  await press(page, "Create link");
  const link = await page.getByLabel("Invitation link").inputValue();
  await press(page, "Done");
  await expect(page.getByRole("table", { name: "Open invitations" })).toContainText("Viewer");
  await expectAccessible(page);

  const email = `viewer-${id}@example.com`;
  await visitor.goto(link);
  await submit(visitor, { Name: "Viewer", Email: email, Password: "the viewer's password" }, "Create account");
  await expect(visitor.getByRole("link", { name: "Orders" })).toBeVisible();
  await expect(visitor.getByRole("button", { name: "New flow" })).toBeHidden();
  const refused = [];
  visitor.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  await visitor.getByRole("link", { name: "Orders" }).click();
  const canvas = canvasOf(visitor);
  await canvas.title("double").click();
  await expect(outputSource(visitor)).toContainText("Preview");
  await expect(outputPanel(visitor)).toContainText("Viewer42");
  await expect(visitor.getByText("View only")).toBeVisible();
  await expect(visitor.getByRole("button", { name: /^(Run|Publish)/ })).toHaveCount(0);
  await canvas.root.press("Delete");
  await monaco(visitor).click();
  await visitor.keyboard.type("x");
  await visitor.keyboard.press("ControlOrMeta+Enter");
  await expect(visitor.getByText("cannot change or run it")).toBeVisible();
  await expectText(monaco(visitor), SOURCE);
  expect(refused).toEqual([]);

  await page.reload();
  await press(page, "Remove Viewer");
  await press(page, "Remove");
  await expect(page.getByText(email)).toBeHidden();
  await visitor.reload();
  await expect(visitor.getByRole("heading", { name: "You are in no project" })).toBeVisible();
});

test("edits made after the session has ended are saved on signing in again", async ({ page, context, api }) => {
  const { id } = await api.flows.create(chain("Before", []));
  await page.goto(`/flows/${id}`);
  await press(page, "Flow settings");
  await choose(page, "Run As", "Owner");
  await press(page, "Done");
  const { saveState } = canvasOf(page);
  await expect(saveState).toHaveText("Saved");

  await context.clearCookies();
  await page.getByLabel("Flow name").fill("After");
  await submit(page.getByRole("dialog", { name: "Sign in again" }), { Password: OWNER.password }, "Sign in");
  await expect(saveState).toHaveText("Saved");
  const { userId } = (await api.info()).actor;
  expect((await api.flows.get(id)).flow).toMatchObject({ name: "After", runAs: { userId } });
});
