/** @module-tag long */
import { expect, test, vi } from "vitest";
import { PATIENTLY, answer, busyPids, gate, owner, poolForTest } from "./testing/jobs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const FOREVER = { timeoutMs: 600_000 };

test("hundreds of waiting scripts share a few processes", async () => {
  const [pool, held] = [poolForTest({ maxRunners: 12 }), gate()];
  const results = times(200, (index) =>
    pool.script("await ask(); return index", { names: { index }, bridge: held.bridge }),
  );
  await vi.waitUntil(() => held.calls === 200, PATIENTLY);
  expect(busyPids(pool).length).toBeLessThanOrEqual(3);
  held.open();
  expect((await Promise.all(results)).map(({ value }) => value)).toEqual(times(200, (index) => index));
});

test("waiting scripts within their flow's share have a process each", async () => {
  const [pool, held] = [poolForTest({ maxRunners: 12 }), gate()];
  const results = times(3, () => pool.script("await ask()", { bridge: held.bridge }));
  await vi.waitUntil(() => held.calls === 3, PATIENTLY);
  expect(busyPids(pool)).toHaveLength(3);
  held.open();
  await Promise.all(results);
});

test("an endless loop that joins waiting scripts is moved out of their way", async () => {
  const [pool, held] = [poolForTest({ maxRunners: 4 }), gate()];
  const waiting = times(3, () => pool.script("await ask(); return 'done'", { bridge: held.bridge }));
  await vi.waitUntil(() => held.calls === 3, PATIENTLY);
  void pool.script("for (;;);", { limits: FOREVER });
  await vi.waitUntil(() => pool.status().runners.some(({ scripts }) => scripts === 4), PATIENTLY);
  held.open();
  expect((await Promise.all(waiting)).map(({ value }) => value)).toEqual(["done", "done", "done"]);
});

test("a loop that cannot be moved, having called out, does not use up its neighbours' time", async () => {
  const [pool, first, second] = [poolForTest({ maxRunners: 2 }), gate(), gate()];
  const hog = pool.script("await ask(); for (;;);", { bridge: first.bridge, limits: { cpuMs: 3000 } });
  await vi.waitUntil(() => first.calls, PATIENTLY);
  const bridge = () => (first.open(), hog.then(second.bridge));
  const neighbour = pool.script("await ask(); return 'done'", { bridge, limits: { timeoutMs: 2000 } });
  second.open();
  expect((await hog).error.code).toBe("TIMEOUT");
  expect((await neighbour).value).toBe("done");
  expect([first.calls, second.calls]).toEqual([1, 1]);
});

test("endless loops in one flow leave runners for the others", async () => {
  const pool = poolForTest({ maxRunners: 4 });
  times(50, () => pool.script("for (;;);", { limits: FOREVER, by: owner("looping") }));
  expect((await pool.script("return 1", { by: owner("other") })).value).toBe(1);
  expect(pool.status().queued).toBe(49);
});

test("a project with many busy flows leaves a runner for another project", async () => {
  const [pool, held] = [poolForTest({ maxRunners: 4 }), gate()];
  const greedy = times(12, (flow) =>
    pool.script("await ask(); return 1", { bridge: held.bridge, by: owner(`flow ${flow}`, "greedy") }),
  );
  await vi.waitUntil(() => held.calls === 7, PATIENTLY);
  expect((await pool.script("return 2", { by: owner("flow", "modest") })).value).toBe(2);
  expect(held.calls).toBe(7);
  expect(busyPids(pool)).toHaveLength(7);
  held.open();
  expect((await Promise.all(greedy)).map(({ value }) => value)).toEqual(Array(12).fill(1));
});

test("time in the queue is not charged, and a cancelled script never starts", async () => {
  const [pool, held, stop] = [poolForTest({ maxRunners: 2 }), gate(), new AbortController()];
  const runtime = "v8";
  const ahead = pool.script("await sleep(1200)", { runtime });
  const cancelled = pool.script("await ask()", { runtime, signal: stop.signal, bridge: held.bridge });
  const behind = pool.script("return 1", { runtime, limits: { timeoutMs: 800 } });
  stop.abort();
  await expect(cancelled).rejects.toThrow();
  expect(await Promise.race([ahead.then(() => "ahead"), behind]), "the order").toBe("ahead");
  expect((await behind).value).toBe(1);
  expect(held.calls).toBe(0);
});

test("a script's tool finds a runner even when its callers hold them all", async () => {
  const pool = poolForTest({ maxRunners: 1 });
  const nested = (depth) =>
    pool.script(depth === 2 ? "return 0" : "return 1 + await ask()", {
      runtime: "v8",
      depth,
      bridge: async () => answer((await nested(depth + 1)).value),
    });
  expect((await nested(0)).value).toBe(2);
});

test("idle runners are released, and a blank spare stays", async () => {
  const [pool, held] = [poolForTest({ idleMs: 100 }), gate()];
  const results = times(2, () => pool.script("await ask()", { bridge: held.bridge }));
  await vi.waitUntil(() => held.calls === 2, PATIENTLY);
  const used = busyPids(pool);
  held.open();
  await Promise.all(results);
  await vi.waitUntil(() => pool.status().runners.length === 1, PATIENTLY);
  expect(used).not.toContain(pool.status().runners[0].pid);
});

test("closing fails what is running and what is queued, and leaves no process", async () => {
  const [pool, held] = [poolForTest({ maxRunners: 2 }), gate()];
  const results = times(3, () => pool.script("await ask()", { runtime: "v8", bridge: held.bridge }));
  await vi.waitUntil(() => held.calls, PATIENTLY);
  await pool.close();
  expect((await Promise.all(results)).map(({ error }) => error.message)).toEqual(
    Array(3).fill("The server is shutting down."),
  );
  expect(pool.status().runners).toEqual([]);
});
