// Edits that must never be called the same, by a replay or by a saved test.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { renameStep } from "@/lib/editor/rename/rename";
import { loadFlow } from "@/lib/engine/load-flow";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { triggerConfig } from "@/lib/steps/trigger/config";
import { code, collect, keep, manual, respond, step, webhook } from "../../testing/flows";
import { startUpstream } from "../../testing/upstream";
import { sharedServer } from "../../testing/use-server";
import { withoutDoubtful } from "./assumptions";
import { behaviourOf } from "./behaviour";
import { settingsOf } from "./settings";

const server = sharedServer();
const outside = await startUpstream(({ path }) => {
  const isFirst = outside.requests.filter((one) => one.path === path).length === 1;
  if (path === "/down" || (path.startsWith("/flaky") && isFirst)) return { status: 503 };
  if (path === "/flaky-huge") return { body: "x".repeat(9 * 2 ** 20) };
  if (path === "/moved") return { status: 302, headers: { location: "/" } };
  return path === "/slow" ? sleep(60, { json: {} }) : { json: {} };
});
afterAll(outside.close);

const send = (path, config = {}, extra = {}, key = "call") =>
  step(key, "http", { method: "POST", url: outside.url + path, ...config }, extra);
const script = (source) => code(source, { networkAccess: "on" });
const fetching = (path, init) => `await fetch("${outside.url}${path}", ${init})\n`;
const NOW = code("result = { at: new Date().toISOString(), id: crypto.randomUUID() }", {}, "now");
const replay = async (id, flow) =>
  (await collect(server.api.replay.runs(id, { flow }))).filter(({ type }) => type === "replayed");

async function ran(flow) {
  const { id } = await server.api.flows.create(flow);
  const run = await server.api.runs.start({ flowId: id, ctx: { input: { n: 5 } } });
  expect(run.error).toBeNull();
  const tried = async (draft, saved) => (await server.api.replay.tests(id, { flow: { ...draft, tests: [saved] } }))[0];
  return { id, run, tried, verdict: async (draft) => (await replay(id, draft))[0].verdict };
}

const big = (last) => `JSON.stringify({ id: crypto.randomUUID(), pad: "x".repeat(70000), last: ${last} })`;
const EDITS = {
  "a path beside a time": (is) => manual(NOW, send(is ? "/refunds?t={{now.at}}" : "/orders?t={{now.at}}")),
  "a parameter after a time": (is) => manual(NOW, send(`/?t={{now.at}}${is ? "&all=1" : ""}`)),
  "a header beside an id": (is) => manual(NOW, send("/", { headers: { "x-ref": `${is ? "b" : "a"}-{{now.id}}` } })),
  "a text body beside a time": (is) =>
    manual(NOW, send("/", { bodyType: "text", body: `${is ? 50 : 5} at {{now.at}}` })),
  "a random field that is removed": (is) =>
    manual(NOW, send("/", { body: is ? { n: 1 } : { n: 1, id: "{{now.id}}" } })),
  "a random field that is emptied": (is) => manual(NOW, send("/", { body: { id: is ? "" : "{{now.id}}" } })),
  "a random id that becomes fixed": (is) =>
    manual(NOW, send("/", { body: { id: is ? "0b9e4c1a-1111-4222-8333-444455556666" : "{{now.id}}" } })),
  "a steady request after one that varies": (is) =>
    manual(
      script(
        fetching("/", "{ method: 'POST', body: crypto.randomUUID() }") +
          fetching("/", `{ method: 'POST', body: '${is}' }`),
      ),
    ),
  "a large body that also varies": (is) => manual(script(fetching("/", `{ method: "POST", body: ${big(is)} }`))),
  "a page token": (is) => manual(send("/", { headers: { "x-page-token": is ? "two" : "one" } })),
  "a credential": (is) => manual(send("/", { headers: { authorization: `${is ? "Token" : "Bearer"} {{input.n}}` } })),
  "a script's credential": (is) => manual(script(fetching("/", `{ headers: { "X-Api-Key": "${is}" } }`))),
  "Respond's body type": (is) => webhook({}, respond({ bodyType: is ? "json" : "text", body: "abc" })),
  "a new Respond step": (is) => webhook({}, keep({ a: 1 }), ...(is ? [respond({ status: 400 })] : [])),
  "which Respond step is first": (is) =>
    webhook({}, ...[respond({ status: 200 }, "yes"), respond({ status: 400 }, "no")][is ? "reverse" : "slice"]()),
  "answering with 202": (is) => webhook({ respond: is ? "accepted" : "wait" }, keep({ a: 1 })),
  "who it runs as": (is) => ({ ...manual(keep({ a: 1 })), ...(is && { runAs: "public" }) }),
};

