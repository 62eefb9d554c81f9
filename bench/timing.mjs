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
