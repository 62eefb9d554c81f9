import { ask, wired } from "@/lib/server/testing/waits";
import { keep } from "@/lib/server/testing/flows";
import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { expectFits } from "./support/fit";

const PHONE = { width: 390, height: 780 };

test("on a phone an approval is answered at its link without JavaScript, and on the Approvals page", async ({
  page,
  browser,
  api,
}) => {
  const fields = [
    { name: "amount", label: "Amount to pay", type: "number", required: true },
    { name: "account", label: "Account", type: "select", options: ["Travel", "Books"] },
    { name: "note", label: "Note", type: "textarea" },
    { name: "urgent", label: "Pay today", type: "checkbox" },
  ];
  const approval = ask({ title: "Pay <b>Harbour Books</b>?", message: "Invoice 1042\nDue on Friday", fields });
  const flow = wired({}, [keep({ link: "{{$links.ok}}" }), approval], "start>keep", "keep>ok");
  const { id: flowId } = await api.flows.create(flow);
  const [byLink, byPage] = [await api.runs.start({ flowId }), await api.runs.start({ flowId })];
  const outputOf = async ({ id }) => (await api.runs.get(id)).output;

  const visitor = await browser.newPage({ viewport: PHONE, javaScriptEnabled: false, storageState: undefined });
  await visitor.goto(byLink.state.link);
  await expect(visitor.getByRole("heading")).toHaveText("Pay <b>Harbour Books</b>?");
  await visitor.getByLabel("Amount to pay").fill("12.5");
  await visitor.getByLabel("Amount to pay").press("Enter");
  await visitor.getByLabel("Account").selectOption("Books");
  await visitor.getByLabel("Pay today").check();
  await expect(visitor.getByRole("button", { name: "Approve" })).toBeInViewport({ ratio: 1 });
  await visitor.getByRole("button", { name: "Approve" }).click();
  await expect(visitor.getByRole("heading")).toHaveText("Approved");
  await expect
    .poll(() => outputOf(byLink))
    .toMatchObject({ approved: true, by: null, values: { amount: 12.5, account: "Books", note: null, urgent: true } });
  await visitor.goto(byLink.state.link);
  await expect(visitor.getByRole("heading")).toHaveText("This link has been used");
  await visitor.close();

  await page.setViewportSize(PHONE);
  await page.goto("/approvals");
  const answer = page.getByRole("list", { name: "Approvals" }).getByRole("button", { name: "Answer" });
  await expect(answer).toBeVisible();
  await expectFits(page);
  await expectAccessible(page);
  await answer.click();
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("Fill this in.");
  await expectFits(page);
  await page.getByRole("button", { name: "Reject" }).click();
  await expect(page.getByText("Nothing waits for an approval")).toBeVisible();
  await expect.poll(() => outputOf(byPage)).toMatchObject({ approved: false, by: "owner@example.com" });
});

test("the example is edited, answered and skipped through in the editor, and leads to its sub-flow's run", async ({
  page,
  api,
}) => {
  await page.goto("/");
  await page.getByRole("button", { name: /Approve a refund/ }).click();
  await page.waitForURL(/flows\//);
  const editorUrl = page.url().split("?")[0];
  await page.goto(`${editorUrl}?step=refund`);
  await expect(page.locator('[data-step="refund"]')).toContainText("Runs Work out a refund");
  await page.getByRole("button", { name: "Pin a sample to manager" }).click();
  await expect(page.getByText("This step runs another flow")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.locator('[data-step="manager"] [data-title]').click();
  const settings = page.getByRole("region", { name: "Settings", exact: true });
  await settings.getByLabel("Give up after").fill("2");
  await settings.getByRole("button", { name: "Add a field" }).click();
  await settings.getByRole("group", { name: "Field 2" }).getByLabel("Label").fill("Reason");

  await page.getByRole("button", { name: "Run flow" }).click();
  const banner = page.getByRole("status", { name: "Latest run" });
  await expect(banner).toContainText("times out in 2 days");
  await page.getByRole("group", { name: "What the run waits for" }).getByRole("button", { name: "Answer" }).click();
  await page.getByLabel("Share to refund").fill("50");
  await page.getByRole("dialog").getByLabel("Reason").fill("Damaged");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(banner).toContainText("waits for a callback");
  await expect(page.getByRole("group", { name: "Source of the output" })).toContainText("Server");
  await banner.getByRole("button", { name: "Answer" }).click();
  await page.getByRole("button", { name: "Send" }).click();
  await expect(banner).toContainText("goes on in 3 days");
  await banner.getByRole("button", { name: "Skip the wait" }).click();
  await expect(banner).toContainText("Run succeeded");
  const [{ id }] = (await api.runs.list({ source: "manual" })).data;
  expect((await api.runs.get(id)).state.toSend).toBe("Has your refund of 134 arrived?");

  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByRole("region", { name: "What it may touch" })).toContainText("Work out a refund");
  await page.goto(`/runs/${(await api.runs.list({ source: "flow" })).data[0].id}`);
  await page.getByRole("link", { name: "Open that run" }).click();
  await page.waitForURL(`/runs/${id}`);
});
