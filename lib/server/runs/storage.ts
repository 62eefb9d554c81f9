import { setTimeout as sleep } from "node:timers/promises";
import { outageOf } from "../base/outage";
import { log, logFault } from "../base/log";

const RETRY_MS = 1000;

/** Keeps trying the writes that a full disk or a lost database refused, and knows whether any is stuck. */
export class Storage {
  readonly #stuck = new Map<unknown, string>();
  hasGivenUp = false;

  /** What is wrong, while a write is waiting for the database. */
  get outage(): string | undefined {
    return this.#stuck.size > 0 ? this.#stuck.values().next().value : undefined;
  }

  /** Rejects only on a fault that will not pass, or after `giveUp`. `onStuck` hears of each that may. */
  async retry<Result>(write: () => Promise<Result>, onStuck?: (error: unknown) => void): Promise<Result> {
    try {
      for (;;) {
        try {
          return await write();
        } catch (error) {
          const outage = outageOf(error);
          if (!outage || this.hasGivenUp) throw error;
          this.#stuck.set(write, outage);
          logFault("storing a run", error);
          onStuck?.(error);
          await sleep(RETRY_MS);
        }
      }
    } finally {
      if (this.#stuck.delete(write) && this.#stuck.size === 0 && !this.hasGivenUp)
        log("warn", "The database takes writes again.");
    }
  }

  giveUp(): void {
    this.hasGivenUp = true;
  }
}
