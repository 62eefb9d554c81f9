import { setTimeout as sleep } from "node:timers/promises";
import type { StepPlace } from "@/lib/flow/run-info";
import type { StepRecord } from "@/lib/flow/record";
import type { RunEvent } from "@/lib/sdk";
import { presentStep } from "../db/pass-summary";

// No screen shows more, and a loop of quick passes would otherwise flood its listeners.
const PAUSE_BETWEEN_BATCHES_MS = 30;

interface Progress {
  place: StepPlace;
  record?: StepRecord;
  progress?: string;
  reply?: string;
}

const toEvent = ({ place, record, progress, reply }: Progress): RunEvent =>
  record
    ? { type: "step-finished", ...place, record: presentStep(record, false) }
    : { type: "step-started", ...place, progress, ...(reply !== undefined && { reply }) };

/** Keeps only the latest news of each step, so neither a long run nor a slow listener makes memory grow. */
export class RunFeed {
  readonly #latest = new Map<string, Progress>();
  readonly #listeners = new Set<() => void>();
  #hasEnded = false;
  #replies = 0;

  report(place: StepPlace, record?: StepRecord, progress?: string, reply?: string): void {
    if (reply !== undefined) this.#replies++;
    // Deleting first keeps the map in the order of events.
    this.#latest.delete(place.key);
    this.#latest.set(place.key, { place, record, progress, reply });
    for (const wake of this.#listeners) wake();
  }

  progress(key: string, text?: string): void {
    const latest = this.#latest.get(key);
    if (latest && !latest.record) this.report(latest.place, undefined, text);
  }

  reply(key: string, text: string): void {
    const latest = this.#latest.get(key);
    if (latest && !latest.record) this.report(latest.place, undefined, undefined, text);
  }

  end(): void {
    this.#hasEnded = true;
    for (const wake of this.#listeners) wake();
  }

  /** Ends when the run does, or on abort. */
  async *follow(signal: AbortSignal): AsyncGenerator<RunEvent> {
    const sent = new WeakSet<Progress>();
    const unsent = () => [...this.#latest.values()].filter((progress) => !sent.has(progress));
    while (!signal.aborted) {
      const batch = unsent();
      const awaitsReply = this.#replies === 0;
      if (batch.length === 0 && this.#hasEnded) return;
      for (const progress of batch) {
        sent.add(progress);
        yield toEvent(progress);
      }
      if (batch.length === 0) await this.#next(signal, () => true);
      else if (!this.#hasEnded) await this.#pause(awaitsReply);
    }
  }

  /** The end of the run and the first word of a reply cut the pause short, so neither is held back. */
  async #pause(awaitsReply: boolean): Promise<void> {
    const isOver = () => this.#hasEnded || (awaitsReply && this.#replies > 0);
    if (isOver()) return;
    const over = new AbortController();
    const ended = this.#next(over.signal, isOver);
    await Promise.race([ended, sleep(PAUSE_BETWEEN_BATCHES_MS)]);
    over.abort();
  }

  #next(signal: AbortSignal, isWanted: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        if (!signal.aborted && !isWanted()) return;
        this.#listeners.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.#listeners.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
}
