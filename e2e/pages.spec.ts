import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, LONG, PLAIN_HOST, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { canvasOf } from "./support/canvas";
import * as code from "./support/code";
import { expectFits } from "./support/fit";
import { chain } from "./support/flows";

/** Read from the source, so that a new page is checked without being listed. */
const PAGES = readdirSync(join(import.meta.dirname, "../app"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => `/${file.replaceAll("\\", "/")}`.replace(/\/\(\w+\)|\/page\.tsx$/g, "") || "/");

test("axe finds nothing serious on any page, in either theme, and each fits a phone", LONG, async ({ page, api }) => {
  const { id } = await api.flows.create(chain("Orders", [{ key: "keep", kind: "set-state" }], { type: "webhook" }));
  await api.flows.publish(id);
  const ids = { flows: id, runs: (await api.runs.start({ flowId: id })).id };
  for (const path of [...PAGES, "/nowhere"]) {
    await test.step(path, async () => {
      await page.goto(path.replace(/(\w+)\/\[\w+\]/, (_, kind) => `${kind}/${ids[kind] ?? "absent"}`));
      await expect(page.getByRole("link").or(page.getByRole("button")).first()).toBeVisible();
      await expect(page.locator('[aria-busy="true"], [role="status"] .animate-spin')).toHaveCount(0);
      await expectAccessible(page);
      const wide = page.viewportSize();
      await page.setViewportSize({ width: path === "/flows/[id]" ? 768 : 390, height: 780 });
      await expectFits(page);
      await page.setViewportSize(wide);
    });
  }
});

test.describe("over plain HTTP, under a name that is not localhost", () => {
  test.use({ hostName: PLAIN_HOST });

  test("a step is written with completion, previewed, run, copied and published", async ({ page, api }) => {
    const hash = "result = (await crypto.subtle.digest('SHA-256', new Uint8Array())).byteLength";
    const steps = [code.codeStep("total", hash)];
    await code.openStep(page, api, steps, { input: { net: 4 } }, { type: "webhook" });
    expect(await page.evaluate(() => [location.hostname, isSecureContext])).toEqual([PLAIN_HOST, false]);
    await expect(code.outputPanel(page)).toHaveText("32");
    await code.typeCode(code.monaco(page), "result = crypto.randomUUID().length + input.");
    await expect(code.suggestionLabels(page)).toHaveText(["net"]);
    await page.keyboard.press("Tab");
    await expect(code.outputPanel(page)).toHaveText("40");
    await code.runStep(page);
    await expect(code.outputSource(page)).toContainText("Preview matched");

    const canvas = canvasOf(page);
    await canvas.select("total");
    await canvas.menu("total", "Copy");
    await canvas.root.press("ControlOrMeta+v");
    await expect(canvas.step("total_2")).toBeAttached();
    await page.getByRole("button", { name: "Publish", exact: true }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
    await expect(page.getByRole("dialog")).toContainText(new RegExp(`http://${PLAIN_HOST}:\\d+/hooks/`));
  });
});
