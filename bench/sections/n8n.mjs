import assert from "node:assert/strict";
import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";
import { callerOf, chainOf, publishWorkload } from "../workloads.mjs";

const node = (name, type, typeVersion, parameters) => ({
  name,
  type: `n8n-nodes-base.${type}`,
  typeVersion,
  parameters,
});

/** W2's work: Code and Set nodes in turn, after a webhook. */
function exportOf(length) {
  const total = "reduce((sum, line) => sum + line.price * line.qty, 0)";
  const nodes = Array.from({ length }, (_, at) => {
    const lines = at === 0 ? "$json.body.lines" : "$json.lines";
    if (at % 2 === 0)
      return node(`Code ${at}`, "code", 2, { jsCode: `return { lines: ${lines}, total: ${lines}.${total} }` });
    const assignments = [
      { name: "lines", type: "array", value: `={{ ${lines} }}` },
      { name: "total", type: "number", value: `={{ ${lines}.${total} }}` },
    ];
    return node(`Set ${at}`, "set", 3.4, { assignments: { assignments } });
  });
  nodes.unshift(node("Webhook", "webhook", 2, { httpMethod: "POST", path: "imported", responseMode: "lastNode" }));
  const wires = nodes
    .slice(1)
    .map(({ name }, at) => [nodes[at].name, { main: [[{ node: name, type: "main", index: 0 }]] }]);
  return {
    nodes: nodes.map((one, at) => ({ ...one, position: [at * 220, 0] })),
    connections: Object.fromEntries(wires),
  };
}

export const n8n = {
  about: "importing an n8n workflow, and an imported chain beside W2",
  async measure(server) {
    const source = exportOf(199);
    const importAll = async () =>
      assert.equal((await server.api("POST", "/flows/import", { source })).report.length, 200);
    const [importMs] = (await sampleInTurn([importAll], { rounds: 5 })).map(median);

    const { flow } = await server.api("POST", "/flows/import", { source: exportOf(10) });
    const { id } = await server.api("POST", "/flows", { flow });
    const { webhookPath } = await server.api("POST", `/flows/${id}/publish`, {});
    const calls = [callerOf(server, webhookPath, chainOf(10)), await publishWorkload(server, chainOf(10))];
    await sampleInTurn(calls, { rounds: 300 });
    const [importedMs, ownMs] = (await sampleInTurn(calls, { rounds: 300 })).map(median);
    return [
      { Measure: "Importing 200 nodes, p50", Result: formatMs(importMs), Target: "500 ms" },
      {
        Measure: "An imported chain of ten nodes, p50",
        Result: `${formatMs(importedMs)}, ${(importedMs / ownMs).toFixed(2)}× W2`,
        Target: "1.5×",
      },
    ];
  },
};
