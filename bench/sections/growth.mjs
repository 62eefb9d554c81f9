import assert from "node:assert/strict";
import { compare, formatMib } from "../table.mjs";
import { median, sample, sampleInTurn, withPeakMemory } from "../timing.mjs";
import { callerOf, chainOf, publishWorkload, rowsOf } from "../workloads.mjs";

async function publishLoop(server, count) {
  const body = { steps: [{ key: "double", kind: "code", config: { code: "result = item * 2" } }], edges: [] };
  const { path } = await server.deploy([{ kind: "loop", config: { items: "{{input.items}}", body } }]);
  const items = Array.from({ length: count }, (_, at) => at);
  return callerOf(server, path, { input: { items }, answer: items.map((item) => item * 2) });
}

async function publishEach(server, count) {
  const { path } = await server.deploy([
    { kind: "code", config: { style: "n8n", each: true, code: "return { n: $json.n * 2 }" } },
    {
      kind: "code",
      config: { style: "n8n", code: "return { sum: items.reduce((sum, { json }) => sum + json.n, 0) }" },
    },
  ]);
  const input = Array.from({ length: count }, (_, n) => ({ n }));
  return callerOf(server, path, { input, answer: [{ json: { sum: count * (count - 1) } }] });
}

const GROWTHS = [
  ["rows", 10_000, (server, count) => publishWorkload(server, rowsOf(count))],
  ["steps", 90, (server, count) => publishWorkload(server, chainOf(count))],
  ["loop items", 1000, publishLoop],
  ["items in the n8n style, for each", 1000, publishEach],
];

async function openerOfLatestRun(server) {
  const [{ id }] = await server.api("GET", "/runs?limit=1");
  return async () => assert.equal((await server.api("GET", `/runs/${id}?passes=false`)).status, "succeeded");
}

export const growth = {
  about: "the median time of five runs, and the peak memory of all processes, with ten times the work",
  async measure(server) {
    const rows = [];
    for (const [what, count, publish] of GROWTHS) {
      const [calls, openers, mibs] = [[], [], []];
      for (const size of [count, 10 * count]) {
        await server.restart();
        const call = await publish(server, size);
        mibs.unshift((await withPeakMemory(server, () => sample(call, 3))).mib);
        openers.unshift(await openerOfLatestRun(server));
        calls.unshift(call);
      }
      const medians = async (works) => (await sampleInTurn(works, { rounds: 5, pauseMs: 200 })).map(median);
      const [name, options] = [`${10 * count} ${what}`, { against: `${count}`, atMost: 12 }];
      rows.push(
        compare(`${name}: time`, ...(await medians(calls)), options),
        compare(`${name}: memory`, ...mibs, { ...options, format: formatMib }),
        compare(`${name}: reading the run`, ...(await medians(openers)), options),
      );
    }
    return rows;
  },
};
