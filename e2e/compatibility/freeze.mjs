// Fills a database with some of everything, and keeps it in a folder named after this version, with the OpenAPI
// document. lib/server/compatibility.test.ts holds every later version to both.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { createClient, defineFlow, parseJson, stringifyJson } from "runnel/sdk";
import { startServer } from "../../bench/server.mjs";

const secretKey = "the key of a database that guards nothing";
const owner = { email: "owner@example.com", password: "the owner's password" };
const hookToken = "the-token-of-the-webhook";

const orders = (scriptId) =>
  defineFlow({ name: "Orders ☕", description: "Keeps each line of an order." }, (flow) => {
    const auth = { type: "bearer", secret: "HOOK_TOKEN" };
    const keep = 'await collections.upsert("lines", [item]);\nresult = await double({ n: item.qty });';
    flow
      .trigger("start", { type: "webhook", path: "orders", auth, dedupeKey: "{{input.id}}" })
      .loop("each", {
        items: "{{input.lines}}",
        body: (pass) => pass.code("keep", { code: keep, collections: ["lines"], tools: ["double"] }),
      })
      .code("saved", { scriptId, input: { n: "{{last_output[0]}}" } });
  });

const schedule = defineFlow({ name: "Some day" }, (flow) => {
  flow.trigger("start", { type: "schedule", cron: "0 0 9 1 1 * 2999", timeZone: "Europe/Lisbon" });
});

const failing = defineFlow({ name: "Fails" }, (flow) => {
  flow.trigger("start").code("broken", { language: "python", code: 'print("Zoë")\nresult = input["absent"]' });
});

const remembering = {
  runnel: 1,
  name: "Remembers",
  steps: [
    { key: "start", kind: "trigger", config: { type: "webhook", path: "news" } },
    { key: "fresh", kind: "new-items" },
    {
      key: "count",
      kind: "code",
      config: { code: 'import { store } from "runnel";\nresult = await store.increment("count", last_output.length);' },
    },
  ],
  edges: [
    { from: "start", to: "fresh" },
    { from: "fresh", to: "count" },
  ],
};

async function fill(url, post) {
  const { projectId } = (await post("/api/auth/sign-up", { name: "Owner", ...owner })).data;
  const { token } = (await post("/api/v1/tokens", { name: "Deploy", role: "owner" })).data;
  const api = createClient({ baseUrl: url, token });
  // Or else the runs would be pruned a month from now.
  await api.projects.change(projectId, { retentionDays: 36_500, scriptQuotaMs: 20_000 });
  await post("/api/v1/projects", { name: "Second" });
  await api.invitations.create({ role: "editor", email: "editor@example.com" });
  const invitation = (await api.invitations.create({ role: "viewer" })).path.split("#")[1];
  await post("/api/auth/sign-up", {
    name: "Viewer",
    email: "viewer@example.com",
    password: owner.password,
    invitation,
  });

  for (const name of ["HOOK_TOKEN", "SHOP_SIGNING", "SHOP_KEY"])
    await api.secrets.create({ name, value: hookToken, hosts: ["shop.example.test"] });
  for (const name of ["shop", "model"])
    await api.connections.create({
      name,
      baseUrl: `https://${name}.example.test`,
      auth: { type: "bearer", token: "not-a-real-token" },
    });
  const models = { connection: "model", api: "openai-chat", names: ["small"], default: "small" };
  await api.integrations.update({ daytonaKey: "not-a-real-key", models });
  const fields = [{ name: "qty", type: "number", required: true }];
  await api.collections.create({ name: "lines", fields, unique: ["sku"], rules: { editor: { delete: "own" } } });
  await api.records.create("lines", { sku: "INK", qty: 1, barcode: 12345678901234567890n, tags: [{ é: null }] });
  const script = await api.automate.scripts.create({ name: "Double", code: "return $data.n * 2" });
  await api.tools.create({ name: "double", type: "script", scriptId: script.id });

  const flow = await api.flows.create({ ...orders(script.id), name: "Orders" });
  await api.flows.publish(flow.id, { note: "The first" });
  await api.flows.save(flow.id, { flow: orders(script.id), revision: flow.revision });
  await api.flows.publish(flow.id);
  // The published version must go on running the script as it was.
  await api.automate.scripts.update(script.id, { code: "return 0" });
  const order = {
    id: 1,
    lines: [
      { sku: "PEN", qty: 3 },
      { sku: "PAD", qty: 5, note: "long ".repeat(2000) },
    ],
  };
  assert.equal(await post("/hooks/orders", order, { authorization: `Bearer ${hookToken}` }), 12);

  const news = await api.flows.create(remembering);
  await api.flows.setTags(news.id, ["news"]);
  await api.flows.publish(news.id);
  assert.equal(await post("/hooks/news", [{ id: 1 }, { id: 2 }]), 2);
  const server = { host: "db.example.test", database: "shop", user: "shop", password: "not-a-real-password" };
  await api.connections.create({ name: "orders", type: "postgres", ...server });

  await api.flows.publish((await api.flows.create(schedule)).id);
  await api.runs.start({ flowId: (await api.flows.create(failing)).id, ctx: { input: { id: 12345678901234567890n } } });

  const [flows, runs] = await Promise.all([api.flows.list(), api.runs.list()]);
  const paths = [
    ...["users", "projects", "secrets", "connections", "tools", "automate/scripts", "collections"],
    ...["collections/lines/records?sort=sku", "flows", "runs", `flows/${flow.id}/versions/1`, `flows/${news.id}/store`],
    ...flows.data.flatMap(({ id }) => [`flows/${id}`, `flows/${id}/versions`]),
    ...runs.data.map(({ id }) => `runs/${id}`),
  ];
  return { token, paths };
}

const server = await startServer({ RUNNEL_SECRET_KEY: secretKey });
try {
  let cookie = "";
  async function call(path, init) {
    const response = await fetch(server.url + path, init);
    cookie ||= response.headers
      .getSetCookie()
      .map((text) => text.split(";")[0])
      .join("; ");
    const text = await response.text();
    assert.ok(response.ok, `${path}: ${text}`);
    return parseJson(text);
  }
  const post = (path, body, headers) =>
    call(path, {
      method: "POST",
      body: stringifyJson(body),
      headers: { "content-type": "application/json", cookie, ...headers },
    });

  const { token, paths } = await fill(server.url, post);
  const answers = {};
  for (const path of paths)
    answers[path] = await call(`/api/v1/${path}`, { headers: { authorization: `Bearer ${token}` } });
  const document = await call("/api/v1/openapi.json");

  const folder = join(import.meta.dirname, document.info.version);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const write = (name, value) => writeFileSync(join(folder, name), `${stringifyJson(value)}\n`);
  write("openapi.json", document);
  write("contents.json", { secretKey, owner, token, hookToken, answers });
  const database = new DatabaseSync(join(server.dataDir, "runnel.db"), { timeout: 5000 });
  database.prepare("VACUUM INTO ?").run(join(folder, "runnel.db"));
  database.close();
  console.log(`Wrote ${folder}`);
} finally {
  await server.stop();
}
