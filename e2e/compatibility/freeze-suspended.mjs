// Keeps a database whose runs are suspended, in a folder named after the latest migration. lib/server/compatibility.test.ts
// has every later version finish them. Run it after a build, and before a change to how a journal or a wait is stored.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { createClient, defineFlow } from "runnel/sdk";
import { startServer } from "../../bench/server.mjs";

const secretKey = "the key of a database that guards nothing";
/** So that no wait runs out, whenever the test is run. */
const FAR_OFF_MS = Date.UTC(2999, 0);

const payment = defineFlow({ name: "Pay" }, (flow) => {
  flow
    .trigger("start")
    .setState("keep", { values: { link: "{{$links.ok}}" } })
    .approval("ok", { title: "Pay {{input}}?", fields: [{ name: "amount", type: "number", required: true }] })
    .on("approved")
    .code("paid", { code: "result = last_output.values.amount" });
});

const invoices = (flowId) =>
  defineFlow({ name: "Invoices" }, (flow) => {
    flow
      .trigger("start")
      .code("draw", { code: "result = crypto.randomUUID().repeat(300)" })
      .loop("each", { items: ["ink", "pen"], concurrency: 2, body: (pass) => pass.flow("pay", { flowId }) })
      .wait("rest", { delayMs: 86_400_000 })
      .code("sum", { code: "result = [steps.draw.slice(0, 36), last_output]" });
  });

const server = await startServer({ RUNNEL_SECRET_KEY: secretKey });
try {
  const api = createClient({ baseUrl: server.url, token: server.token });
  const { id: flowId } = await api.flows.create(payment);
  await api.flows.publish(flowId);
  const { id, status, steps } = await api.runs.start({ flow: invoices(flowId) });
  assert.equal(status, "waiting");
  const { waits } = await api.runs.get(id);
  const links = [];
  for (const { childRunId } of waits) links.push(new URL((await api.runs.get(childRunId)).state.link).pathname);

  const migrations = readdirSync(join(import.meta.dirname, "../../prisma/migrations")).filter((name) =>
    /^\d/.test(name),
  );
  const folder = join(import.meta.dirname, `suspended-${migrations.sort().at(-1).slice(0, 4)}`);
  mkdirSync(folder);
  writeFileSync(
    join(folder, "contents.json"),
    `${JSON.stringify({ secretKey, id, links, drawn: steps.draw.output.slice(0, 36) })}\n`,
  );
  await server.restart(() => {
    const db = new DatabaseSync(join(server.dataDir, "runnel.db"));
    db.exec(`UPDATE "Wait" SET "dueAtMs" = ${FAR_OFF_MS} WHERE "dueAtMs" IS NOT NULL`);
    db.exec(`UPDATE "PendingRun" SET "wakeAtMs" = ${FAR_OFF_MS}`);
    db.prepare("VACUUM INTO ?").run(join(folder, "runnel.db"));
    db.close();
  });
  console.log(`Wrote ${folder}`);
} finally {
  await server.stop();
}
