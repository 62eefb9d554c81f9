import { describe, expect, test } from "vitest";
import { get, keep, webhook } from "../../testing/flows";
import { hasPostgres, ownPostgres, query } from "../../testing/postgres";
import { ownGate, ownServer, ownUpstream, PATIENTLY } from "../../testing/use-server";

const post = ({ hook }, body = "0") =>
  fetch(hook, { method: "POST", body, headers: { "content-type": "application/json" } });
const accept = async (flow, body) => (await (await post(flow, body)).json()).data.id;
const jobsIn = (url) => query(url, "SELECT state::text, count(*)::int FROM bullmq.job GROUP BY 1 ORDER BY 1");

describe.skipIf(!hasPostgres)("on PostgreSQL", () => {
  test("a stuck flow leaves a place for the others, and its own runs go on when it is freed", async () => {
    const [{ url, environment }, gate] = [await ownPostgres(), await ownGate()];
    const server = await ownServer({ ...environment, RUNNEL_MAX_ACTIVE_RUNS: "8" });
    const stuck = await server.publish(webhook({ respond: "accepted" }, get(gate.url)));
    const healthy = await server.publish(webhook({}, keep({ a: 1 })));
    await Promise.all(Array.from({ length: 20 }, () => accept(stuck)));
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(7);

    for (let call = 0; call < 3; call++) expect((await post(healthy)).status).toBe(200);
    expect(gate.requests).toHaveLength(7);

    gate.open();
    await expect.poll(() => jobsIn(url), PATIENTLY).toEqual([]);
    expect(gate.requests).toHaveLength(20);
  });

  test("a worker loads large runs only as it has room, and hands back those that wait when it stops", async () => {
    const [{ url, environment }, gate] = [await ownPostgres(), await ownGate()];
    const start = () => ownServer({ ...environment, RUNNEL_MAX_IN_FLIGHT_MB: "2" });
    const server = await start();
    const large = await server.publish(webhook({ respond: "accepted" }, get(gate.url)));
    const healthy = await server.publish(webhook({}, keep({ a: 1 })));
    for (let call = 0; call < 3; call++) await accept(large, JSON.stringify("x".repeat(1_200_000)));
    await expect.poll(() => jobsIn(url), PATIENTLY).toEqual([["active", 3]]);
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    expect((await post(healthy)).status).toBe(200);
    expect(gate.requests).toHaveLength(1);

    await server.close();
    gate.open();
    await start();
    await expect.poll(() => query(url, 'SELECT status FROM "Run"'), PATIENTLY).toEqual(Array(4).fill(["succeeded"]));
  });

  test("a dead worker's run, and one that lost its job, go ahead of those that came later", async () => {
    const [{ url, environment }, gate] = [await ownPostgres(), await ownGate()];
    const server = await ownServer({ ...environment, RUNNEL_MAX_ACTIVE_RUNS: "1", RUNNEL_TAKEOVER_SECONDS: "4" });
    const order = [];
    const target = await ownUpstream(({ path }) => (order.push(path.at(-1)), { json: 1 }));
    await accept(await server.publish(webhook({ respond: "accepted" }, get(gate.url))));
    await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
    const flow = await server.publish(webhook({ respond: "accepted" }, get(`${target.url}/{{input}}`)));
    const [dead, lost] = [await accept(flow, "1"), await accept(flow, "2"), await accept(flow, "3")];

    // What a worker leaves behind when it dies: a job whose lock nobody renews.
    await query(
      url,
      `UPDATE bullmq.job SET state = 'active', lock_token = 'gone', locked_until_ms = 1 WHERE id = '${dead}';
       DELETE FROM bullmq.job WHERE id = '${lost}'`,
    );
    await expect
      .poll(() => jobsIn(url), PATIENTLY)
      .toEqual([
        ["active", 1],
        ["waiting", 3],
      ]);
    gate.open();
    await expect.poll(() => order, PATIENTLY).toEqual(["1", "2", "3"]);
  });
});