test.each(Object.entries(EDITS))("a change to %s is found, and can be accepted", async (_name, flow) => {
  const { run, verdict, tried } = await ran(flow(false));
  expect([await verdict(flow(false)), await verdict(flow(true))]).toEqual(["same", "changed"]);
  const saved = await server.api.replay.toTest(run.id);
  expect(await tried(flow(false), saved)).toMatchObject({ verdict: "same" });
  const result = await tried(flow(true), saved);
  expect(result.verdict).toBe("changed");
  expect(await tried(flow(true), result.accepted)).toMatchObject({ verdict: "same" });
  expect(await tried(flow(false), result.accepted)).toMatchObject({ verdict: "changed" });
});

test("a test holds no credential, and its times follow a renamed step", async () => {
  const flow = manual(NOW, send("/?t={{now.at}}", { headers: { authorization: "Bearer hunter2" } }));
  const { id, run } = await ran(flow);
  const saved = await server.api.replay.toTest(run.id);
  expect(JSON.stringify(saved)).not.toContain("hunter2");
  const renamed = renameStep(loadFlow({ ...flow, tests: [saved] }), "call", "list").flow;
  expect(await server.api.replay.tests(id, { flow: renamed })).toMatchObject([{ verdict: "same", ignored: [] }]);
});

test("a test with whole ignored paths, masks and no body type plays, and misses no removed field", async () => {
  const flow = (body) => webhook({}, send("/", { headers: { cookie: "a=1" }, body }), respond({ body: "ok" }));
  const headers = { "content-type": "application/json", cookie: "••••••" };
  const recorded = {
    call: [{ sent: { method: "POST", url: `${outside.url}/`, headers, body: { id: 1 } }, output: {} }],
    say: [{ sent: { status: "200", headers: {}, body: "ok" } }],
  };
  const saved = { name: "Stored", recorded, expected: {}, ignore: ["requests.call[*].body.id"] };
  const { tried } = await ran(flow({ id: 2 }));
  expect(await tried(flow({ id: 2 }), saved)).toMatchObject({ verdict: "same" });
  expect(await tried(flow({}), saved)).toMatchObject({ verdict: "changed" });
});

test("every setting of the trigger counts where it applies, but not its sample or its spelling", () => {
  const edits = {
    webhook: {
      type: "manual",
      path: "orders/:id",
      methods: ["PUT"],
      respond: "accepted",
      auth: { type: "bearer", secret: "KEY" },
      allowedOrigins: ["*"],
      rawBody: true,
      hidesOutput: true,
      asItem: true,
      files: "stored",
      dedupeKey: "{{input.id}}",
    },
    form: { title: "Ask", description: "Why", access: "members", fields: [{ name: "note" }] },
    schedule: { cron: "0 9 * * *", timeZone: "Europe/Lisbon" },
  };
  const settings = (config) => settingsOf(loadFlow(webhook(config)));
  const named = [...Object.values(edits).flatMap(Object.keys), "sample"];
  expect(named.sort()).toEqual(Object.keys(triggerConfig.shape).sort());
  for (const [type, fields] of Object.entries(edits))
    for (const [name, value] of Object.entries(fields))
      expect(settings({ type, [name]: value }), name).not.toEqual(settings({ type }));
  expect(settings({ path: "/hooks/a/", methods: ["PUT", "GET"], sample: { input: 1 }, cron: "* * * * *" })).toEqual(
    settings({ path: "a", methods: ["GET", "PUT"] }),
  );
});

test("the order of writes is a change, within a script and between steps", async () => {
  const posts = (...paths) => manual(script(paths.map((path) => fetching(path, "{ method: 'POST' }")).join("")));
  expect(await (await ran(posts("/a", "/b"))).verdict(posts("/b", "/a"))).toBe("changed");
  const [a, b] = [send("/a", {}, {}, "a"), send("/b", {}, {}, "b")];
  expect(await (await ran(manual(a, b))).verdict(manual(b, a))).toBe("changed");
});

test("a redirect that would not be followed cannot be judged", async () => {
  const flow = (redirect) => manual(script(fetching("/moved", `{ redirect: "${redirect}" }`)));
  for (const [was, is] of [
    ["follow", "manual"],
    ["manual", "follow"],
  ]) {
    const { verdict } = await ran(flow(was));
    expect([await verdict(flow(was)), await verdict(flow(is))]).toEqual(["same", "incomplete"]);
  }
});

