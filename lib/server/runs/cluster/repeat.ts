import { setTimeout as sleep } from "node:timers/promises";
import { logFault } from "../../base/log";

/** Does `work` now and after each pause, until the abort. It never rejects. */
export async function repeat(doing: string, pauseMs: number, signal: AbortSignal, work: () => Promise<unknown>) {
  while (!signal.aborted) {
    await work().catch((error: unknown) => logFault(doing, error));
    await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}
