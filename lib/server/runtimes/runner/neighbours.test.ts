/** @module-tag long */
import { describe, expect, test, vi } from "vitest";
import { READINGS } from "@/lib/actions/call";
import { PATIENTLY, answer, busyPids, gate, owner, poolForTest } from "./testing/jobs";

const pidsOf = (pool) => pool.status().runners.map(({ pid }) => pid);

/** Gives the process that the script ran in. */
async function pidOfCall(pool, by) {
  let pid;
  const bridge = async () => ((pid = pool.status().runners.find(({ scripts }) => scripts > 0).pid), answer(null));
  await pool.script("await ask()", { by, bridge });
  return pid;
}

test("more projects than the pool has places keep a runner each, and none has another's", async () => {
  const pool = poolForTest({ maxRunners: 4 });
  async function round() {
    const pids = [];
    for (const project of "abcdef") pids.push(await pidOfCall(pool, owner("flow", project)));
    return pids;
  }
  const first = await round();
  expect(new Set(first).size).toBe(6);
  expect(await round()).toEqual(first);
});

test("a new flow leaves another the runner that it has long been using", async () => {
  const pool = poolForTest();
  const home = await pidOfCall(pool, owner());
  for (let count = 0; count < 250; count++) await pool.script("result = 1");
  await vi.waitUntil(() => pool.status().runners.filter(({ pid }) => pid).length > 1, PATIENTLY);
  let flows = 0;
  async function runsElsewhere() {
    let pid;
    const bridge = async () => ((pid = busyPids(pool)[0]), answer(null));
    await pool.script("await ask()", { by: owner(`flow ${++flows}`), bridge });
    return pid !== home;
  }
  // The spare may still be starting.
  await vi.waitUntil(runsElsewhere, PATIENTLY);
  expect(await pidOfCall(pool, owner())).toBe(home);
});

test("kept runners give way, the stalest first, when they take too much memory", async () => {
  const pool = poolForTest({ maxRunners: 1 });
  const pids = [];
  do pids.push(await pidOfCall(pool, owner("flow", `project ${pids.length}`)));
  while (pidsOf(pool).includes(pids[0]) && pids.length < 12);
  expect(pidsOf(pool)).not.toContain(pids[0]);
  expect(pidsOf(pool)).toContain(pids.at(-1));
});

// Each of these is one operation, which its interpreter cannot interrupt.
const JAVASCRIPT = {
  stuck: 'await ask(); "a".repeat(1e7).indexOf("a".repeat(1e5) + "b")',
  steady: 'return [await (await fetch("/?" + Math.random() + Date.now())).json(), await ask()]',
  large: 'await fetch("/?" + "a".repeat(2 ** 20)); await ask()',
};
const ASK = "from runnel import fetch\nget = lambda query='': fetch('https://a.test/?' + query).json()\n";
const PYTHON = {
  stuck: `${ASK}get()\nsum(range(10**15))`,
  steady: `${ASK}import random, time\nresult = [get(str(random.random() + time.time())), get()]`,
  large: `${ASK}get("a" * 2**20)\nget()`,
};

describe.each([
  ["quickjs", JAVASCRIPT],
  ["pyodide", PYTHON],
])("on %s, a script that is stuck in a native call", (runtime, scripts) => {
  test("times out, while its neighbours go on or say why they cannot, and no call is made twice", async () => {
    const pool = poolForTest({ maxRunners: 2 });
    const [trigger, held] = [gate(), gate()];
    const options = { runtime, limits: { timeoutMs: 4000 } };
    const counting = () => {
      const bridge = vi.fn(async () => (bridge.mock.calls.length === 1 ? answer("first") : held.bridge()));
      return bridge;
    };
    const bridges = [counting(), counting()];
    const withReadings = async (method) => (method === READINGS ? null : bridges[0]());
    const steady = pool.script(scripts.steady, { ...options, bridge: withReadings });
    const large = pool.script(scripts.large, { ...options, bridge: bridges[1] });
    const stuck = pool.script(scripts.stuck, { ...options, bridge: trigger.bridge });
    await vi.waitUntil(() => held.calls === 2 && trigger.calls === 1, PATIENTLY);
    const { pid } = pool.status().runners.find(({ scripts }) => scripts >= 3);
    trigger.open();
    await vi.waitUntil(() => !pidsOf(pool).includes(pid), PATIENTLY);
    held.open();

    expect((await steady).value).toEqual(["first", null]);
    expect((await large).error).toMatchObject({ reason: "unavailable", message: expect.stringContaining("twice") });
    expect((await stuck).error.reason).toBe("timeout");
    expect([...bridges.map(({ mock }) => mock.calls.length), trigger.calls]).toEqual([2, 2, 1]);
  });
});
