import { webhook } from "@/lib/server/testing/flows";
import { expect, longIf, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import * as code from "./support/code";

// Both have the same statement on each line.
const SCRIPTS = {
  javascript: {
    source: (url) => `// Each order in euros
const rates = await (await fetch("${url}")).json()
function inEuros(order) {
  const rate = rates[order.currency]
  const net = order.price * order.qty
  console.log("order", order.id)
  if (net < 0)
    return 0
  return net * rate.value
}
result = input.orders.map(inEuros)`,
    row: "input.orders[36]",
    currency: "order.currency",
    upper: ".toUpperCase()",
    condition: "order.id === 1005",
    endless: "let n = 0\nwhile (true) {\n  n++\n}",
  },
  python: {
    source: (url) => `from runnel import fetch
rates = fetch("${url}").json()
def in_euros(order):
    rate = rates.get(order["currency"])
    net = order["price"] * order["qty"]
    print("order", order["id"])
    if net < 0:
        return 0
    return net * rate["value"]

result = [in_euros(order) for order in input["orders"]]`,
    row: 'input["orders"][36]',
    currency: 'order["currency"]',
    upper: ".upper()",
    condition: 'order["id"] == 1005',
    endless: "n = 0\nwhile True:\n    n += 1",
  },
};

const orders = (odd?: number) =>
  Array.from({ length: 50 }, (_, at) => ({ id: 1000 + at, currency: at === odd ? "usd" : "USD", price: at, qty: 2 }));

for (const [language, script] of Object.entries(SCRIPTS))
  test(
    `${language} goes from a failed run to the row that broke it, and is fixed with no request`,
    longIf(language === "python"),
    async ({ page, api, request, upstream }) => {
      const bank = await upstream(() => ({ json: { USD: { value: 0.5 } } }));
      const source = script.source(`${bank.url}/rates`);
      const convert = code.codeStep("convert", source, { language, networkAccess: "on" });
      const { id } = await api.flows.create(
        webhook({}, convert, code.codeStep("count", "result = last_output.length")),
      );
      const { webhookPath } = await api.flows.publish(id);
      await request.post(webhookPath, { data: { orders: orders() } });
      const failed = await request.post(webhookPath, { data: { orders: orders(36) } });

      const [editor, panel] = [code.monaco(page), code.testPanel(page)];
      const input = page.getByRole("region", { name: "Input", exact: true });
      const strip = page.getByRole("region", { name: "Real inputs" });
      const timeline = page.getByRole("slider", { name: "Timeline" });
      const variable = (name) =>
        panel
          .getByRole("treeitem")
          .filter({ hasText: new RegExp(`^${name}:`) })
          .first();
      const expectAt = async (line, orderId) => {
        await expect(timeline).toHaveAttribute("aria-valuetext", new RegExp(`on line ${line}$`));
        await expect(variable("order")).toContainText(`id: ${orderId}`);
      };

      await test.step("Debug opens on the throw, with its row marked", async () => {
        await page.goto(`/flows/${id}/runs?run=${failed.headers()["x-runnel-run-id"]}`);
        await page.getByRole("link", { name: "Debug" }).click();
        await expectAt(9, 1036);
        await expect(panel.getByRole("group", { name: "Error" })).toContainText(/TypeError.*Thrown here/);
        await expect(input).toContainText(`order is ${script.row}`);
        await expect(input.locator("[aria-current]")).toHaveText(/^36\s*order$/);
        await expect(input.locator("[aria-current]")).toBeInViewport();
        await expect(code.outputSource(page)).toContainText("Fails as it did then");
        await expect(editor.locator(".runnel-unrun").first()).toContainText("return");
        await expect(strip).toContainText("1 failure still fails. No run that succeeded changes.");
        await expect(page.getByRole("status", { name: "Latest run" })).toContainText(/^Run failed .*(now|ago)/);
        await expectAccessible(page);
      });

      await test.step("the console, hover and the way back to the bad value", async () => {
        await panel.getByRole("textbox", { name: "Evaluate here" }).fill(script.currency);
        await page.keyboard.press("Enter");
        await expect(panel.getByRole("log")).toContainText("usd");
        await page.keyboard.press("Shift+F10");
        await expectAt(7, 1036);
        await editor
          .locator(".view-line")
          .filter({ hasText: /if\s\(?net/ })
          .getByText("net")
          .first()
          .hover({ position: { x: 14, y: 6 } });
        await expect(page.locator(".monaco-hover:visible")).toContainText("net = 72");
        await variable("rate").hover();
        await panel.getByRole("button", { name: "Where did this come from" }).click();
        await expectAt(4, 1036);
      });

      await test.step("a pass, a breakpoint with a condition, and a log line", async () => {
        await editor.locator(".runnel-inline-pass").filter({ hasText: "37/37" }).first().click();
        await page.getByRole("textbox", { name: "Pass", exact: true }).fill("3");
        await page.keyboard.press("Enter");
        await expectAt(4, 1002);
        await expect(editor.getByRole("textbox", { name: "Code", exact: true })).toBeFocused();
        await page.keyboard.press("ControlOrMeta+Home");
        for (let line = 1; line < 5; line++) await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Shift+F9");
        await page.getByRole("textbox", { name: "Condition" }).fill(script.condition);
        await page.keyboard.press("Enter");
        await expect(page.getByRole("dialog")).toBeHidden();
        await page.keyboard.press("F5");
        await expectAt(5, 1005);
        await code.showTab(page, "Logs");
        await panel.getByRole("listitem").filter({ hasText: "order 1036" }).getByRole("button").click();
        await expectAt(6, 1036);
      });

      await test.step("the fix keeps the place, and mends every real input", async () => {
        await code.pasteCode(editor, source.replace(script.currency, script.currency + script.upper));
        await expect(code.outputSource(page)).toContainText(/Now passes.*Code edited since/);
        await expectAt(6, 1036);
        await expect(variable("rate")).toContainText("0.5");
        await expect(strip).toContainText("1 of 1 failure now passes. No run that succeeded changes.");
        await expect(strip.getByRole("button", { name: /^Now passes/ })).toHaveAttribute("aria-pressed", "true");
        await expect(strip.getByRole("button", { name: /^Gives the same/ })).toHaveCount(1);
        expect(bank.requests).toHaveLength(2);
      });

      await test.step("an endless loop says where it is", async () => {
        await code.pasteCode(editor, script.endless);
        await expect(panel).toContainText(/Still running, on lines? [23]/);
        await panel.getByRole("button", { name: "Debug this far" }).click();
        await expect(panel).toContainText(/The trace ends on line [23]/);
        await timeline.press("Home");
        for (let count = 0; count < 5; count++) await page.keyboard.press("F10");
        await expect(variable("n")).toHaveText(/^n:\s2$/);
        await expect(strip).toContainText("Not tried until the preview runs.");
        await code.pasteCode(editor, `${script.endless}\n`);
        await panel.getByRole("button", { name: "Stop", exact: true }).click();
        await expect(panel).toContainText("The preview was stopped");
      });
    },
  );
