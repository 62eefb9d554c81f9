// Each workload is scripts to chain, the body to post, and the answer that must come back.
import assert from "node:assert/strict";

const SUM = "reduce((sum, line) => sum + line.price * line.qty, 0)";
const lines = Array.from({ length: 20 }, (_, at) => ({ sku: `SKU-${at}`, price: at + 1, qty: 2 }));

export const ORDER = { scripts: [`result = { total: input.lines.${SUM} }`], input: { lines }, answer: { total: 420 } };

export const PYTHON_ORDER = {
  ...ORDER,
  scripts: ['result = {"total": sum(line["price"] * line["qty"] for line in input["lines"])}'],
};

export const chainOf = (length) => ({
  scripts: Array(length).fill(`result = { lines: last_output.lines, total: last_output.lines.${SUM} }`),
  input: { lines },
  answer: { lines, total: 420 },
});

const GROUP = `const groups = {}
for (const row of input.rows) {
  const group = (groups[row.region] ??= { count: 0, sum: 0 })
  group.count++
  group.sum += row.amount
}
result = groups`;

/** A row is about 100 bytes. */
export function rowsOf(count) {
  const rows = Array.from({ length: count }, (_, id) => ({
    id,
    region: `region-${id % 20}`,
    amount: id % 20,
    customer: `customer-${id}@example.com`,
    day: "2026-01-31",
  }));
  const groups = rows
    .slice(0, 20)
    .map(({ region, amount }) => [region, { count: count / 20, sum: (amount * count) / 20 }]);
  return { scripts: [GROUP], input: { rows }, answer: Object.fromEntries(groups) };
}

export const ENDLESS = { scripts: ["for (;;);"], input: {} };

/** One checked call. The texts are made once, so that the load costs the shared processors little. */
export function callerOf(server, path, { input, answer }) {
  const [body, expected] = [Buffer.from(JSON.stringify(input)), JSON.stringify(answer)];
  const call = async () => assert.equal(await server.send("POST", path, body), expected);
  return Object.assign(call, { url: `${server.url}${path}` });
}

/** Publishes a workload on Runnel, with `config` laid over each step's, and gives its caller. */
export async function publishWorkload(server, workload, config) {
  const { path } = await server.deploy(workload.scripts.map((code) => ({ code, ...config })));
  return callerOf(server, path, workload);
}
