import { graph, loop, script } from "@/lib/editor/testing/flows";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";

const cases = [
  { port: "many", when: "last_output.length > 2" },
  { port: "few", when: "last_output.length > 0" },
];
const NINE_STEPS = graph(
  [
    { key: "start", kind: "trigger", config: { sample: { input: { orders: [1, 2, 3] } } } },
    script("load_orders", "result = input.orders.map((id) => ({ id, total: id * 10 }))"),
    { key: "size", kind: "switch", config: { cases } },
    loop(
      "each",
      [script("price", "result = item.total * 1.2"), script("round", "result = Math.round(last_output)")],
      "price>round",
      "{{last_output}}",
    ),
    script("summary", "// Adds up the day\nresult = { count: last_output.length }"),
    { key: "is_large", kind: "condition", config: { expression: "last_output.count > 2" } },
    script("notify_accounts", "throw new Error('No address')"),
    script("skip", "result = null"),
  ],
  "start>load_orders load_orders>size size:many>each size:few>skip each>summary summary>is_large is_large:true>notify_accounts",
);

/** The height on the screen of an element's letters. */
const letterSize = (locator) =>
  locator.evaluate((element) => {
    const { a: zoom } = new DOMMatrix(getComputedStyle(element.closest(".react-flow__viewport")).transform);
    return parseFloat(getComputedStyle(element).fontSize) * zoom;
  });

/** The names of branches that an edge runs through. */
const struckNames = (page) =>
  page.locator("[data-branch]").evaluateAll((names) => {
    const points = [...document.querySelectorAll<SVGPathElement>("[data-edge]")].flatMap((path) =>
      Array.from({ length: 101 }, (_, at) =>
        path.getPointAtLength((path.getTotalLength() * at) / 100).matrixTransform(path.getScreenCTM()),
      ),
    );
    const isStruck = ({ left, right, top, bottom }) =>
      points.some(({ x, y }) => x > left && x < right && y > top && y < bottom);
    return names.filter((name) => isStruck(name.getBoundingClientRect())).map((name) => name.textContent);
  });

test(
  "a long flow is read in both directions and at any zoom, and its run opens on the failure",
  LONG,
  async ({ page, api }) => {
    const canvas = await openFlow(page, api, NINE_STEPS);
    await canvas.runFlow();
    await expect(canvas.step("notify_accounts")).toHaveAttribute("data-status", "failed");
    await expect(canvas.step("load_orders").locator("[data-gives]")).toHaveText("3 items { id, total }");
    await expect(canvas.step("summary")).toContainText("Adds up the day");
    await expect(page.locator('[data-count="size>each"]')).toHaveText("3 items");
    const edgeBox = () =>
      canvas
        .edge("start", "load_orders")
        .evaluate((path: SVGPathElement) => ({ width: path.getBBox().width, height: path.getBBox().height }));
    expect((await edgeBox()).width).toBeLessThan(1);
    expect(await struckNames(page)).toEqual([]);

    await canvas.root.press("Shift+L");
    await expect.poll(async () => (await edgeBox()).height).toBeLessThan(1);
    await canvas.fit();
    expect(await struckNames(page)).toEqual([]);
    for (let presses = 0; presses < 4; presses++) {
      await canvas.root.getByRole("button", { name: "Zoom out" }).click();
      await canvas.pointOf(canvas.title("start"));
      await expect.poll(() => letterSize(canvas.title("summary"))).toBeGreaterThan(10);
    }

    await canvas.open("size");
    await expect(canvas.step("size")).toBeInViewport({ ratio: 0.9 });
    await canvas.inspector.getByRole("textbox", { name: "Name of case 1" }).fill("few");
    await expect(canvas.inspector.getByRole("alert")).toContainText('Two cases are named "few"');
    await canvas.inspector.getByRole("textbox", { name: "Name of case 1" }).fill("three or more");
    await expect(canvas.inspector).toContainText("Leaves by three or more");
    await canvas.inspector.getByRole("button", { name: "Add a case" }).click();
    await canvas.inspector.getByRole("textbox", { name: "Condition of case 3" }).focus();
    await page.keyboard.type("input.");
    await expect(page.locator(".suggest-widget.visible")).toContainText("orders");
    await page.keyboard.type("orders ===");
    await expect(canvas.inspector.getByRole("alert").first()).toContainText('Case "case_3": SyntaxError');
    await canvas.inspector.getByRole("button", { name: "Remove case_3" }).click();
    await expect(canvas.edge("size", "each")).toBeAttached();
    expect((await canvas.stored()).edges).toContainEqual({ from: "size", to: "each", port: "three or more" });
    await expectAccessible(page);

    await canvas.closeInspector();
    await page.getByRole("link", { name: "Details" }).click();
    await page.getByRole("region", { name: "Timeline" }).waitFor();
    await expect(canvas.step("notify_accounts")).toBeInViewport({ ratio: 0.9 });
    await expect(canvas.step("notify_accounts").locator("[data-gives]")).toBeVisible();
  },
);
