import { setTimeout as sleep } from "node:timers/promises";
import { compare, formatMib } from "../table.mjs";
import { median, ratePerSecond, withPeakMemory } from "../timing.mjs";
import { ORDER, publishWorkload } from "../workloads.mjs";

const WAITERS = 200;
const SETTLE_MS = 2000;
const RUNS = 100_000;
const WARM_UP_RUNS = 20_000;

export const pressure = {
  about: "many runs at once on a server that has answered one call (median of three starts), and very many in a row",
  async measure(server) {
    const quick = await publishWorkload(server, ORDER);
    const waiting = await server.publish([{ code: "await sleep(1000)\nresult = input.n" }]);
    const waitAll = () => Promise.all(Array.from({ length: WAITERS }, (_, n) => waiting({ n }, n)));
    const bursts = [];
    for (let round = 0; round < 3; round++) {
      await quick();
      await sleep(SETTLE_MS);
      bursts.push(await withPeakMemory(server, waitAll));
      await server.restart();
    }
    const [tookMs, mib] = ["tookMs", "mib"].map((field) => median(bursts.map((burst) => burst[field])));

    const memoryAfter = (runs) => ratePerSecond(quick, 16, (count) => count < runs).then(server.memoryMib);
    const warmMib = await memoryAfter(WARM_UP_RUNS);
    const lastMib = await memoryAfter(RUNS - WARM_UP_RUNS);

    const waiters = `${WAITERS} runs that each wait 1 s`;
    return [
      compare(`${waiters}: time`, tookMs, 3000, { against: "Limit", atMost: 1 }),
      compare(`${waiters}: peak memory`, mib, 2048, { against: "Limit", atMost: 1, format: formatMib }),
      compare(`Memory after ${RUNS} runs`, lastMib, warmMib, {
        against: `After ${WARM_UP_RUNS}`,
        atMost: 1.1,
        format: formatMib,
      }),
    ];
  },
};
