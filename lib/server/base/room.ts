import { MEGABYTE } from "@/lib/flow/limits";
import { ApiError } from "@/lib/sdk";
import { collectGarbage } from "./collect-garbage";
import { Shares } from "./shares";

/** What is no larger needs no room, so it is never kept waiting. The limits on runs bound how many there are. */
export const SMALL_BYTES = 32_768;

/** How long a request waits for room. */
export const WAIT_MS = 10_000;

/** Loading this much takes several times as long as clearing up after it. */
const HUGE_BYTES = 16 * MEGABYTE;

export const noRoom = () =>
  new ApiError(503, "UNAVAILABLE", "The server holds as much large data as it may. Try again shortly.");

export interface Held<Value> {
  value: Value;
  /** Call it once, when the value is no longer in memory. */
  leave(): void;
}

/** Bounds the large values in memory. What one weighs is known only once it is loaded, so they load one at a time. */
export class Room {
  readonly #shares: Shares;
  readonly #waiting = new Set<{ key: string; admit(): void }>();
  #isLoading = false;
  #lastWeight = 0;

  constructor(readonly capacity: number) {
    this.#shares = new Shares(capacity);
  }

  hasRoom(key: string): boolean {
    return this.#shares.hasRoom(key);
  }

  /** Rejects with a 503 if `signal` aborts before there is room. */
  async hold<Value>(
    key: string,
    signal: AbortSignal,
    load: () => Promise<{ value: Value; weight: number }>,
  ): Promise<Held<Value>> {
    await this.#turn(key, signal);
    try {
      if (this.#lastWeight >= HUGE_BYTES) collectGarbage();
      this.#lastWeight = 0;
      const { value, weight } = await load();
      this.#lastWeight = weight;
      this.#shares.take(key, weight);
      return { value, leave: this.#leaving(key, weight) };
    } finally {
      // Other requests are answered between two loads.
      setImmediate(() => {
        this.#isLoading = false;
        this.#admitNext();
      });
    }
  }

  #leaving(key: string, weight: number) {
    return () => {
      this.#shares.take(key, -weight);
      this.#admitNext();
    };
  }

  #turn(key: string, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const giveUp = () => (this.#waiting.delete(waiter), reject(noRoom()));
      const waiter = { key, admit: () => (signal.removeEventListener("abort", giveUp), resolve()) };
      if (signal.aborted) return giveUp();
      signal.addEventListener("abort", giveUp);
      this.#waiting.add(waiter);
      this.#admitNext();
    });
  }

  #admitNext(): void {
    if (this.#isLoading) return;
    for (const waiter of this.#waiting) {
      if (!this.#shares.hasRoom(waiter.key)) continue;
      this.#isLoading = true;
      this.#waiting.delete(waiter);
      return waiter.admit();
    }
  }
}
