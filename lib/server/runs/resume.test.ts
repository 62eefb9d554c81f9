import fc from "fast-check";
import { expect, test } from "vitest";
import { sql } from "../testing/database-file";
import { collect, failing, get, keep, loop, manual, respond, step, webhook } from "../testing/flows";
import { ownFolder, ownGate, ownProcess, ownServer, ownUpstream, PATIENTLY } from "../testing/use-server";

const post = (key, url, body?) => step(key, "http", { method: "POST", url, body });
const never = () => new Promise(() => {});

async function killAtRandom(RUNS, KILLS) {
  const STEPS = ["inner.0", "inner.1", "last"];
  // Each kill comes with one of the requests that the flows make, so the moments are the same on any machine.
  const stretch = Math.floor((RUNS * STEPS.length) / (KILLS + 1));
  const moments = fc.sample(fc.noBias(fc.integer({ min: 1, max: stretch })), { seed: 9, numRuns: KILLS });
  const killAt = new Set(moments.map((moment, at) => at * stretch + moment));
  const environment = { RUNNEL_DATA_DIR: ownFolder(), RUNNEL_MAX_ACTIVE_RUNS: "32" };

  let server = ownProcess(environment);
  /** For each kill: how many requests had come, and the steps that the database had as finished. */
  const kills = [];
  async function crash(dying) {
    await (await dying).stop("SIGKILL");
    const steps = await sql(environment.RUNNEL_DATA_DIR, "SELECT runId || '.' || place FROM FinishedStep");
    const finished = steps.map(([place]) => place.replace(/each\.0\.(\d)\/inner/, "inner.$1"));
    const ended = await sql(environment.RUNNEL_DATA_DIR, "SELECT id FROM Run WHERE status = 'succeeded'");
    finished.push(...ended.flatMap(([id]) => STEPS.map((key) => `${id}.${key}`)));
    kills.push({ requests: upstream.requests.length, finished: new Set(finished) });
    return ownProcess(environment);
  }
  const upstream = await ownUpstream(({ text }) => {
    if (killAt.has(upstream.requests.length)) server = crash(server);
    return { json: JSON.parse(text) + 1 };
  });

  const each = loop("each", ["{{input}}", "{{input}}"], post("inner", upstream.url, "{{item}}"));
  const flow = webhook({ respond: "accepted" }, each, post("last", upstream.url, "{{last_output[1]}}"));
  const { api } = await server;
  const { webhookPath } = await api.flows.publish((await api.flows.create(flow)).id);

  const accepted = new Map();
  let next = 0;
  async function caller() {
    while (accepted.size < RUNS) {
      const n = next++;
      const request = { method: "POST", headers: { "content-type": "application/json" }, body: String(n) };
      const answer = await fetch((await server).url + webhookPath, request)
        .then((response) => response.json())
        .catch(() => ({}));
      if (answer.data) accepted.set(answer.data.id, n);
    }
  }
  await Promise.all([caller(), caller(), caller()]);
  const unfinished = () => sql(environment.RUNNEL_DATA_DIR, "SELECT count(*) FROM Run WHERE status != 'succeeded'");
  await expect.poll(async () => Number(await unfinished()), { timeout: 240_000, interval: 200 }).toBe(0);

  expect(kills).toHaveLength(KILLS);
  const last = await server;
  const stored = new Set((await sql(environment.RUNNEL_DATA_DIR, "SELECT id FROM Run")).flat());
  expect([...accepted.keys()].filter((id) => !stored.has(id))).toEqual([]);
  const whole = upstream.requests.map(({ headers }) => headers["idempotency-key"]);
  // A key is the run and the step's place, and then the request's hash and count.
  const keys = whole.map((key) => key.split(".").slice(0, -2).join("."));
  expect(new Set(whole).size).toBe(new Set(keys).size);
  const cutShort = new Set(keys.filter((key, at) => keys.indexOf(key) < at).map((key) => key.split(".")[0]));
  // The steps that were in flight did run again, under the same key, and on the values of those before them.
  expect(cutShort.size).toBeGreaterThan(0);
  for (const [id, n] of accepted) if (cutShort.has(id)) expect((await last.api.runs.get(id)).output).toBe(n + 2);
  for (const { requests, finished } of kills)
    expect(keys.slice(requests).filter((key) => finished.has(key))).toEqual([]);
  // Seen from outside, too: once a run has reached a step, no earlier one comes again.
  const reached = new Map();
  for (const [id, ...place] of keys.map((key) => key.split("."))) {
    expect(STEPS.indexOf(place.join("."))).toBeGreaterThanOrEqual(reached.get(id) ?? 0);
    reached.set(id, STEPS.indexOf(place.join(".")));
  }
  expect(await sql(environment.RUNNEL_DATA_DIR, "SELECT 1 FROM FinishedStep")).toEqual([]);
}

