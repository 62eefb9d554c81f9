import { open } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { keep, manual, respond, webhook } from "../testing/flows";
import { ownServer, PATIENTLY } from "../testing/use-server";
import { createGroupCommit } from "./group-commit";

test("commits share a sync, but never one that began before them", async () => {
  const [syncs, ended] = [[], []];
  const { now } = createGroupCommit(() => new Promise((resolve, reject) => syncs.push({ resolve, reject })));
  const first = expect(now()).rejects.toThrow("bad disk");
  await nextTurn();
  for (const name of ["b", "c"]) void now().then(() => ended.push(name));
  syncs[0].reject(new Error("bad disk"));
  await first;
  await nextTurn();
  expect([syncs.length, ended]).toEqual([2, []]);
  syncs[1].resolve();
  await nextTurn();
  expect([syncs.length, ended]).toEqual([2, ["b", "c"]]);
});

test("what is acknowledged waits for the disk, and a webhook's answer does not", async () => {
  const server = await ownServer();
  const waiting = await server.publish(webhook({}, keep({ a: 1 })));
  const accepted = await server.publish(webhook({ respond: "accepted" }, keep({ a: 1 })));
  const early = await server.publish(
    webhook({}, respond({ status: 202 }), {
      key: "slow",
      kind: "code",
      config: { code: "await sleep(50)\nresult = 1" },
    }),
  );

  const file = await open(import.meta.filename);
  await file.close();
  let finishSync;
  const slowDisk = new Promise((resolve) => (finishSync = resolve));
  const datasync = vi.spyOn(Object.getPrototypeOf(file), "datasync").mockReturnValue(slowDisk);
  onTestFinished(() => (finishSync(), datasync.mockRestore()));

  expect((await waiting.call("{}")).status).toBe(200);
  // Its history follows by itself.
  await expect.poll(() => datasync.mock.calls.length, PATIENTLY).toBe(1);

  const answered = [];
  const asked = [accepted.call("{}"), early.call("{}"), server.api.flows.create({ ...manual(), name: "Saved" })];
  for (const answer of asked) void answer.then(() => answered.push(answer));
  await expect.poll(async () => (await server.api.runs.list()).data.length, PATIENTLY).toBe(3);
  await expect.poll(async () => (await server.api.flows.list()).data.length, PATIENTLY).toBe(4);
  expect((await waiting.call("{}")).status).toBe(200);
  expect(answered).toEqual([]);
  finishSync();
  expect(await Promise.all(asked)).toMatchObject([{ status: 202 }, { status: 202 }, { name: "Saved" }]);
});
