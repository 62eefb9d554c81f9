import { expect, test } from "vitest";
import { onEachDatabase } from "../testing/each-database";
import { keep, loop, script, step, webhook } from "../testing/flows";
import { ownUpstream, PATIENTLY } from "../testing/use-server";

const post = (key, url, body?) => step(key, "http", { method: "POST", url: `${url}/${key}`, body });
const runIdOf = async (answer) => (await answer).headers.get("x-runnel-run-id");

/** An API that fails the paths in `down`. */
async function shop(...paths) {
  const down = new Set(paths);
  const upstream = await ownUpstream(({ path }) => ({ status: down.has(path) ? 503 : 200, json: path }));
  return { ...upstream, down, paths: () => upstream.requests.map(({ path }) => path) };
}

onEachDatabase((server) => {
  async function republish(id, flow) {
    await server.api.flows.save(id, { flow, revision: (await server.api.flows.get(id)).revision });
    await server.api.flows.publish(id);
  }

  test("presses at once make one retry, a line of retries repeats nothing, and the first run shows as recovered", async () => {
    const { runs } = server.api;
    const api = await shop("/ship", "/mail");
    const { id, call } = await server.publish(
      webhook({}, ...["charge", "ship", "mail"].map((key) => post(key, api.url))),
    );
    const first = await runIdOf(call("{}"));
    api.down.delete("/ship");
    const second = await runs.retry(first);
    expect(second).toMatchObject({ status: "failed", retryOf: first, error: { step: "mail" } });
    api.down.clear();
    const answers = await Promise.all([first, first, second.id, first].map((one) => runs.retry(one)));
    expect(new Set(answers.map((run) => `${run.id} ${run.status}`)).size).toBe(1);
    expect(api.paths()).toEqual(["/charge", "/ship", "/ship", "/mail", "/mail"]);
    expect(new Set(api.requests.map(({ headers }) => headers["idempotency-key"])).size).toBe(3);
    const lastRetry = { id: answers[0].id, status: "succeeded" };
    expect((await runs.list({ flowId: id, status: "failed" })).data).toMatchObject([{ lastRetry }, { lastRetry }]);
    expect((await runs.retryable({ flowId: id })).runs).toEqual([]);
    await expect(runs.retry(lastRetry.id)).rejects.toMatchObject({ code: "CONFLICT" });
  });

  test("on a mended version, finished passes and renamed steps keep their results", async () => {
    const api = await shop();
    const flow = (charge, value) => {
      const body = {
        steps: [keep({ value }, "read"), post("ship", api.url, "{{state.value}}")],
        edges: [{ from: "read", to: "ship" }],
      };
      const pay = step(charge, "http", { method: "POST", url: `${api.url}/charge` });
      return webhook({}, pay, step("each", "loop", { items: "{{input}}", body }));
    };
    const { id, call } = await server.publish(flow("charge", "{{item.sku}}"));
    const failed = await runIdOf(call('[{"sku":"pen"},{"code":"ink"}]'));
    await republish(id, flow("pay", "{{item.code ?? item.sku}}"));
    expect(await server.api.runs.retry(failed, { version: "live" })).toMatchObject({ status: "succeeded", version: 2 });
    expect(api.requests.map(({ path, text }) => `${path} ${text}`)).toEqual(["/charge ", '/ship "pen"', '/ship "ink"']);
  });

  test("a delivery that is repeated after a retry is a duplicate", async () => {
    const api = await shop("/ship");
    const { call } = await server.publish(webhook({ dedupeKey: "{{input.id}}" }, post("ship", api.url)));
    const failed = await runIdOf(call('{"id":1}'));
    api.down.clear();
    const { id } = await server.api.runs.retry(failed);
    expect(await (await call('{"id":1}')).json()).toEqual({ data: { id, duplicate: true } });
  });

  test("a retry acts as the flow does, and uses no pin", async () => {
    const api = await shop("/ship");
    await server.api.collections.create({ name: "private" });
    const ship = { ...post("ship", api.url), pinned: { output: "pinned" } };
    const { call } = await server.publish({
      ...webhook({}, ship, script('return collections.list("private")')),
      runAs: "public",
    });
    const failed = await runIdOf(call("{}"));
    api.down.clear();
    const { error, steps } = await server.api.runs.retry(failed);
    expect([steps.ship.output, error.message]).toEqual(["/ship", expect.stringContaining("role public may not read")]);
  });

  test("a retry gets past a conflict, and does not make the script's earlier updates again", async () => {
    const { api } = server;
    await api.collections.create({ name: "stock" });
    await api.records.create("stock", { n: 0 });
    const second = await api.records.create("stock", { n: 0 });
    const other = await ownUpstream(async () => ({ json: await api.records.update("stock", second.id, { n: 10 }) }));
    const source = `const all = await collections.list("stock")
    await fetch("${other.url}", { method: "POST" })
    for (const { id, n } of all) await collections.update("stock", id, { n: n + 1 })`;
    const { call } = await server.publish(webhook({}, script(source, { networkAccess: "on" })));
    expect((await api.runs.retry(await runIdOf(call("{}")))).error).toBe(null);
    expect([(await api.records.list("stock")).data.map(({ n }) => n), other.requests.length]).toEqual([[1, 11], 1]);
  });

  test("all that a filter matches are retried, once each", async () => {
    const { runs } = server.api;
    const api = await shop("/ship");
    const { id, call } = await server.publish(webhook({}, loop("each", [1], post("ship", api.url, "{{input.n}}"))));
    const failed = await Promise.all([1, 2, 3].map((n) => runIdOf(call(`{"n":${n}}`))));
    await runs.retry(failed[0]);
    api.down.clear();
    api.requests.length = 0;
    const ids = (await runs.retryable({ flowId: id })).runs.map((run) => run.id);
    expect(await runs.retryEach([...ids, "absent"])).toMatchObject({ done: 3, refused: [{ id: "absent" }] });
    await expect
      .poll(async () => (await runs.list({ flowId: id, status: "succeeded" })).data.length, PATIENTLY)
      .toBe(3);
    expect(api.requests.map(({ text }) => text).sort()).toEqual(["1", "2", "3"]);
  });
});
