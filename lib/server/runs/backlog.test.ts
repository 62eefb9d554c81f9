import { expect, test } from "vitest";
import { sql } from "../testing/database-file";
import { collect, get, webhook } from "../testing/flows";
import { ownFolder, ownGate, ownServer, PATIENTLY } from "../testing/use-server";

/** Leaves an accepted run of each size unfinished, as a stopped server does. The first is of a flow of its own. */
async function leaveRuns(sizes: number[]) {
  const [folder, gate] = [ownFolder(), await ownGate()];
  const first = await ownServer({ RUNNEL_DATA_DIR: folder });
  const flow = webhook({ respond: "accepted" }, get(gate.url));
  const [other, main] = [await first.publish(flow), await first.publish(flow)];
  const ids = [];
  for (const [at, size] of sizes.entries())
    ids.push((await (await (at ? main : other).call(JSON.stringify("x".repeat(size)))).json()).data.id);
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(sizes.length);
  await first.close();
  gate.requests.length = 0;
  const restart = () => ownServer({ RUNNEL_DATA_DIR: folder, RUNNEL_MAX_IN_FLIGHT_MB: "2" });
  return { folder, gate, ids, restart, flowId: main.id };
}

const statuses = (api, ids) => Promise.all(ids.map(async (id) => (await api.runs.get(id)).status));

test("a start loads large runs only as it has room, and those that wait can be read, followed and cancelled", async () => {
  const { gate, ids, restart } = await leaveRuns([200_000, 1_200_000, 1_200_000, 1_200_000, 10]);
  const stopped = await restart();
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(3);
  await stopped.close();

  const { api } = await restart();
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(6);
  expect(await statuses(api, ids)).toEqual(["running", "running", "queued", "queued", "running"]);
  expect(await api.runs.cancel(ids[3])).toMatchObject({ status: "cancelled" });
  const events = api.runs.events(ids[2]);
  expect((await events.next()).value).toMatchObject({ run: { status: "queued" } });
  gate.open();
  expect((await collect(events)).at(-1)).toMatchObject({ run: { status: "succeeded", output: "through" } });
  expect(gate.requests).toHaveLength(7);
});

test("deleting a flow ends its runs that wait for room", async () => {
  const { gate, restart, flowId } = await leaveRuns([10, 1_200_000, 1_200_000, 1_200_000]);
  const { api, services } = await restart();
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(2);
  await api.flows.delete(flowId);
  expect(await services.db.pending.list()).toHaveLength(1);
});

test("runs that have seen many crashes go one at a time, so none is given up for another's fault", async () => {
  const { folder, gate, ids, restart } = await leaveRuns([10, 10, 10]);
  await sql(folder, "UPDATE PendingRun SET crashes = 8 RETURNING runId");
  const { api } = await restart();
  await expect.poll(() => gate.requests.length, PATIENTLY).toBe(1);
  expect(await statuses(api, ids)).toEqual(["running", "queued", "queued"]);
  gate.open();
  await expect.poll(() => statuses(api, ids), PATIENTLY).toEqual(["succeeded", "succeeded", "succeeded"]);
});
