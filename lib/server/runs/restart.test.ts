import { expect, test } from "vitest";
import { code, get, keep, manual, step, webhook } from "../testing/flows";
import { hasPostgres, ownPostgres } from "../testing/postgres";
import { ownFolder, ownGate, ownProcess, ownServer, ownUpstream, PATIENTLY } from "../testing/use-server";

const post = (key, url, body) => step(key, "http", { method: "POST", url, body });
const DRAW = "result = `${Date.now()} ${Math.random()} ${crypto.randomUUID()}`";

async function killWhileDrawing(database) {
  const [RUNS, KILL_AT] = [24, [50, 90]];
  const environment = { RUNNEL_DATA_DIR: ownFolder(), ...database };
  let server = ownProcess(environment);
  let allAccepted;
  const accepting = new Promise((resolve) => (allAccepted = resolve));
  const upstream = await ownUpstream(async ({ text }) => {
    if (KILL_AT.includes(upstream.requests.length))
      server = server.then((dying) => dying.stop("SIGKILL")).then(() => ownProcess(environment));
    await accepting;
    return { json: JSON.parse(text) };
  });
  const body = {
    steps: [code(DRAW, {}, "draw"), post("send", upstream.url, { seed: "{{seed}}", draw: "{{draw}}" })],
    edges: [{ from: "draw", to: "send" }],
  };
  // Judged again, each of these would often say otherwise. Every run makes at least three passes and a last request.
  const conditions = ["Math.random() < 0.7", "Date.now() % 4 > 0"];
  const flowOf = (n) =>
    manual(
      code(DRAW, {}, "seed"),
      post("first", upstream.url, { seed: "{{seed}}" }),
      step("each", "loop", { while: `index < 2 || (index < 8 && ${conditions[n % 2]})`, body }),
      post("last", upstream.url, "{{each}}"),
    );
  const { api } = await server;
  const runs = await Promise.all(
    Array.from({ length: RUNS }, (_, n) => api.runs.start({ flow: flowOf(n), wait: false })),
  );
  allAccepted();
  await expect.poll(() => upstream.requests.length, PATIENTLY).toBeGreaterThan(KILL_AT.at(-1));
  const last = (await server).api;
  const succeeded = async () => (await last.runs.list({ status: "succeeded" })).data.length;
  await expect.poll(succeeded, { ...PATIENTLY, interval: 100 }).toBe(RUNS);

  let repeats = 0;
  for (const { id } of runs) {
    const { steps, output } = await last.runs.get(id);
    const sent = upstream.requests.filter(({ headers }) => headers["idempotency-key"].startsWith(id));
    // Only a request that was in flight comes again: straight away, the same, and under the same key.
    const once = sent.filter(
      ({ headers }, at) => headers["idempotency-key"] !== sent[at - 1]?.headers["idempotency-key"],
    );
    const seed = steps.seed.output;
    const passes = steps.each.passes.map((pass) => ({ seed, draw: pass.steps.draw.output }));
    expect(once.map(({ text }) => JSON.parse(text))).toEqual([{ seed }, ...passes, passes]);
    expect(output).toEqual(passes);
    repeats += sent.length - once.length;
  }
  expect(repeats).toBeGreaterThan(0);
}

const NONE_LOST = "flows that read the clock and random numbers lose and repeat no finished step under SIGKILL";
test(`on SQLite, ${NONE_LOST}`, { timeout: 180_000 }, () => killWhileDrawing({}));
test.runIf(hasPostgres)(`on PostgreSQL, ${NONE_LOST}`, { tags: "long", timeout: 180_000 }, async () =>
  killWhileDrawing({ ...(await ownPostgres()).environment, RUNNEL_TAKEOVER_SECONDS: "4" }),
);

