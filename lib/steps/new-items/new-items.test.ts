import { expect, test } from "vitest";
import { onEachDatabase } from "@/lib/server/testing/each-database";
import { collect, keep, loop, step, webhook } from "@/lib/server/testing/flows";
import { ownGate, ownUpstream, PATIENTLY } from "@/lib/server/testing/use-server";

const fresh = (config = {}, key = "fresh") => step(key, "new-items", { items: "{{input.rows}}", key: ".", ...config });
const needsOk = keep({ ok: "{{input.ok}}" });

onEachDatabase((server) => {
  async function publish(...steps) {
    const { id, call } = await server.publish(webhook({}, ...steps));
    async function offer(rows, rest: object = { ok: true }) {
      const runId = (await call(JSON.stringify({ rows, ...rest }))).headers.get("x-runnel-run-id");
      return server.api.runs.get(runId);
    }
    return { id, offer, given: async (rows) => (await offer(rows)).output };
  }

  test("an item is given once, by its key as text, and one that lacks a key fails the step by its index", async () => {
    const { offer, given } = await publish(fresh({ key: "order.id" }));
    const rows = (...ids) => ids.map((id, at) => ({ order: { id }, at }));
    expect(await given(rows(1, "1", 2, 0))).toMatchObject([{ at: 0 }, { at: 2 }, { at: 3 }]);
    expect((await offer(rows(3, null))).error.message).toContain('index 1 has no "order.id"');
    expect((await offer(rows("2"))).steps.fresh).toMatchObject({ port: "none", output: [] });
    expect(await given(rows(2, 3))).toMatchObject([{ at: 1 }]);
  });

  test("runs that overlap share no item", async () => {
    const gate = await ownGate();
    const { offer } = await publish(fresh(), step("call", "http", { url: gate.url }));
    const runs = Promise.all([offer([1, 2]), offer([2, 1, 3]), offer([1, 2, 4])]);
    await expect.poll(() => gate.requests.length, PATIENTLY).toBeGreaterThan(1);
    gate.open();
    expect((await runs).flatMap(({ steps }) => steps.fresh.output).sort()).toEqual([1, 2, 3, 4]);
  });

  test("the starting point holds over a loop's passes, a test and a rename", async () => {
    const paged = (key) => loop("pages", "{{input.rows}}", fresh({ items: "{{item}}", first: "none" }, key));
    const { id, given } = await publish(paged("fresh"));
    expect(await given([[1], [2]])).toEqual([[], []]);
    const tested = await server.api.runs.start({ flowId: id, ctx: { input: { rows: [[2, 3], [3]] } } });
    expect(tested.output).toEqual([[3], []]);
    await server.api.flows.save(id, { flow: webhook({}, paged("unseen")), revision: 1 });
    await server.api.flows.publish(id);
    expect(
      await given([
        [2, 3],
        [3, 4],
      ]),
    ).toEqual([[3], [4]]);
  });

  test("a retry makes its items seen, and leaves out those that a later run has handled", async () => {
    let isDown = true;
    const api = await ownUpstream(() => ({ status: isDown ? 503 : 200, json: null }));
    const { offer } = await publish(
      fresh(),
      step("send", "http", { method: "POST", url: api.url, body: "{{last_output}}" }),
    );
    const [first, second] = [await offer([1, 2]), await offer([3])];
    isDown = false;
    api.requests.length = 0;
    await offer([2]);
    for (const { id } of [first, second]) await server.api.runs.retry(id);
    await offer([1, 2, 3, 4]);
    expect(api.requests.map(({ text }) => text)).toEqual(["[2]", "[1]", "[3]", "[4]"]);
  });

  test("a run replays the same, and pruning changes nothing about what is seen", async () => {
    const { id, offer, given } = await publish(fresh(), needsOk);
    await offer([1]);
    await offer([1, 2], {});
    const replayed = await collect(server.api.replay.runs(id));
    expect(replayed.flatMap(({ verdict }) => verdict ?? [])).toEqual(["same", "same"]);
    const future = new Date(Date.now() + 1000);
    await server.services.db.runs.prune("default", { runs: future, seenCalls: future });
    await server.services.db.seenItems.trim(new AbortController().signal);
    expect(await given([1, 2])).toEqual([2]);
  });
});
