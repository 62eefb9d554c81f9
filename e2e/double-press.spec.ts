import type { Locator } from "@playwright/test";
import { expect, test } from "./support";
import { chain, code } from "./support/flows";

const PRESSES = {
  "a double click": (button: Locator) => button.dblclick({ delay: 60 }),
  "two presses before any render": (button: Locator) =>
    button.evaluate((element: HTMLElement) => [element.click(), element.click()]),
};

for (const [how, press] of Object.entries(PRESSES))
  test(`${how} makes one record, test, version and project`, async ({ page, api, owner }) => {
    const sent: string[] = [];
    page.on("request", (request) => request.method() === "POST" && sent.push(request.url().split("/").at(-1)));
    const count = (route: string) => sent.filter((last) => last === route).length;
    const dialog = page.getByRole("dialog");
    const button = (name: string, within = page.locator("body")) => within.getByRole("button", { name, exact: true });

    const collection = await api.collections.create({ name: "presses" });
    await page.goto(`/collections/${collection.id}`);
    await press(button("New record").first());
    await press(button("Add record"));
    await expect(page.getByRole("status", { name: "Shown" })).toHaveText("1–1 of 1");
    await expect(dialog).toBeHidden();
    expect(count("records")).toBe(1);

    const { id } = await api.flows.create(chain("Once", [code("one", "result = 1")], { type: "webhook" }));
    await page.goto(`/runs/${(await api.runs.start({ flowId: id })).id}`);
    await press(button("Save as test"));
    await expect(page.getByText("Saved as a test")).toBeVisible();

    await page.goto(`/flows/${id}`);
    await press(button("Publish"));
    await press(button("Publish", dialog));
    await expect(dialog).toContainText("Version 1 is live");
    expect(count("publish")).toBe(1);
    expect((await api.flows.get(id)).flow.tests).toHaveLength(1);

    await page.goto("/");
    await page.getByRole("button", { name: /^Project: (?!loading)/ }).click();
    await page.getByRole("menuitem", { name: "New project" }).click();
    await dialog.getByLabel("Name").fill("Pressed");
    await press(button("Create project"));
    await expect(button("Project: Pressed")).toBeVisible();
    const made = (await api.projects.list()).filter(({ name }) => name === "Pressed");
    for (const project of made) await owner.apiOf(project.id).projects.delete(project.id);
    expect(made).toHaveLength(1);
  });