test("when the key is lost, a run that holds its caller's credentials fails, and another goes on", async () => {
  const [RUNNEL_DATA_DIR, gate] = [ownFolder(), await ownGate()];
  const first = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "a".repeat(40) });
  const flow = manual(get(gate.url), keep({ headers: "{{event.headers}}" }));
  const start = (headers) => first.api.runs.start({ flow, ctx: { event: { headers } }, wait: false });
  const runs = [await start({ authorization: "Bearer the-callers-own-token" }), await start({ accept: "text/plain" })];
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(2);
  await first.close();
  gate.open();

  const { api } = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "b".repeat(40), RUNNEL_KEY_LOST: "true" });
  await expect
    .poll(() => Promise.all(runs.map(({ id }) => api.runs.get(id))), PATIENTLY)
    .toMatchObject([
      { error: { message: expect.stringContaining("secret key that is lost") } },
      { status: "succeeded" },
    ]);
  expect(gate.requests).toHaveLength(3);
});

test("a delivery that is sent again after the key was lost goes on with its own credentials", async () => {
  const [RUNNEL_DATA_DIR, gate, api] = [ownFolder(), await ownGate(), await ownUpstream(() => ({ json: 1 }))];
  const first = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "a".repeat(40) });
  const flow = webhook(
    { respond: "accepted", dedupeKey: "same" },
    keep({ token: "{{event.headers.authorization}}" }),
    post("charge", api.url, 1),
    get(gate.url),
    post("ship", api.url, ["{{state.token}}"]),
  );
  const { webhookPath } = await first.api.flows.publish((await first.api.flows.create(flow)).id);
  const authorization = "Bearer the-callers-own-token";
  const deliver = ({ url }) => fetch(url + webhookPath, { method: "POST", headers: { authorization } });
  await deliver(first);
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
  await first.close();
  gate.open();

  const second = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "b".repeat(40), RUNNEL_KEY_LOST: "true" });
  await expect.poll(async () => (await second.api.runs.list()).data, PATIENTLY).toMatchObject([{ status: "failed" }]);
  await deliver(second);
  await expect.poll(() => api.requests, PATIENTLY).toHaveLength(2);
  expect(api.requests.map(({ text }) => JSON.parse(text))).toEqual([1, [authorization]]);
});

test("a run that failed before the key was lost is not repeated on masked credentials", async () => {
  let status = 500;
  const [RUNNEL_DATA_DIR, shop] = [ownFolder(), await ownUpstream(() => ({ status, json: 1 }))];
  const first = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "a".repeat(40) });
  const flow = webhook(
    { dedupeKey: "same" },
    keep({ token: "{{event.headers.authorization}}" }),
    post("ship", shop.url, ["{{state.token}}"]),
  );
  const { id: flowId } = await first.api.flows.create(flow);
  const { webhookPath } = await first.api.flows.publish(flowId);
  const authorization = "Bearer the-callers-own-token";
  const deliver = ({ url }) => fetch(url + webhookPath, { method: "POST", headers: { authorization } });
  const id = (await deliver(first)).headers.get("x-runnel-run-id");
  const runOn = async (headers) =>
    (await first.api.runs.start({ flow: manual(code("result = 1")), ctx: { event: { headers } } })).id;
  const [large, plain] = [await runOn({ authorization, via: "a".repeat(100_000) }), await runOn({ accept: "***" })];
  await first.close();
  status = 200;

  const second = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: "b".repeat(40), RUNNEL_KEY_LOST: "true" });
  const { runs, replay } = second.api;
  const refusal = { status: 409, message: expect.stringContaining("secret key that is lost") };
  await expect(runs.again(id)).rejects.toMatchObject(refusal);
  await expect(runs.again(large)).rejects.toMatchObject(refusal);
  await expect(runs.start({ flowId, mode: "last-run", step: "ship" })).rejects.toMatchObject(refusal);
  expect((await runs.again(plain)).output).toBe(1);
  const events = [];
  for await (const event of replay.runs(flowId, {})) events.push(event);
  expect(events[1]).toMatchObject({ verdict: "incomplete", findings: [{ message: refusal.message }] });
  await deliver(second);
  expect(shop.requests.map(({ text }) => JSON.parse(text))).toEqual([[authorization], [authorization]]);
});
