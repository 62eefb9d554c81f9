import { setTimeout as sleep } from "node:timers/promises";
import { startNodeRed } from "../node-red.mjs";
import { compare, formatMib } from "../table.mjs";
import { median } from "../timing.mjs";
import { callerOf, ORDER } from "../workloads.mjs";

const ROUNDS = 3;
const IDLE_MS = 5000;

async function startAndRest(server, path) {
  let startedAtMs;
  await server.restart(() => (startedAtMs = performance.now()));
  await callerOf(server, path, ORDER)();
  const tookMs = performance.now() - startedAtMs;
  await sleep(IDLE_MS);
  return { tookMs, mib: await server.memoryMib() };
}

export const footprint = {
  about: `from starting the process to W1's first answer, and the resident memory of all processes ${IDLE_MS / 1000} s later`,
  async measure(server) {
    const { path } = await server.deploy(ORDER.scripts.map((code) => ({ code })));
    const peer = await startNodeRed({ w1: ORDER.scripts });
    const [ours, theirs] = [[], []];
    try {
      for (let round = 0; round < ROUNDS; round++) {
        ours.push(await startAndRest(server, path));
        if (peer) theirs.push(await startAndRest(peer, "/w1"));
      }
    } finally {
      await peer?.stop();
    }
    const medians = (field) => [ours, theirs].map((starts) => median(starts.map((start) => start[field])));
    return [
      compare("Start to first answer", ...medians("tookMs"), { atMost: 2.5 }),
      compare("Idle memory", ...medians("mib"), { format: formatMib, atMost: 3 }),
    ];
  },
};
