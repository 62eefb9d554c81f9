import { setTimeout as sleep } from "node:timers/promises";

export const percentile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.floor(samples.length * share)];
export const median = (samples) => percentile(samples, 0.5);

export async function timeMs(work) {
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}

/** The samples of each piece of work. They take turns, so that a slow spell of the machine falls on all alike. */
export async function sampleInTurn(works, { rounds, pauseMs = 0 }) {
  const samples = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, work] of works.entries()) {
      if (pauseMs > 0) await sleep(pauseMs);
      samples[at].push(await timeMs(work));
    }
  }
  return samples;
}

/** Times the work this many times in a row. */
export const sample = async (work, rounds) => (await sampleInTurn([work], { rounds }))[0];

/** Keeps this many calls going while `goOn(count)` holds, and gives how many ended each second. */
export async function ratePerSecond(work, connections, goOn) {
  let count = 0;
  async function connection() {
    for (; goOn(count); count++) await work();
  }
  const tookMs = await timeMs(() => Promise.all(Array.from({ length: connections }, connection)));
  return (count * 1000) / tookMs;
}

export function forMs(durationMs) {
  const endMs = performance.now() + durationMs;
  return () => performance.now() < endMs;
}

/** Does the work, and gives how long it took and the most memory that the server's processes held meanwhile. */
export async function withPeakMemory(server, work) {
  let tookMs;
  let mib = 0;
  async function watch() {
    for (; tookMs === undefined; await sleep(100)) mib = Math.max(mib, await server.memoryMib());
  }
  await Promise.all([watch(), timeMs(work).then((ms) => (tookMs = ms))]);
  return { tookMs, mib };
}
