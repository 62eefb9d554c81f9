// The picture at the top of each guide. Most show one of the first page's examples.
import { OUTPUT, shows } from "./browser.mjs";

const node = (name, type, typeVersion, parameters, at, more) => ({
  ...{ name, type: type.includes(".") ? type : `n8n-nodes-base.${type}`, typeVersion, parameters },
  ...{ position: [at * 220, 0], ...more },
});

const NODES = [
  node("New lead", "webhook", 2, { path: "leads", httpMethod: "POST" }, 0),
  node("Tidy", "code", 2, { jsCode: "return { email: $json.body.email.toLowerCase() };" }, 1),
  node("Tell sales", "slack", 2.2, { select: "channel", channelId: "#sales", text: "=New: {{ $json.email }}" }, 2),
  node("Send a fax", "community.fax", 1, {}, 3),
];

const WORKFLOW = {
  name: "Leads",
  nodes: NODES,
  connections: Object.fromEntries(
    NODES.slice(1).map(({ name }, at) => [NODES[at].name, { main: [[{ node: name, type: "main", index: 0 }]] }]),
  ),
};

const FORM = {
  ...{ type: "form", path: "contacts", title: "Clean a contact list" },
  fields: [
    { name: "list", label: "Your workbook", type: "file", required: true },
    { name: "team", label: "Team", type: "select", options: ["Sales", "Support"] },
  ],
};

/** An example, the step to open in it, and what shows once that is ready. */
const EXAMPLES = {
  webhook: ["Order webhook", "start", "/hooks/"],
  spreadsheet: ["Clean a CSV", "read", "Read as"],
  sql: ["Stripe order", "save", "insert"],
  agent: ["Support agent", "support", "sample-refund-order"],
  approval: ["Approve a refund", "manager", "Title"],
  "new-items": ["Watch an API", "unseen", "Told apart by"],
};

/** The list of flows must be empty, so that it offers the examples. */
export async function takeGuidePictures(page, server, save) {
  /** A flow that another calls can be deleted only after that one, and the list starts with the newest. */
  async function leave() {
    await page.goto("about:blank");
    for (const { id } of await server.api("GET", "/flows")) await server.api("DELETE", `/flows/${id}`);
  }
  await server.api("POST", "/connections", { name: "model", baseUrl: "https://models.example.test/v1" });
  await server.api("POST", "/connections", {
    name: "shop",
    type: "postgres",
    host: "127.0.0.1",
    database: "shop",
    user: "shop",
    password: "made-up",
  });
  for (const [name, [example, step, text]] of Object.entries(EXAMPLES)) {
    await page.goto("/");
    await page.getByRole("button", { name: new RegExp(`^${example}`) }).click();
    await page.waitForURL(/flows/);
    await page.goto(`${new URL(page.url()).pathname}?step=${step}`);
    await shows(page, "body", text);
    await page
      .locator(OUTPUT)
      .filter({ hasNotText: /Previewing|Running/ })
      .waitFor();
    await save(page, name);
    await leave();
  }

  await page.goto("/");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "leads.json"));
    return transfer;
  }, JSON.stringify(WORKFLOW));
  await page.getByRole("list", { name: "Examples" }).dispatchEvent("drop", { dataTransfer });
  await page.getByRole("dialog", { name: "Import checklist" }).waitFor();
  await save(page, "n8n");

  const usual = page.viewportSize();
  await page.setViewportSize({ width: 720, height: 400 });
  await page.goto((await server.deploy([], FORM)).path);
  await save(page, "form");
  await page.setViewportSize(usual);
  await leave();
}
