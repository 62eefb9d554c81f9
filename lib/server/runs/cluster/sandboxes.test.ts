import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { openBus } from "../../db/bus";
import { newSandboxId, readMachineId } from "../../runtimes/container/sandbox-id";
import { hasPostgres, ownPostgres } from "../../testing/postgres";
import { removeFolder, scratchFolder } from "../../testing/scratch";
import { PATIENTLY } from "../../testing/use-server";
import { createForwarder, serveSandboxes } from "./sandboxes";
import { REPEAT_MS } from "./topics";

const LAG_MS = 2.5 * REPEAT_MS;
const RESULT = { ok: true, value: "kept" };

/** The bus of a process that is slow to read what comes for these topics. */
function lagging(bus, topics) {
  const slowly = (listen) => (topic, listener) =>
    listen(topic, topics.test(topic) ? (message) => sleep(LAG_MS).then(() => listener(message)) : listener);
  return { ...bus, listen: slowly(bus.listen), answer: slowly(bus.answer) };
}

async function twoMachines() {
  const [{ url }, folder] = [await ownPostgres(), scratchFolder()];
  const [near, far] = [await openBus(url, 30_000), await openBus(url, 30_000)];
  onTestFinished(() => Promise.all([near.close(), far.close()]).then(() => removeFolder(folder)));
  const job = { runtime: "container", container: { reuseId: newSandboxId(readMachineId(folder)) } };
  return {
    near,
    far,
    serve: (bus) => serveSandboxes(bus, { runOnThisMachine: async () => RESULT }, folder),
    forward: (bus, signal = new AbortController().signal) => createForwarder(bus)(job, { signal }),
  };
}

describe.skipIf(!hasPostgres)("a step that is sent to its sandbox's machine", () => {
  test("gets a result that it is slow to read, and then frees the worker", async () => {
    const { near, far, serve, forward } = await twoMachines();
    const topics = [];
    await serve({ ...far, listen: (topic, listener) => (topics.push(topic), far.listen(topic, listener)) });
    expect(await forward(lagging(near, /\.back$/))).toEqual(RESULT);
    await expect.poll(() => near.send(topics[0], {}), PATIENTLY).toBe(0);
  });

  test("waits for a worker that is busy", async () => {
    const { near, far, serve, forward } = await twoMachines();
    await serve(lagging(far, /^machine\./));
    expect(await forward(near)).toEqual(RESULT);
  });

  test("stops waiting when it is cancelled", async () => {
    const { near, far, serve, forward } = await twoMachines();
    const cancel = new AbortController();
    await serve({ ...far, answer: (topic) => far.listen(topic, () => cancel.abort(new Error("Cancelled"))) });
    await expect(forward(near, cancel.signal)).rejects.toThrow("Cancelled");
  });

  test("fails if the machine has no worker", async () => {
    const { near, forward } = await twoMachines();
    await expect(forward(near)).rejects.toThrow("has no worker running");
  });
});
