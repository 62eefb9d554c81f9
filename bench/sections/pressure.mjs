import { formatMs } from "../table.mjs";
import { percentile, sampleInTurn, timeMs } from "../timing.mjs";

const WAITERS = 200;

export const pressure = {
  about: "the pool when scripts wait or never end",
  async measure(server) {
    const quick = await server.publish([{ code: "result = input.n + 1" }]);
    const waiting = await server.publish([{ code: "await sleep(1000)\nresult = input.n" }]);
    const endless = await server.publish([{ code: "for (;;);" }]);
    const p95Ms = async () => percentile((await sampleInTurn([() => quick({ n: 1 }, 2)], { rounds: 300 }))[0], 0.95);

    await p95Ms();
    const calmMs = await p95Ms();
    const waitedMs = await timeMs(() => Promise.all(Array.from({ length: WAITERS }, (_, n) => waiting({ n }, n))));
    // It has no answer to check: the server is stopped under it.
    endless({}).catch(() => {});
    const besideLoopMs = await p95Ms();
    return [
      { Work: `${WAITERS} runs that each wait 1 s, at once`, Time: formatMs(waitedMs), Target: "3000 ms" },
      { Work: "A one-step webhook, p95", Time: formatMs(calmMs), Target: "" },
      { Work: "The same beside an endless loop", Time: formatMs(besideLoopMs), Target: formatMs(5 * calmMs) },
    ];
  },
};
