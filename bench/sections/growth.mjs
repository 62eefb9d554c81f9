import assert from "node:assert/strict";
import { compare, formatMib } from "../table.mjs";
import { median, sample, withPeakMemory } from "../timing.mjs";
import { callerOf, chainOf, publishWorkload, rowsOf } from "../workloads.mjs";

async function publishLoop(server, count) {
  const body = { steps: [{ key: "double", kind: "code", config: { code: "result = item * 2" } }], edges: [] };
  const { path } = await server.deploy([{ kind: "loop", config: { items: "{{input.items}}", body } }]);
  const items = Array.from({ length: count }, (_, at) => at);
  return callerOf(server, path, { input: { items }, answer: items.map((item) => item * 2) });
}

const GROWTHS = [
  ["rows", 10_000, (server, count) => publishWorkload(server, rowsOf(count))],
  ["steps", 90, (server, count) => publishWorkload(server, chainOf(count))],
  ["loop items", 1000, publishLoop],
];

async function openLatestRunMs(server) {
  const [{ id }] = await server.api("GET", "/runs?limit=1");
  const open = async () => assert.equal((await server.api("GET", `/runs/${id}?passes=false`)).status, "succeeded");
  return median(await sample(open, 15));
}

export const growth = {
  about: "the median time of five runs, and the peak memory of all processes, with ten times the work",
  async measure(server) {
    const rows = [];
    for (const [what, count, publish] of GROWTHS) {
      const figures = [];
      for (const size of [count, 10 * count]) {
        await server.restart();
        const call = await publish(server, size);
        const { mib } = await withPeakMemory(server, () => sample(call, 3));
        figures.push({ ms: median(await sample(call, 5)), mib, openMs: await openLatestRunMs(server) });
      }
      const [small, large] = figures;
      const [name, options] = [`${10 * count} ${what}`, { against: `${count}`, atMost: 12 }];
      rows.push(
        compare(`${name}: time`, large.ms, small.ms, options),
        compare(`${name}: memory`, large.mib, small.mib, { ...options, format: formatMib }),
        compare(`${name}: reading the run`, large.openMs, small.openMs, options),
      );
    }
    return rows;
  },
};
