import { setTimeout as sleep } from "node:timers/promises";
import { startNodeRed } from "../node-red.mjs";
import { compare } from "../table.mjs";
import { forMs, median, percentile, ratePerSecond, sample } from "../timing.mjs";
import { callerOf, chainOf, ENDLESS, ORDER, publishWorkload, PYTHON_ORDER, rowsOf } from "../workloads.mjs";
import { rateByWrk } from "../wrk.mjs";

const SHARED = { w1: ORDER, w2: chainOf(10), w3: rowsOf(10_000) };
const MIN_ROUNDS = 3;
/** A quick round is over within one slow spell of the machine, so rounds go on for this long. */
const MIN_MS = 20_000;
const REQUESTS = 300;
const CONNECTIONS = 16;
const LOAD_SECONDS = 10;
const WARM_UP_MS = 5000;
const FIRST_CALLS = 50;

const p50 = async (call) => median(await sample(call, REQUESTS));
const p95 = async (call) => percentile(await sample(call, REQUESTS), 0.95);
const rate = ({ url }) => rateByWrk(url, ORDER.input, { connections: CONNECTIONS, seconds: LOAD_SECONDS });

/** The median figure of each caller, over rounds in which they take turns. An absent caller has none. */
async function interleave(measure, ...calls) {
  const figures = calls.map(() => []);
  for (const call of calls) if (call) await ratePerSecond(call, 1, forMs(WARM_UP_MS));
  for (let round = 0, goOn = forMs(MIN_MS); round < MIN_ROUNDS || goOn(); round++)
    for (const [at, call] of calls.entries()) if (call) figures[at].push(await measure(call));
  return figures.map(median);
}

async function measureBeside(server, peer) {
  const theirs = (name) => peer && callerOf(peer, `/${name}`, SHARED[name]);
  const ours = (workload, config) => publishWorkload(server, workload, config);
  const w1 = await ours(SHARED.w1);
  // Users have opened the editor, whose framework is loaded by the first request for a page.
  await server.send("GET", "/sign-in");

  const perSecond = await interleave(rate, w1, theirs("w1"));
  const one = await interleave(p50, w1, theirs("w1"));
  const ten = await interleave(p50, await ours(SHARED.w2), theirs("w2"));
  const onV8 = await ours(SHARED.w3, { runtime: "v8" });
  const [quickjsMs, v8Ms, theirMs] = await interleave(p50, await ours(SHARED.w3), onV8, theirs("w3"));
  const w4 = await ours(PYTHON_ORDER, { language: "python" });
  await sample(w4, FIRST_CALLS);
  const early = [await p50(w4), await p50(w1)];
  const python = await interleave(p50, w4, w1);

  const [calmMs] = await interleave(p95, w1);
  const endless = await ours(ENDLESS);
  let isLooping = true;
  // It has no answer to check, and is called again whenever its time limit ends it.
  const loopOn = () => isLooping && endless().then(loopOn, loopOn);
  loopOn();
  await sleep(100);
  const atFirstMs = median([await p95(w1), await p95(w1), await p95(w1)]);
  const [besideLoopMs] = await interleave(p95, w1).finally(() => (isLooping = false));

  return [
    compare("W1: one step, p50", ...one, { atMost: 3 }),
    compare("W1: runs a second", ...perSecond, { format: (count) => count.toFixed(0), atLeast: 1 / 4 }),
    compare("W2: ten steps, p50", ...ten, { atMost: 8 }),
    compare("W3: 1 MB on quickjs, p50", quickjsMs, theirMs, { atMost: 4 }),
    compare("W3: 1 MB on v8, p50", v8Ms, theirMs, { atMost: 4 }),
    compare("W4: W1 in Python, p50", ...python, { against: "W1", atMost: 2 }),
    compare(`W4 after only ${FIRST_CALLS} calls, p50`, ...early, { against: "W1", atMost: 2 }),
    compare("W5: W1 beside an endless loop, p95", besideLoopMs, calmMs, { against: "W1", atMost: 2 }),
    compare(`W5 in its first ${3 * REQUESTS} calls, p95`, atFirstMs, calmMs, { against: "W1", atMost: 2 }),
  ];
}

export const webhooks = {
  about: `medians of at least ${MIN_ROUNDS} rounds, each of ${REQUESTS} requests in a row or of ${CONNECTIONS} connections by wrk for ${LOAD_SECONDS} s`,
  async measure(server) {
    const peer = await startNodeRed(
      Object.fromEntries(Object.entries(SHARED).map(([name, one]) => [name, one.scripts])),
    );
    return measureBeside(server, peer).finally(() => peer?.stop());
  },
};
