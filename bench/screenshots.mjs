// `npm run screenshots` remakes the pictures in docs/images from the real editor, on a scratch server.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { focusCode, OUTPUT, shows, SUGGESTIONS, withPage } from "./browser.mjs";
import { takeGuidePictures } from "./guide-pictures.mjs";
import { startServer } from "./server.mjs";

const root = join(import.meta.dirname, "..");
const example = JSON.parse(readFileSync(join(root, "examples/order-total.json"), "utf8"));
const order = example.steps[0].config.sample.input;

const JUDGED = '[aria-label="Real inputs"] [aria-busy="false"]';

const TOTAL = `const { customer, lines } = input
const units = lines.reduce((n, l) => n + l.qty, 0)
const net = lines
  .map((l) => l.price * l.qty)
  .reduce((a, b) => a + b)
const vat = net * vars.vat

result = { to: customer.email, gross: net + vat }
`;

/** `total` is that step's code. The billing service is the variable `billing`. */
const orderFlow = (billing, total) => ({
  runnel: 1,
  name: "Invoice an order",
  variables: [...example.variables, { name: "billing", type: "string", value: billing }],
  steps: [
    { key: "order", kind: "trigger", config: { type: "webhook", path: "orders", sample: { input: order } } },
    { key: "total", kind: "code", config: { code: total } },
    {
      key: "invoice",
      kind: "http",
      config: {
        method: "POST",
        url: "{{vars.billing}}/invoices",
        body: { to: "{{total.to}}", due: "{{total.gross}}" },
      },
    },
    { key: "reply", kind: "respond", config: { status: 201, body: { due: "{{total.gross}}" } } },
  ].map((step, at) => ({ ...step, position: { x: 0, y: at * 120 } })),
  edges: [
    { from: "order", to: "total" },
    { from: "total", to: "invoice" },
    { from: "invoice", to: "reply" },
  ],
});

const PRICES = `const rates = { EUR: { toEuro: 1 }, USD: { toEuro: 0.92 } }

function inEuros(order) {
  const rate = rates[order.currency]
  const net = order.price * order.qty
  if (net === 0) return 0
  return net * rate.toEuro
}

const totals = input.orders.map(inEuros)
result = { due: totals.reduce((a, b) => a + b) }
`;

const batchFlow = {
  runnel: 1,
  name: "Settle the day's orders",
  steps: [
    { key: "batch", kind: "trigger", config: { type: "webhook", path: "batches" } },
    { key: "convert", kind: "code", config: { code: PRICES } },
    { key: "reply", kind: "respond", config: { body: { due: "{{convert.due}}" } } },
  ].map((step, at) => ({ ...step, position: { x: 0, y: at * 120 } })),
  edges: [
    { from: "batch", to: "convert" },
    { from: "convert", to: "reply" },
  ],
};

/** Fifty orders. The one at `odd` has its currency in small letters. */
const batch = (odd) =>
  Array.from({ length: 50 }, (_, at) => ({
    id: `A-${1000 + at}`,
    currency: at === odd ? "usd" : ["EUR", "USD"][at % 2],
    price: 4.5 + (at % 7) * 3,
    qty: 1 + (at % 5),
  }));

const billing = createServer((_, response) => response.setHeader("content-type", "application/json").end('{"id": 7}'));
await once(billing.listen(0, "127.0.0.1"), "listening");
const billingHost = `127.0.0.1:${billing.address().port}`;
const server = await startServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: billingHost });

const save = (target, name) =>
  target.screenshot({ path: join(root, `docs/images/${name}.png`), animations: "disabled" });

async function takeDebugger(page) {
  const { id } = await server.api("POST", "/flows", { flow: batchFlow });
  const { webhookPath } = await server.api("POST", `/flows/${id}/publish`, {});
  for (let day = 1; day <= 36; day++)
    await server.send("POST", webhookPath, JSON.stringify({ orders: batch(day % 9 === 0 ? day : -1) }));
  const [failed] = await server.api("GET", `/runs?flowId=${id}&status=failed`);
  await page.setViewportSize({ width: 1440, height: 860 });
  await page.goto(`/flows/${id}?step=convert&run=${failed.id}`);
  await shows(page, '[aria-label="Variables"]', "A-1036");
  await page.getByRole("textbox", { name: "Evaluate here" }).fill("Object.keys(rates)");
  await page.keyboard.press("Enter");
  await shows(page, '[role="log"]', "USD");
  await shows(page, JUDGED, "still fail");
  await save(page, "debugger");
}

async function takeAll(page) {
  await takeGuidePictures(page, server, save);
  const { id } = await server.api("POST", "/flows", { flow: orderFlow(`http://${billingHost}`, TOTAL) });
  const { webhookPath } = await server.api("POST", `/flows/${id}/publish`, {});
  const call = (body) => server.send("POST", webhookPath, JSON.stringify(body));
  await call({ id: order.id, customer: order.customer });
  for (const count of [1, 1, 3]) await call({ ...order, lines: order.lines.slice(-count) });

  await page.goto(`/flows/${id}?step=total`);
  await shows(page, OUTPUT, "gross");
  await focusCode(page);
  await page.keyboard.type("result.first = lines[0].sku");
  await shows(page, OUTPUT, "NB-A5");
  await shows(page, '[aria-label="Save state"]', "Saved");
  for (const key of ["Escape", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Control+Space"]) await page.keyboard.press(key);
  await shows(page, SUGGESTIONS, "price");
  await page.locator(JUDGED).waitFor();
  await save(page, "editor");

  async function rewrite(from, to) {
    await page.keyboard.press("ControlOrMeta+a");
    await page.evaluate((text) => navigator.clipboard.writeText(text), TOTAL.replace(from, to));
    await page.keyboard.press("ControlOrMeta+v");
  }
  await rewrite("gross:", "amount:");
  await page.getByRole("status", { name: "Breakage" }).waitFor();
  await shows(page, '[aria-label="Save state"]', "Saved");
  await page.locator(JUDGED).waitFor();
  await save(page, "breakage");

  await rewrite("net + vat", "net + vat - (units > 50 ? 20 : 0)");
  await page.getByRole("button", { name: "Replay" }).click();
  await shows(page, '[role="dialog"] [role="status"]', "would change");
  await save(page.getByRole("dialog"), "replay");

  const [failed] = await server.api("GET", `/runs?flowId=${id}&status=failed`);
  await page.goto(`/flows/${id}/runs?run=${failed.id}`);
  await page.getByRole("link", { name: "Debug" }).waitFor();
  await page.locator('[data-step="reply"]').waitFor();
  await save(page, "run");
  await takeDebugger(page);
}

try {
  const permissions = ["clipboard-read", "clipboard-write"];
  await withPage(server, takeAll, { viewport: { width: 1360, height: 720 }, permissions, reducedMotion: "reduce" });
} finally {
  billing.close();
  await server.stop();
}
