import { canJail } from "@/lib/server/runtimes/container/testing/containers";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { codeStep, inspector, openStep } from "./support/code";
import { formIn, settingsOf } from "./support/settings";

const ASK = `const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
  method: "POST", headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY }, body: "{}" });
return response.json();`;

test(
  "an owner sets up Daytona and models, the code step follows, and usage shows the tokens",
  LONG,
  async ({ page, api, upstream }) => {
    const provider = await upstream(() => ({ json: { usage: { prompt_tokens: 1200, completion_tokens: 34 } } }));
    await api.connections.create({ name: "provider", baseUrl: provider.url });
    const step = codeStep("ask", ASK, { runtime: "daytona", style: "parameters", inference: true });
    const id = await openStep(page, api, [step]);
    await inspector(page).getByRole("tab", { name: "Settings" }).click();
    const settings = settingsOf(page);
    await expect(settings.root).toContainText("cannot run on this server. Daytona API key not configured");
    await expect(settings.root).toContainText("This does not apply on Daytona");
    await expect(settings.field("Model access")).toHaveAccessibleDescription(/Daytona ignores this/);
    await page.getByRole("combobox", { name: "Runtime" }).click();
    const option = page.getByRole("option", { name: "Daytona" });
    await expect(option).toBeDisabled();
    await expect(option).toContainText("Daytona API key not configured");

    await page.goto("/settings/integrations");
    const daytona = formIn(page.getByRole("region", { name: "Daytona" }));
    await daytona.type("API key", "not a key\n");
    await expect(daytona.root.getByRole("alert")).toContainText("one word");
    await daytona.type("API key", "dtn_example\n");
    await expect(daytona.root).toContainText("Using this project's key");
    await expect(daytona.field("API key")).toHaveValue("");

    const models = formIn(page.getByRole("region", { name: "Models" }));
    await models.choose("Connection", "provider");
    await models.type("Allowed models", "small\nvast\n");
    await models.choose("Default model", "vast");
    await models.button("Save models").click();
    await expect(models.button("Remove models")).toBeVisible();
    await expect(page.getByRole("row", { name: /^codex/ })).toContainText("runnel agents install codex");
    await expectAccessible(page);

    await page.goto(`/flows/${id}?step=ask`);
    await page.getByRole("combobox", { name: "Runtime" }).click();
    await expect(option).toBeEnabled();
    if (!(await canJail("the usage page"))) return;
    await page.getByRole("option", { name: "Container" }).click();
    await inspector(page).getByRole("tab", { name: "Settings" }).click();
    await expect(settings.field("Model access")).toHaveAccessibleDescription(/Models: small, vast \(default\)/);
    await expect.poll(async () => (await api.flows.get(id)).flow.steps[1].config.runtime).toBe("container");
    await api.runs.start({ flowId: id });

    await page.goto("/settings/usage");
    // Usage outlasts its flows, so the total has that of other tests too.
    await expect(page.getByRole("button", { name: /^Input tokens 1,\d{3}$/ })).toBeVisible();
    await expect(page.getByRole("row", { name: "vast 1,200 34" })).toBeVisible();
    await expect(page.getByRole("row", { name: /^Orders [\d.]+ 0 1,200 34$/ })).toBeVisible();
    await expectAccessible(page);
  },
);
