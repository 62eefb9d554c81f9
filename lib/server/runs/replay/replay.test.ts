import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { renameStep } from "@/lib/editor/rename/rename";
import { loadFlow } from "@/lib/engine/load-flow";
import { formatPath } from "@/lib/flow/json";
import { spawnRunnel } from "../../testing/cli-process";
import { collect, keep, loop, manual, respond, step, webhook } from "../../testing/flows";
import { startUpstream } from "../../testing/upstream";
import { ownFolder, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const outside = await startUpstream(({ path, query }) => {
  if (path === "/down") return { status: 503, body: "later" };
  if (path === "/flaky" && outside.requests.filter((one) => one.path === path).length < 3) return { status: 503 };
  if (path === "/busy") return { status: 429, headers: { "retry-after": "600" } };
  if (path === "/slow") return sleep(60, { json: "late" });
  if (path === "/huge") return { body: "x".repeat(9 * 2 ** 20) };
  return { json: { n: Number(query.n ?? 0) * 10 }, headers: { "set-cookie": "session=hunter2" } };
});
afterAll(outside.close);

const script = (key, code, config = {}, extra = {}) =>
  step(key, "code", { code, networkAccess: "on", ...config }, extra);
const post = (key, body, path = "/", extra = {}) =>
  step(key, "http", { method: "POST", url: outside.url + path, body }, extra);
const GET = `const get = async (n) => (await (await fetch("${outside.url}/?n=" + n)).json()).n\n`;

/** Really runs the flow on each input. Every replay is then checked to have sent nothing and stored nothing. */
async function record(flow, ...inputs) {
  const { api } = server;
  const { id } = await api.flows.create(flow);
  const runs = [];
  for (const input of inputs) runs.push(await api.runs.start({ flowId: id, ctx: { input } }));
  async function replay(draft) {
    const sent = outside.requests.length;
    const events = await collect(api.replay.runs(id, { flow: draft }));
    expect(outside.requests).toHaveLength(sent);
    expect((await api.runs.list({ flowId: id })).data).toHaveLength(inputs.length);
    return events.filter(({ type }) => type === "replayed").reverse();
  }
  return { id, runs, replay };
}

const told = ({ findings }) =>
  findings.flatMap(({ message, changes }) => [
    message,
    ...changes.map(({ path, before, after }) => `${formatPath(path)}: ${JSON.stringify([before, after])}`),
  ]);

test("only the runs that an edit affects change, and a request that would differ is named", async () => {
  const flow = (total) =>
    manual(script("total", `${GET}result = { total: ${total} }`), post("charge", { amount: "{{total.total}}" }));
  const { replay, runs } = await record(flow("await get(input)"), 1, 7);
  expect(JSON.stringify([runs, await server.api.runs.get(runs[0].id)])).not.toContain("calls");

  const [small, large] = await replay(flow("Math.min(await get(input), 50)"));
  expect(small).toMatchObject({ verdict: "same", findings: [], run: { id: runs[0].id } });
  expect(told(large)).toEqual([
    "charge would now send a different request.",
    "requests.charge[0].body.amount: [70,50]",
    "total gives a different result.",
    "steps.total.output.total: [70,50]",
  ]);
});

test("calls get their own answers in any order, and one that was never made stops the replay", async () => {
  const flow = (code, config) => manual(script("s", GET + code, config, { onError: { action: "continue" } }));
  const { replay } = await record(flow("result = [await get(1), await get(2)]"), null);
  expect(await replay(flow("const b = await get(2)\nresult = [await get(1), b]"))).toMatchObject([{ verdict: "same" }]);

  const [moved] = await replay(flow("result = [await get(1), await get(3)]"));
  expect(told(moved)).toEqual(["s would now send a different request.", expect.stringMatching(/\[1\]\.url.*n=2.*n=3/)]);

  const [more] = await replay(flow("result = [await get(1), await get(2), await get(3).catch(() => 0)]"));
  expect(more.verdict).toBe("incomplete");
  expect(told(more)[0]).toBe(
    `The replay stops at s. It requests GET ${outside.url}/?n=3, and no result of that was recorded.`,
  );

  const elsewhere = { networkAccess: { allowedHostnames: ["example.com"] } };
  const [refused] = await replay(flow(`result = (await fetch("${outside.url}/?n=1")).status`, elsewhere));
  expect(told(refused)).toContain("output: [[10,20],403]");
});

test("each pass of a loop has its own result, also after the step is renamed", async () => {
  const page = (key) => step(key, "http", { url: `${outside.url}/?n={{last_output.n}}` });
  const flow = (key, items) =>
    manual(
      step("pages", "loop", { while: "last_output.n < 100", body: { steps: [page(key)] } }),
      loop("each", items, post("send", "{{item}}")),
    );
  const { replay, runs } = await record(flow("page", "{{pages}}"), { n: 1 });
  expect(runs[0].steps.pages.output).toEqual([{ n: 10 }, { n: 100 }]);
  expect(await replay(flow("renamed", "{{pages}}"))).toMatchObject([{ verdict: "same" }]);

  const [fewer] = await replay(flow("page", ["{{pages[0]}}"]));
  expect(told(fewer)).toContain("send would no longer send this request.");
  expect(await replay(flow("page", [1, 2, 3]))).toMatchObject([{ verdict: "incomplete" }]);
});

test("a recorded failure goes through the draft's error handling, without its waits", async () => {
  const { replay } = await record(manual(post("call", {}, "/busy")), null);
  expect(await replay(undefined)).toMatchObject([{ verdict: "same" }]);
  const onError = { action: "fallbacks", retries: 2, retryDelayMs: 600_000, fallbacks: [{ value: "spare" }] };
  const [fixed] = await replay(manual(post("call", {}, "/busy", { onError })));
  expect(told(fixed)[0]).toBe("The run now succeeds. Without the edit it fails at call.");
  const [broken] = await replay(manual(post("call", "{{input.absent}}", "/down")));
  expect(told(broken)).toEqual([expect.stringMatching(/^The run still fails, at call: Nothing was found/)]);
});

test("each attempt is played, so taking away a retry or a fallback that the run needed is a change", async () => {
  const retried = (retries) => manual(post("call", {}, "/flaky", { onError: { retries, retryDelayMs: 0 } }));
  const flaky = await record(retried(2), null);
  expect(await flaky.replay(retried(5))).toMatchObject([{ verdict: "same" }]);
  expect(told((await flaky.replay(retried(1)))[0])[0]).toMatch(/^The run now fails, at call: .*503/);

  const backed = (...fallbacks) => manual(post("call", {}, "/down", { onError: { action: "fallbacks", fallbacks } }));
  const spare = { config: { url: `${outside.url}/?n=1` } };
  const down = await record(backed(spare), null);
  expect(await down.replay(backed(spare))).toMatchObject([{ verdict: "same" }]);
  expect(told((await down.replay(backed({ value: 0 })))[0])).toContain('output: [{"n":10},0]');
  expect(told((await down.replay(backed()))[0])[0]).toMatch(/^The run now fails/);
});

test("a time limit below the recorded time fails, and one above a recorded timeout cannot be judged", async () => {
  const url = `${outside.url}/slow`;
  const asStep = (timeoutMs) => manual(step("call", "http", { url, timeoutMs }));
  const asScript = (timeoutMs) => manual(script("call", `result = (await fetch("${url}")).status`, { timeoutMs }));
  for (const flow of [asStep, asScript]) {
    const { replay } = await record(flow(30_000), null);
    expect(await replay(flow(20_000))).toMatchObject([{ verdict: "same" }]);
    expect(told((await replay(flow(50)))[0])[0]).toMatch(/^The run now fails.* 50 ms/);
  }
  const { replay } = await record(asStep(5), null);
  expect(await replay(asStep(5))).toMatchObject([{ verdict: "same" }]);
  expect(await replay(asStep(30_000))).toMatchObject([{ verdict: "incomplete" }]);
});

test("a test that names a request fetch, or gives a whole step with what it sent, plays", async () => {
  const url = `${outside.url}/?n=1`;
  const result = { status: 200, statusText: "OK", url, redirected: false, headers: [], body: { text: '{"n":4}' } };
  const sent = { method: "POST", url: `${outside.url}/`, headers: { "content-type": "application/json" }, body: 4 };
  const recorded = {
    s: [{ calls: [{ method: "fetch", args: { url, method: "GET", headers: {} }, result }] }],
    call: [{ sent, output: "sent" }],
  };
  const flow = (code) => ({
    ...manual(script("s", GET + code), post("call", "{{s}}")),
    tests: [{ name: "Stored", recorded, expected: "sent" }],
  });
  const { id } = await server.api.flows.create(flow("result = await get(1)"));
  expect(await server.api.replay.tests(id)).toMatchObject([{ verdict: "same" }]);
  const [changed] = await server.api.replay.tests(id, { flow: flow("result = 1 + await get(1)") });
  expect(told(changed)).toContain("requests.call[0].body: [4,5]");
});

test("a random id is repeated, and hides nothing beside it", async () => {
  const flow = (n) => manual(script("s", `result = [1, 2].map(() => ({ id: crypto.randomUUID(), n: ${n} }))`));
  const { replay } = await record(flow(1), null);
  expect(await replay(flow(1))).toMatchObject([{ verdict: "same", ignored: [] }]);
  expect(told((await replay(flow(2)))[0]).slice(0, 2)).toEqual(["The output is different.", "output[0].n: [1,2]"]);
});

test("a replay uses the pins that the run used, and not the draft's", async () => {
  const pinned = (output) => manual(script("s", "result = 'live'", {}, { pinned: { output } }));
  expect(await (await record(pinned(1), null)).replay(pinned(2))).toMatchObject([{ verdict: "same" }]);
  const live = await record(manual(script("s", "result = 'live'")), null);
  expect(await live.replay(pinned(2))).toMatchObject([{ verdict: "same", ignored: [] }]);
});

test("a response that is too large to record says so", async () => {
  const flow = manual(script("s", `result = (await fetch("${outside.url}/huge")).status`, { runtime: "v8" }));
  const { replay, runs } = await record(flow, null);
  expect(runs[0].output).toBe(200);
  expect(told((await replay(flow))[0])[0]).toContain("past the 8 MB that a run records");
  // A step's own request is then played from its output.
  const whole = manual(
    step("call", "http", { url: `${outside.url}/huge` }),
    script("size", "result = last_output.length"),
  );
  expect(await (await record(whole, null)).replay(whole)).toMatchObject([{ verdict: "same" }]);
});

test("a webhook's run becomes a test without credentials, which guards Publish and runs from a file", async () => {
  const { api } = server;
  const flow = (factor) =>
    webhook(
      {},
      script("s", `${GET}result = { total: await get(input.n) * ${factor}, id: crypto.randomUUID() }`),
      respond({ body: "{{s.total}}" }),
    );
  const { id, call } = await server.publish(flow(1));
  await call('{"n": 2}', { "content-type": "application/json", "x-api-key": "hunter2" });
  const saved = await api.replay.toTest((await api.runs.list({ flowId: id })).data[0].id);
  expect(saved).toMatchObject({ expected: { total: 20 } });
  expect(JSON.stringify(saved)).not.toContain("hunter2");
  const sent = outside.requests.length;

  const good = renameStep(loadFlow({ ...flow(1), tests: [saved] }), "s", "sum").flow;
  const bad = { ...flow(2), tests: [saved] };
  const { revision } = await api.flows.save(id, { flow: good, revision: (await api.flows.get(id)).revision });
  expect(await api.flows.publish(id)).toMatchObject({ version: 2 });
  await api.flows.save(id, { flow: bad, revision });
  await expect(api.flows.publish(id)).rejects.toMatchObject({ status: 409, code: "TESTS_FAILED" });
  const [result] = await api.replay.tests(id);
  expect(told(result)).toContain("say would now give the caller a different answer.");
  expect(await api.replay.tests(id, { flow: { ...bad, tests: [result.accepted] } })).toMatchObject([
    { verdict: "same" },
  ]);
  expect(await api.flows.publish(id, { skipTests: true })).toMatchObject({ version: 3 });

  const folder = ownFolder();
  const byHand = { name: "By hand", recorded: { call: [{ output: 5 }] }, expected: 5 };
  const files = { good, bad, plain: { ...manual(post("call", {}), keep({})), tests: [byHand] } };
  for (const [name, file] of Object.entries(files)) writeFileSync(join(folder, `${name}.json`), JSON.stringify(file));
  const { code, stdout } = await spawnRunnel(["test", "."], { RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" }, folder).ended;
  expect(stdout).toMatch(/FAIL {2}bad.json.*output.total: expected 20, got 40.*pass {2}good.json.*2 passed, 1 failed/s);
  expect([code, outside.requests.length]).toEqual([1, sent]);
});

test("a failed run is no test, and files without tests do not pass", async () => {
  const { runs } = await record(manual(post("call", {}, "/down")), null);
  await expect(server.api.replay.toTest(runs[0].id)).rejects.toThrow("that succeeded");
  const file = join(ownFolder(), "flow.json");
  writeFileSync(file, JSON.stringify(manual()));
  expect(await spawnRunnel(["test", file]).ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no tests"),
  });
});

test("collections, tools and secrets are played back, and an editor gets no records that are closed to them", async () => {
  const { api } = server;
  await api.collections.create({ name: "pay", rules: { editor: { read: "none" } } });
  await api.secrets.create({ name: "KEY", value: "hunter2-value", hosts: [outside.host] });
  await api.tools.create({ name: "rate", type: "http", config: { url: `${outside.url}/?n=3` } });
  const flow = (amount, collections = ["pay"]) =>
    manual(
      post("auth", { key: "{{secrets.KEY}}" }),
      script("s", `await collections.create("pay", { amount: ${amount} })\nresult = (await rate({})).n`, {
        collections,
        tools: ["rate"],
      }),
    );
  const { id, runs, replay } = await record(flow(1), null);
  expect(told((await replay(flow(2)))[0])).toEqual([
    "s would now send a different request.",
    "requests.s[0].data.amount: [1,2]",
  ]);
  expect(told((await replay(flow(1, [])))[0])[0]).toContain('may not use the collection "pay"');
  expect((await api.records.list("pay")).data).toHaveLength(1);
  const saved = await api.replay.toTest(runs[0].id);
  expect(saved).toMatchObject({
    expected: 30,
    recorded: { auth: [{ calls: [{ args: { body: { key: "{{secrets.KEY}}" } } }] }] },
  });
  expect(JSON.stringify(saved)).not.toContain("hunter2");

  const editor = await server.join("editor");
  const [, withheld] = await collect(editor.api.replay.runs(id));
  expect(told(withheld)).toEqual([expect.stringContaining('records of "pay"')]);
  await expect(editor.api.replay.toTest(runs[0].id)).rejects.toMatchObject({ status: 403 });
});

test("an edit to a saved script is a change", async () => {
  const { scripts } = server.api.automate;
  const { id: scriptId } = await scripts.create({ name: "One", code: "return { n: 1 }" });
  const { replay, runs } = await record(manual(step("s", "code", { scriptId })), null);
  await scripts.update(scriptId, { code: "return { n: 2 }" });
  expect(told((await replay(undefined))[0])).toContain("output.n: [1,2]");
  await expect(server.api.replay.toTest(runs[0].id)).rejects.toThrow("cannot be repeated");
});

test("a container is never started: its recorded output stands in", async () => {
  const { api } = server;
  const flow = (tests) => ({ ...manual(script("box", "result = 1", { runtime: "container" })), tests });
  const { id } = await api.flows.create(
    flow([
      { name: "Recorded", recorded: { box: [{ output: 7 }] }, expected: 7 },
      { name: "Not recorded", expected: 1 },
    ]),
  );
  expect(await api.replay.tests(id)).toMatchObject([{ verdict: "same" }, { verdict: "incomplete" }]);
});
