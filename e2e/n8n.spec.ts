import { ai, assign, attach, check, node, rows, START, workflow } from "@/lib/n8n/testing/workflows";
import { expect, test } from "./support";
import * as code from "./support/code";

async function drop(page, source) {
  await page.goto("/");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "stock.json"));
    return transfer;
  }, JSON.stringify(source));
  await page.getByRole("list", { name: "Examples" }).dispatchEvent("drop", { dataTransfer });
}

test("a dropped n8n workflow is finished from its checklist, and previews", async ({ page }) => {
  const request = {
    url: "https://shop.example/orders",
    authentication: "genericCredentialType",
    genericAuthType: "httpBearerAuth",
  };
  const nodes = [
    START,
    rows("Stock", [{ counts: [40, 2] }, { counts: [1] }]),
    check("Plenty", "={{ $json.counts.sum() }}", "number.gt", 5),
    assign("Label", { text: "={{ $json.counts.sum() }} in stock" }),
    node("Order more", "httpRequest", 4.2, request, {
      credentials: { httpBearerAuth: { name: "Shop key" } },
      position: [0, 200],
    }),
    node("Fax", "community.fax", 1, { tone: "long" }, { position: [0, 200] }),
  ];
  const source = workflow(
    nodes,
    "Start>Stock",
    "Stock>Plenty",
    "Plenty>Label",
    "Plenty:1>Order more",
    "Order more>Fax",
  );
  await drop(page, { ...source, pinData: { Stock: [{ counts: [40, 3] }] } });

  const checklist = page.getByRole("dialog", { name: "Import checklist" });
  await expect(checklist).toContainText("4 converted, 1 to set up, 1 unsupported");
  await checklist.getByRole("button", { name: "Set up" }).click();
  const dialog = page.getByRole("dialog", { name: /connection/i });
  await expect(dialog.getByLabel("Name", { exact: true })).toHaveValue("shop_key");
  await expect(dialog.getByLabel("Base URL")).toHaveValue("https://shop.example");
  await page.keyboard.press("Escape");
  await checklist.getByRole("button", { name: "Fax" }).click();
  await expect(code.monaco(page)).toContainText("community.fax");

  await page.reload();
  await expect(page.getByRole("button", { name: "Import checklist: 2 left" })).toBeVisible();
  await page.goto(page.url().replace(/\?.*/, ""));
  await page.locator('.react-flow__node[data-id="label"]').dblclick();
  await expect(code.outputPanel(page)).toContainText("43 in stock");
  await expect(page.getByRole("button", { name: "Add sample input" })).toBeHidden();
});

test("an agent's tool is added from the checklist, and a second trigger gets a flow", async ({ page, api }) => {
  const nodes = [
    node("Chat", ai("chatTrigger"), 1.1),
    node("Helper", ai("agent"), 2),
    node("Daily", "scheduleTrigger", 1.2),
    assign("Region", { region: "={{ $env.REGION }}" }),
    node("Help", "stickyNote", 1, { content: "## Set-up\n**First** <b>read</b> [this](javascript:alert(1))" }),
  ];
  const source = attach(workflow(nodes, "Chat>Helper", "Helper>Region"), "Helper", {
    languageModel: node("Model", ai("lmChatOpenAi"), 1.2, { model: "small" }),
    tool: node("Sum", ai("toolCalculator"), 1),
  });
  await drop(page, source);
  const checklist = page.getByRole("dialog", { name: "Import checklist" });
  await expect(checklist).toContainText('were copied to "Stock: Daily"');
  await checklist.getByRole("button", { name: "Add the tool" }).click();
  await expect(
    checklist.getByRole("listitem").filter({ hasText: "Sum" }).getByRole("img", { name: "Done" }),
  ).toBeVisible();
  expect((await api.flows.list()).data.map(({ name }) => name).sort()).toEqual(["Stock", "Stock: Daily", "Tool: Sum"]);
  await checklist.getByRole("button", { name: "Give values" }).click();
  await page
    .getByRole("dialog", { name: "Flow settings" })
    .getByLabel(/^Value/)
    .fill("north");
  await page.getByRole("button", { name: "Done", exact: true }).click();
  await checklist.getByRole("button", { name: "Go to the flow" }).click();
  await expect(page.getByRole("button", { name: "Import checklist: 1 left" })).toBeVisible();
  await expect(page.getByRole("note")).toHaveText("Set-upFirst <b>read</b> [this](javascript:alert(1))");
});

test("a real call replaces an imported webhook's pin, and an If shows the branch that its item takes", async ({
  page,
  request,
}) => {
  const nodes = [
    node("Hook", "webhook", 2, { httpMethod: "POST", path: "big", responseMode: "lastNode" }),
    check("Big", "={{ $json.body.amount }}", "number.gt", 100),
  ];
  await drop(page, { ...workflow(nodes, "Hook>Big"), pinData: { Hook: [{ json: { body: { amount: 250 } } }] } });
  const card = page.locator('.react-flow__node[data-id="big"]');
  await card.dblclick();
  await expect(code.outputSource(page)).toContainText("Leaves by true");

  await page.getByRole("tab", { name: "Input ctx" }).click();
  await expect(page.getByRole("tabpanel", { name: "Input ctx" })).toContainText("250");
  await page.getByRole("button", { name: "Next call" }).click();
  await expect(page.getByText("Waiting for a call")).toBeVisible();
  await request.post("/hooks/big", { data: { amount: 5 } });
  await expect(page.getByText("Unpinned hook")).toBeVisible();
  await page.getByRole("tab", { name: "Output" }).click();
  await expect(code.outputSource(page)).toContainText("Leaves by false");

  await page.getByRole("button", { name: "Run flow" }).first().click();
  await expect(card.getByTitle("false")).toHaveClass(/text-success/);
  await expect(card.getByTitle("true")).not.toHaveClass(/text-success/);
});