test("a saved test keeps each attempt and its time, also after Accept", async () => {
  const flow = (n, timeoutMs) => manual(send("/slow", { body: { n }, timeoutMs }));
  const { run, tried } = await ran(flow(1, 30_000));
  const { accepted } = await tried(flow(2, 30_000), await server.api.replay.toTest(run.id));
  expect((await tried(flow(2, 20), accepted)).findings[0].message).toMatch(/now fails.* 20 ms/);

  const retried = (retries) => manual(send("/flaky", {}, { onError: { retries, retryDelayMs: 0 } }));
  const flaky = await ran(retried(1));
  expect(await flaky.tried(retried(0), await server.api.replay.toTest(flaky.run.id))).toMatchObject({
    verdict: "changed",
  });
});

test("a run too large to record cannot tell what other retries or a lower time limit would do", async () => {
  const flow = (retries, timeoutMs) =>
    manual(send("/flaky-huge", { timeoutMs }, { onError: { retries, retryDelayMs: 0 } }), code("result = 1"));
  const { id, verdict } = await ran(flow(1, 30_000));
  expect([await verdict(flow(1, 30_000)), await verdict(flow(1, 1))]).toEqual(["same", "incomplete"]);
  expect(await replay(id, flow(0, 30_000))).toMatchObject([
    { verdict: "incomplete", findings: [{ message: expect.stringContaining("did not record each attempt") }] },
  ]);
});

test("nor can a run that was stored without its calls, unless it needed no error handling", async () => {
  const flow = (path, fallbacks, timeoutMs = 30_000) =>
    manual(send(path, { timeoutMs }, { onError: { action: "fallbacks", fallbacks } }));
  async function doubted(stored, ...drafts) {
    const run = await server.api.runs.get((await ran(stored)).run.id);
    const { recording } = behaviourOf(run, DEFAULT_SIZE_LIMITS);
    return [stored, ...drafts].map((draft) => withoutDoubtful(recording, loadFlow(draft)).doubts.has("call"));
  }
  const spare = [{ value: 1 }];
  expect(await doubted(flow("/down", spare), flow("/down", []), flow("/down", [{ value: 2 }]))).toEqual([
    false,
    true,
    true,
  ]);
  expect(await doubted(flow("/slow", spare), flow("/slow", [], 29_000), flow("/slow", spare, 20))).toEqual([
    false,
    false,
    true,
  ]);
});

test("a container's recorded output does not stand for other packages", async () => {
  const flow = (packageJson) => loadFlow(manual(code("result = 1", { runtime: "container", packageJson })));
  const record = {
    status: "succeeded",
    output: 1,
    error: null,
    attempts: 1,
    warnings: [],
    stats: { wallTimeMs: 9 },
    port: "out",
  };
  const run = { flow: flow("{}"), ctx: {}, output: 1, error: null, steps: { start: record, code: record } };
  const { recording } = behaviourOf(run, DEFAULT_SIZE_LIMITS);
  const doubts = (draft) => withoutDoubtful(recording, draft).doubts.size;
  expect([doubts(flow("{}")), doubts(flow('{"dependencies":{"ms":"2"}}'))]).toEqual([0, 1]);
});

test("the draft is compared with the live version, so what is already fixed is no change", async () => {
  const { api } = server;
  const flow = (source) => webhook({}, code(source));
  const { id, call } = await server.publish(flow("result = input.list.length"));
  for (const body of ['{"list":[1,2]}', "{}"]) await call(body, { "content-type": "application/json" });
  const fixed = "result = input.list?.length ?? 0";
  await api.flows.save(id, { flow: flow(fixed), revision: (await api.flows.get(id)).revision });
  await api.flows.publish(id);
  const verdicts = async (source) =>
    Object.fromEntries((await replay(id, flow(source))).map(({ run, verdict }) => [run.status, verdict]));
  expect(await verdicts(`${fixed}\nresult *= 2`)).toEqual({ failed: "same", succeeded: "changed" });
  expect(await verdicts("result = input.list.length")).toEqual({ failed: "changed", succeeded: "same" });
});

test("a tool that has changed since Publish cannot be judged", async () => {
  const { api } = server;
  const tool = await api.tools.create({ name: "rate", type: "http", config: { url: `${outside.url}/a` } });
  const { id, call } = await server.publish(webhook({}, code("result = await rate({})", { tools: ["rate"] })));
  await call("");
  expect(await replay(id)).toMatchObject([{ verdict: "same" }]);
  await api.tools.update(tool.id, { config: { url: `${outside.url}/b` } });
  expect(await replay(id)).toMatchObject([{ verdict: "incomplete" }]);
});
