import { sleep } from "@/lib/engine/sleep";
import { placeId } from "@/lib/flow/record";
import { Suspended, SUSPEND_FROM_MS, type Waiter, type WaitKind } from "@/lib/flow/waiting";
import type { Answered, Question } from "@/lib/steps/answer";
import { Superseded, type Database } from "../../db";
import { WAKE, type Holding, type WaitRow } from "../../db/wait-store";

/** While a run is in memory and waits, it looks for answers this often. Any process may have taken one. */
const LOOK_MS = 100;

export interface WaitingParts {
  db: Database;
  run: Holding;
  /** Does the work once the run has a row, and waits out a database that is away. A failure stops the run. */
  stored<Result>(work: () => Promise<Result>): Promise<Result>;
  cancelChild(runId: string): Promise<void>;
}

const idOf = ({ place, turn }: Pick<WaitRow, "place" | "turn">) => `${place} ${turn}`;

/** A back-off has a row of its own, since the step may also be one that waits. */
export const RETRY_PLACE = "#retry";

export const placeOf = ({ place: { key, passes } }: Pick<Waiter, "place">): string => placeId(key, passes);

/** One run's waits, for as long as the run is in memory. */
export class StoredWaits {
  readonly #rows = new Map<string, WaitRow>();
  readonly #watched = new Set<WaitRow>();
  /** Those whose steps ended as waiting. */
  readonly #suspended = new Set<WaitRow>();
  #answers = { count: 0, ids: new Set<string>() };
  #look?: { atMs: number; done: Promise<void> };

  constructor(private readonly parts: WaitingParts) {}

  /** For a run that was stored before, or that continues another. */
  async load(): Promise<void> {
    const { db, run, stored } = this.parts;
    for (const row of await stored(() => db.waits.ofRun(run.runId))) this.set(row);
  }

  inherit(failedId: string, firstRunId: string): Promise<void> {
    const { db, run, stored } = this.parts;
    return stored(() => db.waits.inherit(run, failedId, firstRunId));
  }

  get(place: string): WaitRow | undefined {
    return this.#rows.get(place);
  }

  set(row: WaitRow): WaitRow {
    this.#rows.set(row.place, row);
    return row;
  }

  /** The row of this very try, when it has started again. */
  own(place: string, { turn }: Waiter): WaitRow | undefined {
    const row = this.#rows.get(place);
    return row?.turn === turn && row.state !== "closed" ? row : undefined;
  }

  async pause(waiter: Waiter, kind: "wait" | "retry", delayMs: number): Promise<void> {
    const place = placeOf(waiter) + (kind === "retry" ? RETRY_PLACE : "");
    const own = this.own(place, waiter);
    if (own || delayMs >= SUSPEND_FROM_MS)
      return this.until(waiter, own ?? (await this.#open(waiter, place, kind, delayMs)));
    await sleep(delayMs, waiter.signal);
    waiter.signal.throwIfAborted();
  }

  async answer(waiter: Waiter, forMs: number, question?: Question): Promise<Answered> {
    const { db, run, stored } = this.parts;
    const place = placeOf(waiter);
    const kind = question ? "approval" : "callback";
    const row = this.own(place, waiter) ?? (await this.#open(waiter, place, kind, forMs, question));
    await this.until(waiter, row);
    if (row.state !== "answered") return { expiredAt: new Date(row.dueAtMs ?? 0).toISOString() };
    return { answer: await stored(() => db.waits.answerOf(run.runId, place)) };
  }

  /** Resolves once the wait is over. Rejects when the step is stopped or suspended. */
  async until(waiter: Waiter, row: WaitRow): Promise<void> {
    if (await this.#isOver(row)) return;
    const watch = async (signal: AbortSignal) => {
      do {
        signal.throwIfAborted();
        await sleep(Math.min((row.dueAtMs ?? Infinity) - Date.now(), LOOK_MS), signal);
        if (!signal.aborted) await this.#lookAgain(LOOK_MS / 2);
      } while (!(await this.#isOver(row)));
    };
    const isShort = (row.dueAtMs ?? Infinity) - row.sinceMs < SUSPEND_FROM_MS;
    this.#watched.add(row);
    try {
      await (isShort ? watch(waiter.signal) : waiter.park(watch));
    } catch (thrown) {
      if (thrown instanceof Suspended) this.#suspended.add(row);
      throw thrown;
    } finally {
      this.#watched.delete(row);
    }
  }

  /** Whether a step that still waits in memory has its answer. */
  async hasNews(): Promise<boolean> {
    await this.#lookAgain().catch(() => {});
    return [...this.#watched].some((row) => this.#answers.ids.has(idOf(row)));
  }

  /** Ends the open waits that `isOver` picks: their links expire, and the runs that they wait for are cancelled. */
  async close(isOver: (row: WaitRow) => boolean): Promise<void> {
    const { db, run, stored, cancelChild } = this.parts;
    for (const row of this.#rows.values()) {
      if (row.state !== "open" || !isOver(row)) continue;
      this.#suspended.delete(row);
      // In this order, a crash in between still finds the child.
      if (row.childRunId) await cancelChild(row.childRunId);
      row.state = (await stored(() => db.waits.end(run, row.place, "closed"))) ?? "closed";
    }
  }

  /** When the run, which is about to be suspended, is due, unless its count of answers turns out to be another. */
  async due(): Promise<{ wakeAtMs: number; answers: number }> {
    await this.close((row) => !this.#suspended.has(row));
    await this.#lookAgain();
    const { count, ids } = this.#answers;
    let wakeAtMs = WAKE.never;
    for (const row of this.#suspended)
      wakeAtMs = Math.min(wakeAtMs, ids.has(idOf(row)) ? WAKE.atOnce : (row.dueAtMs ?? WAKE.never));
    return { wakeAtMs, answers: count };
  }

  async store(row: WaitRow, question?: Question): Promise<WaitRow> {
    const { db, run, stored } = this.parts;
    return this.set(
      await stored(async () => (await db.waits.open(run, row, question)) ?? Promise.reject(new Superseded())),
    );
  }

  #open({ turn }: Waiter, place: string, kind: WaitKind, forMs: number, question?: Question): Promise<WaitRow> {
    const sinceMs = Date.now();
    return this.store(
      { place, kind, state: "open", turn, sinceMs, dueAtMs: sinceMs + forMs, childRunId: null },
      question,
    );
  }

  async #isOver(row: WaitRow): Promise<boolean> {
    const { db, run, stored } = this.parts;
    if (row.state !== "open") return true;
    if (this.#answers.ids.has(idOf(row))) row.state = "answered";
    else if (Date.now() >= (row.dueAtMs ?? Infinity))
      row.state = await stored(async () => {
        const state = await db.waits.end(run, row.place, "expired");
        return state && state !== "open" ? state : Promise.reject(new Superseded());
      });
    return row.state !== "open";
  }

  /** Looks take turns, so that an older count never replaces a newer one. */
  #lookAgain(unlessWithinMs = 0): Promise<void> {
    const { db, run, stored } = this.parts;
    if (this.#look && performance.now() - this.#look.atMs < unlessWithinMs) return this.#look.done;
    const read = async () => {
      const news = await stored(() => db.waits.news(run.runId, this.#answers.count));
      if (news) this.#answers = { count: news.count, ids: new Set(news.answered.map(idOf)) };
    };
    this.#look = { atMs: performance.now(), done: this.#look?.done.then(read, read) ?? read() };
    return this.#look.done;
  }
}
