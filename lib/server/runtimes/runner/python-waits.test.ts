import { afterAll, expect, test, vi } from "vitest";
import { PATIENTLY, answer, busyPids, gate, openPool, owner, poolForTest } from "./testing/jobs";

const runtime = "pyodide";
const FETCH = "from runnel import fetch\nreply = fetch('https://a.test')\n";
const pool = openPool({ maxRunners: 2 });
afterAll(() => pool.close());

test("a script waits through C's frames, and one that timed out or was cancelled leaves its runner fit", async () => {
  const never = () => new Promise(() => {});
  const timedOut = await pool.script(FETCH, { runtime, bridge: never, limits: { timeoutMs: 200 } });
  expect(timedOut.error).toMatchObject({ reason: "timeout", line: 2 });

  const [held, stop] = [gate(), new AbortController()];
  const cancelled = pool.script(FETCH, { runtime, bridge: held.bridge, signal: stop.signal });
  await vi.waitUntil(() => held.calls, PATIENTLY);
  stop.abort();
  await expect(cancelled).rejects.toThrow();
  await vi.waitUntil(() => busyPids(pool).length === 0, PATIENTLY);

  const code = `import functools
from runnel import fetch
@functools.cache
def down(n): return down(n - 1) if n else fetch('https://a.test').json()
result = sorted([600, 2], key=down) + [down(0)]`;
  expect((await pool.script(code, { runtime, bridge: async () => answer(7) })).value).toEqual([600, 2, 7]);
});

test("a flow's waiting scripts share a process, each with its own state", async () => {
  const held = gate();
  const code = `import json\njson.mine = n\n${FETCH}result = json.mine`;
  const results = [0, 1, 2, 3].map((n) => pool.script(code, { runtime, names: { n }, bridge: held.bridge }));
  await vi.waitUntil(() => held.calls === 4, PATIENTLY);
  expect(busyPids(pool)).toHaveLength(1);
  held.open();
  expect((await Promise.all(results)).map(({ value }) => value)).toEqual([0, 1, 2, 3]);
});

test("flows that sleep, as many as the pool has runners, leave room for another", async () => {
  const small = poolForTest({ maxRunners: 2 });
  for (const flow of ["a", "a", "b", "b"])
    void small.script("import time\ntime.sleep(600)", { runtime, by: owner(flow), limits: { timeoutMs: 600_000 } });
  await vi.waitUntil(() => small.status().runners.filter(({ scripts }) => scripts === 2).length === 2, PATIENTLY);
  expect((await small.script("result = 1", { runtime, by: owner("other") })).value).toBe(1);
});
