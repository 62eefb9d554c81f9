import { createHmac } from "node:crypto";
import example from "@/examples/stripe-order.json" with { type: "json" };
import { startMailServer } from "@/lib/server/testing/mail";
import { createSqlDatabase, SQL_SERVERS } from "@/lib/server/testing/sql-servers";
import { expect, test } from "./support";
import { expectAccessible } from "./support/accessibility";
import { openFlow } from "./support/canvas";
import { openStep, outputPanel, runStep } from "./support/code";
import { formIn, publish, settingsOf } from "./support/settings";

const dialogOf = (page) => formIn(page.getByRole("dialog"));

test("a Stripe webhook writes the order to PostgreSQL and sends an email", async ({ page, api, request }) => {
  test.skip(!SQL_SERVERS.includes("postgres"), "It needs PostgreSQL.");
  const [database, mail] = [await createSqlDatabase("postgres"), await startMailServer()];
  try {
    await database.ask("create table orders (id text primary key, email text, amount_cents bigint)");
    const { sample } = example.steps[0].config;
    const trigger = { key: "start", kind: "trigger", config: { type: "webhook", sample } };
    const canvas = await openFlow(page, api, { name: "Orders", steps: [trigger], edges: [] });
    const [settings, dialog] = [settingsOf(page), dialogOf(page)];

    await canvas.open("start");
    await settings.choose("Authentication", "Stripe");
    await settings.button("New secret").click();
    await dialog.field("Name").fill("STRIPE");
    await dialog.field("Value").fill("whsec_made_up");
    await dialog.button("Add secret").click();
    await expect(settings.field("Secret")).toHaveText("STRIPE");

    await canvas.closeInspector();
    await canvas.addAfter("start", "sql");
    await settings.button("New connection").click();
    await dialog.field("Name").fill("shop");
    await dialog.field("Host").fill(database.url);
    await dialog.field("Host").blur();
    await expect(dialog.field("Database")).toHaveValue(database.connection.database);
    await expectAccessible(page);
    await dialog.button("Add connection").click();
    await expect(dialog.root.getByRole("status")).toContainText(/It is saved.*(TLS|certificate)/);
    await dialog.choose("TLS", "Off");
    await dialog.button("Save").click();
    await expect(settings.button("1 table")).toBeVisible();

    const query = settings.field("Query");
    await query.pressSequentially("insert into or\n (id, em\n, amo");
    await page.keyboard.press("Enter");
    await expect(query).toHaveValue("insert into orders (id, email, amount_cents");
    const order = "input.data.object";
    await page.keyboard.insertText(
      `)\nvalues ('{{${order}.id}}', {{${order}.customer_details.email}}, {{${order}.amount_total}})\nreturning *`,
    );
    await settings.button("Remove the quotes").click();
    await expect(settings.field("Values")).toContainText('"ada@harbour.example"');
    await runStep(page);
    await expect(outputPanel(page)).toContainText("amount_cents");
    await expectAccessible(page);

    await canvas.closeInspector();
    await canvas.addAfter("sql", "email");
    await settings.button("New connection").click();
    await dialog.field("Name").fill("mail");
    for (const [name, text] of Object.entries({ Host: "127.0.0.1", Port: `${mail.port}`, From: mail.connection.from }))
      await dialog.field(name).fill(text);
    await dialog.choose("TLS", "Off");
    await dialog.button("Add connection").click();
    await expect(dialog.root).toBeHidden();
    await settings.field("To").fill("{{last_output[0].email}}");
    await settings.field("Subject").fill("Order {{last_output[0].id}}");
    await settings.field("HTML").fill(`<p>Thank you, <b>{{${order}.customer_details.name.toUpperCase()}}</b></p>`);
    const message = page.getByRole("region", { name: "Message" });
    await expect(message).toContainText(/orders@shop.example.*ada@harbour.example.*Order cs_test_/);
    await expect(message.frameLocator("iframe").locator("b")).toHaveText("ADA BYRON");
    expect(mail.messages).toEqual([]);
    await publish(page);

    const event = structuredClone(sample.input);
    Object.assign(event.data.object, { id: "cs_2", customer_details: { name: "<i>Bo", email: "o'hara@mill.example" } });
    const [data, time] = [JSON.stringify(event), Math.floor(Date.now() / 1000)];
    const signature = createHmac("sha256", "whsec_made_up").update(`${time}.${data}`).digest("hex");
    const headers = { "content-type": "application/json", "stripe-signature": `t=${time},v1=${signature}` };
    const { webhookPath } = (await api.flows.get(canvas.id)).published;
    expect((await request.post(webhookPath, { data, headers })).status()).toBe(202);
    await expect
      .poll(() => mail.messages)
      .toMatchObject([{ recipients: ["o'hara@mill.example"], raw: expect.stringContaining("&lt;I&gt;BO") }]);
    expect(await database.ask("select email, amount_cents from orders where id = 'cs_2'")).toEqual([
      ["o'hara@mill.example", "4200"],
    ]);
  } finally {
    mail.close();
    await database.drop();
  }
});

test("a new connection takes over a step's address and key, and says where its secret may go", async ({
  page,
  api,
  upstream,
}) => {
  const shop = await upstream(({ headers }) => ({ status: headers.authorization === "Bearer shop-token" ? 200 : 401 }));
  await api.secrets.create({ name: "KEY", value: "shop-token", hosts: [] });
  const config = {
    url: `${shop.url}/orders`,
    headers: { Authorization: "Bearer {{secrets.KEY}}", accept: "text/csv" },
  };
  const id = await openStep(page, api, [{ key: "get", kind: "http", config }]);
  const dialog = dialogOf(page);
  await settingsOf(page).button("New connection").click();
  await dialog.field("Name").fill("shop");
  await expect(dialog.field("Base URL")).toHaveValue(shop.url);
  await expect(dialog.root).toContainText("The secret KEY may be sent to no host");
  await dialog.button("Allow this host").click();
  await expect(dialog.button("Allow this host")).toBeHidden();
  await dialog.button("Add connection").click();
  await expect(page.getByText("answered its base URL with status 200")).toBeVisible();
  await expect
    .poll(async () => (await api.flows.get(id)).flow.steps[1].config)
    .toEqual({ url: config.url, headers: { accept: "text/csv" }, connection: "shop" });
});