const NONE_LOST = "accepted runs under SIGKILL at random moments, none is lost and no finished step runs again";
test(`of 150 ${NONE_LOST}`, () => killAtRandom(150, 2));
test(`of 1,000 ${NONE_LOST}`, { tags: "long", timeout: 300_000 }, () => killAtRandom(1000, 6));

test("after a crash, what becomes of a run depends on whether its caller had an answer", async () => {
  const [environment, gate] = [{ RUNNEL_DATA_DIR: ownFolder() }, await ownGate()];
  const first = await ownProcess(environment);
  const publish = async (flow) => {
    const { id } = await first.api.flows.create(flow);
    return { id, path: (await first.api.flows.publish(id)).webhookPath };
  };
  const call = ({ url }, { path }) => fetch(url + path, { method: "POST" });
  const handler = await publish(manual());
  const waiting = await publish({ ...webhook({ dedupeKey: "same" }, get(gate.url)), onFailure: handler.id });
  const answered = await publish(webhook({}, respond({ status: 202 }), get(gate.url)));

  const dropped = expect(call(first, waiting)).rejects.toThrow();
  expect((await call(first, answered)).status).toBe(202);
  const poison = await first.api.runs.start({ flow: manual(keep({ a: 1 }), get(gate.url)), wait: false });
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(3);
  await first.stop("SIGKILL");
  await dropped;
  await sql(environment.RUNNEL_DATA_DIR, `UPDATE PendingRun SET crashes = 9 WHERE runId = '${poison.id}' RETURNING 1`);
  gate.open();

  const second = await ownServer(environment);
  const runsOf = ({ id }) => expect.poll(async () => (await second.api.runs.list({ flowId: id })).data, PATIENTLY);
  await runsOf(answered).toMatchObject([{ status: "succeeded" }]);
  await runsOf(waiting).toMatchObject([{ status: "failed", error: { message: expect.stringContaining("stopped") } }]);
  await runsOf(handler).toMatchObject([{ source: "failure", status: "succeeded" }]);
  expect((await second.api.runs.get(poison.id)).error.message).toContain("died 10 times");
  // The call came to nothing, so sending it again is no repeat.
  expect(await (await call(second, waiting)).json()).toBe("through");
});

test("a stopped server hands back accepted runs, which go on inside loops and retries as if nothing had happened", async () => {
  const environment = { RUNNEL_DATA_DIR: ownFolder(), RUNNEL_MAX_ACTIVE_RUNS: "1" };
  const paths = () => upstream.requests.map(({ path }) => path);
  // The loop's first try fails at b. Its second is cut short at c.
  const upstream = await ownUpstream(({ path }) => {
    const count = paths().filter((one) => one === path).length;
    if (path === "/c" && count === 1) return never();
    return path === "/b" && count === 1 ? { status: 500 } : { body: `[12345678901234567890,${count}]`, json: true };
  });
  const inner = loop("inner", "{{item}}", get(`${upstream.url}/{{item}}`));
  const outer = { ...loop("outer", "{{input.rows}}", inner), onError: { retries: 1, retryDelayMs: 0 } };
  const large = "x".repeat(50_000);
  const flow = manual(keep({ a: 1 }), keep({ b: 2 }, "more"), outer, keep({ done: "{{state.a}}" }, "after"));

  const first = await ownServer(environment);
  const { id } = await first.api.runs.start({
    flow,
    ctx: { input: { large, rows: [["a"], ["b", "c"]] } },
    wait: false,
  });
  const queued = await first.api.runs.start({ flow: manual(failing()), wait: false });
  await expect.poll(paths, PATIENTLY).toContain("/c");
  await first.close();
  const rows = (statement) => sql(environment.RUNNEL_DATA_DIR, statement);
  expect(await rows("SELECT status FROM Run")).toEqual([["queued"], ["queued"]]);
  expect(await rows("SELECT place FROM FinishedStep WHERE text LIKE '%xxxxxxxx%'")).toEqual([]);
  expect(await rows("SELECT name FROM RunPart WHERE text LIKE '%xxxxxxxx%'")).toHaveLength(1);

  const { api } = await ownServer(environment);
  await Promise.all([id, queued.id].map((one) => collect(api.runs.events(one))));
  const run = await api.runs.get(id, { passes: true });
  expect(paths().join("")).toBe("/a/b/a/b/c/c");
  expect(run).toMatchObject({ status: "succeeded", state: { a: 1, b: 2, done: 1 }, steps: { outer: { attempts: 2 } } });
  expect(run.output.flat().map(([big, count]) => `${big} ${count}`)).toEqual(Array(3).fill("12345678901234567890 2"));
  expect(run.steps.more.output.large).toBe(large);
  expect(run.steps.outer.passes[0].steps.inner.passes[0].steps.call).toMatchObject({ status: "succeeded" });
  expect((await api.runs.get(queued.id)).error.step).toBe("broken");
});
