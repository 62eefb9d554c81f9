import { graph, loop, script } from "@/lib/editor/testing/flows";
import { startGate } from "@/lib/server/testing/upstream";
import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";

test("a flow is drawn with the mouse, and is there after a reload", async ({ page, api }) => {
  const canvas = await openFlow(page, api, { steps: [] });
  await canvas.drop("Trigger", await canvas.at(0.15, 0.2));
  await canvas.drop("Set state", await canvas.at(0.4, 0.7));
  await canvas.closeInspector();
  await canvas.connect("start", "set_state");

  await canvas.hold(canvas.port("set_state"), canvas.title("start"));
  await expect(canvas.root.getByRole("alert")).toHaveText("Nothing can lead into the trigger.");
  const empty = await canvas.at(0.5, 0.5);
  await page.mouse.move(empty.x, empty.y);
  await page.mouse.up();
  await canvas.pick("if");
  await canvas.addAfter("condition", "transform", "false");
  await expect(canvas.inspector).toContainText("Assign the value to");
  await canvas.closeInspector();
  await canvas.fit();

  await canvas.hold(canvas.port("code"), canvas.title("set_state"));
  await expect(canvas.root.getByRole("alert")).toContainText("cycle");
  await page.mouse.up();

  const middle = await canvas.pointOf(canvas.edge("start", "set_state"));
  await page.mouse.move(middle.x, middle.y);
  await page.getByRole("button", { name: "Insert a step" }).click();
  await canvas.pick("jsonata");
  await canvas.saved();

  await page.reload();
  await canvas.expectEdges("start>expression", "expression>set_state", "set_state>condition", "condition>code");
  expect((await canvas.stored()).edges).toContainEqual({ from: "condition", to: "code", port: "false" });
});

test("steps are dragged into an edge, into a loop and out again, each in one undo", async ({ page, api }) => {
  const canvas = await openFlow(page, api, graph(["start", "a", loop("each", [])], "start>a a>each"));
  await canvas.drag(canvas.title("a"), canvas.step("each"));
  await canvas.expectEdges("start>each");
  expect((await canvas.stored()).byKey.a.loops).toEqual(["each"]);

  await canvas.drag(canvas.title("a"), await canvas.at(0.3, 0.85));
  expect((await canvas.stored()).byKey.a.loops).toEqual([]);

  await canvas.drag(canvas.step("a"), canvas.edge("start", "each"));
  await canvas.expectEdges("start>a", "a>each");
  await page.keyboard.press("ControlOrMeta+z");
  await canvas.expectEdges("start>each");

  await canvas.drop("Loop", canvas.step("each"));
  expect((await canvas.stored()).byKey.loop.loops).toEqual(["each"]);
});

test("a box selects several steps, which then move together", async ({ page, api }) => {
  const canvas = await openFlow(page, api, graph(["start", "a", "b"], "start>a a>b"));
  const [a, b] = [await canvas.step("a").boundingBox(), await canvas.step("b").boundingBox()];
  await page.keyboard.down("Shift");
  await canvas.drag({ x: a.x - 20, y: a.y - 60 }, { x: b.x + b.width + 70, y: b.y + b.height + 40 });
  await page.keyboard.up("Shift");
  await canvas.drag(canvas.step("a"), await canvas.at(0.4, 0.8));
  const { byKey } = await canvas.stored();
  expect(byKey.a.position.y).toBeGreaterThan(byKey.start.position.y + 100);
  expect(byKey.b.position.y).toBe(byKey.a.position.y);
});

test("a run shows live, lights the way it took, and each pass of a loop can be shown", async ({ page, api }) => {
  const gate = await startGate();
  const risky = { ...script("risky", "if (item === 2) throw new Error('two')"), onError: { action: "continue" } };
  const canvas = await openFlow(
    page,
    api,
    graph(
      [
        { key: "start", kind: "trigger", config: { sample: { input: [1, 2, 3] } } },
        { key: "call", kind: "http", config: { url: gate.url } },
        { key: "check", kind: "condition", config: { expression: "input.length > 2" } },
        loop("each", [risky]),
        "few",
      ],
      "start>call call>check check:true>each check:false>few",
    ),
  );
  try {
    await canvas.runFlow();
    await expect(canvas.step("call")).toHaveAttribute("data-status", "running");
    gate.open();
    await expect(canvas.step("few")).toHaveAttribute("data-status", "skipped");
  } finally {
    gate.close();
  }
  await expect(page.getByRole("status", { name: "Latest run" })).toContainText("Run succeeded");

  await page.reload();
  await expect(canvas.edge("check", "each")).toHaveAttribute("data-lit", "true");
  await expect(canvas.edge("check", "few")).toHaveAttribute("data-lit", "false");
  await expect(page.getByRole("textbox", { name: "Pass shown" })).toHaveValue("2");
  await expect(canvas.step("risky")).toHaveAttribute("data-status", "failed");
  await page.getByRole("button", { name: "Next pass" }).click();
  await expect(canvas.step("risky")).toHaveAttribute("data-status", "succeeded");

  await expectAccessible(page);

  await canvas.menu("call", "Pin the output");
  await expect(canvas.step("call").getByRole("img", { name: "Pinned" })).toBeVisible();
  expect((await canvas.stored()).byKey.call.pinned).toEqual({ output: "through" });
});

test("a problem is marked on its step and listed, and the list leads to the step", async ({ page, api }) => {
  const canvas = await openFlow(
    page,
    api,
    graph(["start", { key: "call", kind: "http", config: { url: "{{steps.gone}}" } }], "start>call"),
  );
  await expect(canvas.step("call").getByRole("img", { name: /^Error.*gone/ })).toBeVisible();
  await page.getByRole("button", { name: "Problems: 1 error" }).click();
  await page.getByRole("dialog", { name: "Problems" }).getByRole("button").click();
  await expect(canvas.inspector.getByRole("heading", { name: /call/ })).toBeVisible();
});

test("steps are moved to a sub-flow with the same result, and one undo brings them back", async ({ page, api }) => {
  const steps = [
    script("net", "result = 40"),
    script("fee", "result = 2"),
    script("sum", "result = steps.net + last_output"),
  ];
  const canvas = await openFlow(page, api, graph(["start", ...steps], "start>net net>fee fee>sum"));
  await canvas.menu("start", "Move to a sub-flow");
  await expect(page.getByRole("dialog")).toContainText("start starts the run");
  await page.keyboard.press("Escape");

  await canvas.menu("sum", "Move to a sub-flow");
  await expect(page.getByRole("dialog")).toContainText("steps.net");
  await page.getByRole("dialog").getByLabel("Name").fill("Add up");
  await page.getByRole("button", { name: "Move", exact: true }).click();
  await expect(canvas.title("sum")).toHaveText("Add up");
  expect((await canvas.stored()).byKey.sum.kind).toBe("flow");
  expect((await api.runs.start({ flowId: canvas.id })).output).toBe(42);

  await canvas.root.press("ControlOrMeta+z");
  await expect(canvas.title("sum")).toHaveText("sum");
});
