import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { code, failing, get, keep, manual, respond, step, webhook } from "../../testing/flows";
import { createPostgres, hasPostgres } from "../../testing/postgres";
import { startTestServer } from "../../testing/test-server";
import { ownGate, ownUpstream, PATIENTLY } from "../../testing/use-server";
import { ask, calling, DAY_MS, graph, pause, post, postJson, reached, wired } from "../../testing/waits";

const PLACES = { RUNNEL_MAX_ACTIVE_RUNS: "3", RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" };
const DONE = { status: "succeeded" };

describe.each(["SQLite", ...(hasPostgres ? ["PostgreSQL"] : [])])("on %s", (name) => {
  let database, servers, server, api, timed;

  beforeAll(async () => {
    database = name === "PostgreSQL" ? await createPostgres() : undefined;
    const start = () => startTestServer({ ...PLACES, ...database?.environment });
    servers = await Promise.all(database ? [start(), start()] : [start()]);
    [server] = servers;
    api = server.api;
    timed = await api.runs.start({ flow: manual(keep({ a: 1 }), pause(10_000), keep({ b: "{{state.a}}" }, "then")) });
  });

  afterAll(async () => {
    await Promise.all(servers.map(({ close }) => close()));
    await database?.drop();
  });

  const inbox = () => ownUpstream(({ text }) => ({ json: text ? JSON.parse(text) : null }));
  const sent = ({ requests }) => requests.map(({ text }) => JSON.parse(text));
  const answer = (id, step, answer?, passes?) => api.waits.answer(id, { step, answer, passes });
  const waitingAt = (id, ...waits) => reached(api, id, { status: "waiting", waits });
  const each = (config, ...body) => step("each", "loop", { items: [0, 1, 2], body: graph(...body), ...config });

  test("a call that was not journalled gets 202, and goes on without repeating a step", async () => {
    const shop = await inbox();
    const steps = [post("first", shop.url, [1]), pause(), post("second", shop.url, [2]), pause(DAY_MS, "again")];
    const response = await (await server.publish(webhook({}, ...steps, respond({ body: "late" })))).call("{}");
    const { id } = (await response.json()).data;
    expect(response.status).toBe(202);
    const waiting = await waitingAt(id, { step: "pause", kind: "wait" });
    expect(waiting).toMatchObject({ finishedAt: null, wakeAt: waiting.waits[0].until, steps: { first: DONE } });
    expect(Object.keys(waiting.steps)).toEqual(["start", "first", "pause"]);
    await answer(id, "pause");
    await waitingAt(id, { step: "again" });
    await answer(id, "again");
    expect((await reached(api, id, DONE)).answer).toMatchObject({ status: 202 });
    expect(sent(shop)).toEqual([[1], [2]]);
  });

  test("a caller gets the answer of a Respond step that comes before the wait", async () => {
    const response = await (await server.publish(webhook({}, respond({ status: 201 }), pause()))).call("{}");
    expect(response.status).toBe(201);
    const { id } = await waitingAt(response.headers.get("x-runnel-run-id"), { step: "pause" });
    expect(await api.runs.cancel(id)).toMatchObject({ status: "cancelled", steps: { say: DONE } });
  });

  test("an answer is acted on while another branch is still running", async () => {
    const [gate, shop] = [await ownGate(), await inbox()];
    const steps = [get(gate.url), step("back", "callback"), post("pay", shop.url, "{{back}}"), keep({}, "join")];
    const flow = wired({}, steps, "start>call", "start>back", "back>pay", "call>join", "pay>join");
    const { id } = await api.runs.start({ flow, wait: false });
    await reached(api, id, { status: "running", waits: [{ step: "back" }] });
    await answer(id, "back", { n: 4 });
    await expect.poll(() => sent(shop), PATIENTLY).toEqual([{ n: 4 }]);
    gate.open();
    expect((await reached(api, id, DONE)).suspendedAt).toBeUndefined();
  });

  test("answers that race with suspension, with each other and with the timeout each count once", async () => {
    const statuses = new Map();
    const service = await ownUpstream(({ text }) => {
      const { link, n } = JSON.parse(text);
      const late = new Promise((resolve) => setTimeout(resolve, n * 6));
      const twice = () => Promise.all([1, 2].map(async (by) => (await postJson(link, { by })).status));
      statuses.set(n, late.then(twice));
      return { json: 1 };
    });
    const flow = (n) =>
      wired(
        {},
        [
          post("tell", service.url, { link: "{{$links.back}}", n }),
          step("back", "callback", { timeoutMs: n % 2 ? DAY_MS : 30 }),
          keep({}, "late"),
        ],
        ...["start>tell", "tell>back", "back.timeout>late"],
      );
    const runs = [];
    for (let n = 0; n < 14; n++) runs.push(await api.runs.start({ flow: flow(n) }));
    for (const [n, { id }] of runs.entries()) {
      const { port, output } = (await reached(api, id, DONE)).steps.back;
      const got = await statuses.get(n);
      if (port === "timeout") expect([n % 2, got]).toEqual([0, [410, 410]]);
      else {
        expect(output).toEqual({ by: got.indexOf(200) + 1 });
        expect(n % 2 ? ["200,409"] : ["200,409", "200,410"]).toContain(got.toSorted().join());
      }
    }
  });

  test("a waiting pass keeps its place, unless several passes go at once", async () => {
    const shop = await inbox();
    const body = [[post("tell", shop.url, ["{{$links.back}}"]), step("back", "callback")], "tell>back"];
    const one = await api.runs.start({ flow: manual(each({}, ...body)) });
    for (const pass of [0, 1, 2]) {
      await waitingAt(one.id, { passes: [pass] });
      expect(shop.requests).toHaveLength(pass + 1);
      await postJson(sent(shop)[pass][0], pass * 10);
    }
    expect((await reached(api, one.id, DONE)).output).toEqual([0, 10, 20]);

    shop.requests.length = 0;
    const many = await api.runs.start({ flow: manual(each({ concurrency: 2 }, ...body)) });
    expect(many.steps.each.passes.map(({ steps }) => steps.back.status)).toEqual(["waiting", "waiting", "waiting"]);
    for (const [link] of sent(shop).toReversed()) await postJson(link, link.match(/back\.(\d)/)[1]);
    expect((await reached(api, many.id, DONE)).output).toEqual(["0", "1", "2"]);
    expect(shop.requests).toHaveLength(3);
  });

  test("a while loop carries its state over a suspension", async () => {
    const body = graph([pause(), keep({ last: "{{index}}" })], "pause>keep");
    const { id } = await api.runs.start({ flow: manual(step("poll", "loop", { while: "index < 1", body })) });
    for (const pass of [0, 1]) {
      await waitingAt(id, { passes: [pass] });
      await answer(id, "pause", {}, [pass]);
    }
    expect((await reached(api, id, DONE)).state).toEqual({ last: 1 });
  });

  test("a long back-off suspends a run that nobody waits for, and keeps its count", async () => {
    const down = await ownUpstream(() => ({ status: 503, json: {} }));
    const flow = manual({ ...post("send", down.url, [1]), onError: { retries: 2, retryDelayMs: 60_000 } });
    const { id } = await api.runs.start({ flow, wait: false });
    for (const attempts of [1, 2]) {
      const { waits } = await reached(api, id, { status: "waiting", steps: { send: { attempts } } });
      expect(Date.parse(waits[0].until) - Date.parse(waits[0].since)).toBe(attempts * 60_000);
      await answer(id, "send");
    }
    await reached(api, id, { status: "failed", steps: { send: { attempts: 3 } } });
    expect([down.requests.length, (await api.runs.calls(id))[0].calls.length]).toEqual([3, 3]);
  });

  test("a loop's second try, and a fallback, go on from where they wait", async () => {
    const flaky = await ownUpstream(() => ({ status: flaky.requests.length === 1 ? 500 : 200, json: 1 }));
    const loop = each({ items: [0] }, [ask(), post("pay", flaky.url, [1])], "ok.approved>pay");
    const { id } = await api.runs.start({ flow: manual({ ...loop, onError: { retries: 1, retryDelayMs: 1 } }) });
    await answer(id, "ok", { approved: true }, [0]);
    await reached(api, id, { status: "waiting", steps: { each: { attempts: 2 } } });
    await answer(id, "ok", { approved: true }, [0]);
    await reached(api, id, DONE);
    expect(flaky.requests).toHaveLength(2);

    const [broken, slow] = [await server.publish(manual(failing())), await server.publish(manual(pause()))];
    const onError = { action: "fallbacks", fallbacks: [{ config: { flowId: slow.id } }] };
    const parent = await api.runs.start({ flow: manual({ ...calling(broken.id), onError }) });
    await answer((await api.runs.get(parent.id)).waits[0].childRunId, "pause");
    await reached(api, parent.id, DONE);
    expect((await api.runs.list({ flowId: broken.id })).data).toHaveLength(1);
  });

  test("a failure beside a waiting step ends the wait, and a repeated delivery keeps its link", async () => {
    const shop = await inbox();
    const once = await ownUpstream(() => ({ status: once.requests.length === 1 ? 500 : 200, json: 1 }));
    const steps = [post("tell", shop.url, ["{{$links.ok}}"]), ask(), get(once.url)];
    const trigger = { type: "webhook", dedupeKey: "same" };
    const { call } = await server.publish(wired(trigger, steps, "start>tell", "tell>ok", "tell>call"));
    const failedId = (await call("{}")).headers.get("x-runnel-run-id");
    await reached(api, failedId, { status: "failed", steps: { ok: { status: "cancelled" } } });
    const [[link]] = sent(shop);
    expect((await postJson(link, { approved: true })).status).toBe(410);
    const { id } = (await (await call("{}")).json()).data;
    expect((await postJson(link, { approved: true })).status).toBe(200);
    await reached(api, id, { ...DONE, steps: { ok: { port: "approved" } } });
    expect(shop.requests).toHaveLength(1);
  });

  test("a sub-flow suspends its parents, wakes them, and is cancelled with them", async () => {
    const inner = await server.publish(manual(step("back", "callback")));
    const middle = await server.publish(manual(calling(inner.id)));
    const start = async () => {
      const top = await api.runs.start({ flow: manual(calling(middle.id)) });
      expect(top.status).toBe("waiting");
      const childOf = async (id) => (await api.runs.get(id)).waits[0].childRunId;
      return [top.id, await childOf(top.id), await childOf(await childOf(top.id))];
    };
    const answered = await start();
    await answer(answered[2], "back", { n: 1 });
    await reached(api, answered[0], { ...DONE, output: { n: 1 }, steps: { child: { childRunId: answered[1] } } });

    const cancelled = await start();
    expect((await api.runs.cancel(cancelled[0])).steps.child.status).toBe("cancelled");
    for (const id of cancelled) expect((await api.runs.get(id)).status).toBe("cancelled");

    const orphaned = await start();
    await expect(api.flows.delete(inner.id)).rejects.toMatchObject({ code: "IN_USE" });
    await api.flows.delete(inner.id, { force: true });
    await reached(api, orphaned[0], { status: "failed" });
  });

  test.each([false, true])(
    "a retry continues the child that failed, which was retried itself: %s",
    async (isRetried) => {
      const [shop, once] = [
        await inbox(),
        await ownUpstream(() => ({ status: once.requests.length === 1 ? 500 : 200 })),
      ];
      const child = await server.publish(manual(post("charge", shop.url, [1]), get(once.url), pause()));
      const failed = await api.runs.start({ flow: manual(calling(child.id)) });
      if (isRetried) await api.runs.retry(failed.steps.child.childRunId, { version: "same" });
      const { id } = await api.runs.retry(failed.id, { version: "same" });
      await answer((await waitingAt(id, { kind: "flow" })).waits[0].childRunId, "pause");
      await reached(api, id, DONE);
      expect([shop.requests.length, once.requests.length]).toEqual([1, 2]);
    },
  );

  test("parents that hold every place still get their children, to a depth of 8", async () => {
    const { id } = await server.publish(manual());
    const { revision } = await api.flows.get(id);
    await api.flows.save(id, { flow: manual(calling(id)), revision });
    await api.flows.publish(id);
    const runs = await Promise.all(Array.from({ length: 7 }, () => api.runs.start({ flowId: id })));
    for (const { error } of runs)
      expect(error.message).toMatch(/^The flow [^:]+: Flows that call flows stop at a depth of 8/);
    expect((await api.runs.list({ flowId: id, source: "flow", limit: 100 })).data).toHaveLength(7 * 8);
  });

  test("a flow that is only started outlives its parent, and has no more rights than it", async () => {
    const child = await server.publish(manual(pause(), code("return $user.role", { style: "script" })));
    const editor = await server.join("editor");
    const { output } = await editor.api.runs.start({ flow: manual(calling(child.id, { wait: false })) });
    await waitingAt(output.id, { step: "pause" });
    await expect.poll(() => api.waits.count(child.id), PATIENTLY).toBe(1);
    await expect(api.flows.delete(child.id)).rejects.toThrow("1 run that is waiting");
    await answer(output.id, "pause");
    expect((await reached(api, output.id, DONE)).output).toBe("editor");
  });

  test("a run wakes by itself when it is due", async () => {
    expect(timed.status).toBe("waiting");
    const { state, createdAt, finishedAt } = await reached(api, timed.id, DONE);
    expect([state, Date.parse(finishedAt) - Date.parse(createdAt) >= 10_000]).toEqual([{ a: 1, b: 1 }, true]);
  });
});
