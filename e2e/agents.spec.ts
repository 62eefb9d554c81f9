import { startModel } from "@/lib/server/testing/model-stand-in";
import { expect, LONG, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import * as code from "./support/code";
import { publish, settingsOf } from "./support/settings";

test("the support agent is tried in the editor, published, and refunds an order once that is approved", async ({
  page,
  api,
}) => {
  const model = await startModel();
  try {
    await api.connections.create({ name: "model", baseUrl: model.url });
    await page.goto("/");
    await page.getByRole("button", { name: /^Support agent/ }).click();
    await page.waitForURL(/flows/);
    const [editor, form] = [new URL(page.url()).pathname, settingsOf(page)];
    const log = page.getByRole("log", { name: "Conversation" });

    await page.goto(`${editor}?step=start`);
    model.play({ calls: [["sample-find-order", '{"order": 1042}']] }, { text: "It is <b>on its way</b>." });
    await form.type("Message", "Where is 1042?\n");
    await expect(log).toContainText("It is <b>on its way</b>.");
    await expect(log.getByRole("link", { name: "Open the run" })).toBeVisible();
    model.play({ text: "Tomorrow." });
    await form.type("Message", "When?\n");
    await expect(log).toContainText("Tomorrow.");
    expect(JSON.stringify(model.requests.at(-1))).toContain("Where is 1042?");

    await page.goto(`${editor}?step=support`);
    await form.button("Choose from the list").click();
    await page.getByRole("option", { name: "large" }).click();
    await expect(form.field("Model")).toHaveValue("large");
    model.play({ calls: [["sample-find-order", '{"order": 1042}']] }, { text: "With DHL." });
    await code.runStep(page);
    await expect(code.outputSource(page)).toContainText("Preview matched");
    await page.getByRole("tab", { name: /^Calls/ }).click();
    await page.getByRole("button", { name: /^sample-find-order.*Done/ }).click();
    await expect(page.getByRole("list", { name: "Conversation" })).toContainText(
      /11 tokens in, 4 out.*shipped.*With DHL/s,
    );
    expect(model.requests).toHaveLength(2);

    await publish(page);
    await page.goto((await api.flows.get(editor.split("/")[2])).published.webhookPath);
    model.play({ calls: [["sample-refund-order", '{"order": 1043, "reason": "Torn"}']] }, { text: "<i>Refunded</i>" });
    await page.getByLabel("Message").fill("1043 came torn");
    await page.keyboard.press("Enter");
    await expect(log).toContainText("This will take a while");
    const [{ runId, step, question }] = (await api.waits.approvals()).data;
    expect(question.message).toContain("Torn");
    const chatUrl = page.url();
    await page.goto(`/runs/${runId}`);
    await page.locator(`.react-flow__node[data-id="${step}"]`).click();
    await page.getByRole("tab", { name: /^Calls/ }).click();
    await expect(page.getByRole("list", { name: "Conversation" })).toContainText("1043 came torn");
    await api.waits.answer(runId, { step, answer: { approved: true } });
    await page.goto(chatUrl);
    await expect(log.getByRole("paragraph")).toHaveText(["1043 came torn", "<i>Refunded</i>"]);
  } finally {
    model.close();
  }
});

test(
  "a schema made from an example is completed in the next step, before any model is asked",
  LONG,
  async ({ page, api }) => {
    const agent = { key: "sort", kind: "agent", config: { connection: "model", model: "small", prompt: "Sort it" } };
    const id = await code.openStep(page, api, [agent, { key: "say", kind: "agent", config: {} }]);
    const form = settingsOf(page);
    await page.goto(`/flows/${id}?step=sort`);
    await form.button("From an example").click();
    await page.getByLabel("Example", { exact: true }).fill('{"urgency": 3, "team": "billing"}');
    await page.getByRole("button", { name: "Make the schema" }).click();
    await form.choose("Field 2's type", "One of");
    await form.type("Field 2's choices", "billing, other");
    await expectAccessible(page);
    await expect
      .poll(async () => (await api.flows.get(id)).flow.steps[1].config.schema?.properties)
      .toEqual({ urgency: { type: "number" }, team: { type: "string", enum: ["billing", "other"] } });
    await page.goto(`/flows/${id}?step=say`);
    await form.type("Prompt", "{{last_output.urg");
    await expect(page.getByRole("option", { name: /urgency/ })).toBeVisible();
  },
);
