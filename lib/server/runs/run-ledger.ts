import { bodyOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import type { RunResult } from "@/lib/flow/record";
import type { RunSummary } from "@/lib/sdk";
import type { Database, Opening } from "../db";
import type { Hide } from "../db/concealer";
import type { RunWrite } from "../db/run-writer";
import type { Part } from "../db/value-table";
import type { Journal } from "./journal";
import { isPromised, openingOf, type RunRequest } from "./run-request";
import type { Storage } from "./storage";

export interface LedgerParts {
  db: Database;
  storage: Storage;
  /** This process, as the holder of its runs. */
  holder: string;
}

type Due = Parameters<Database["pending"]["suspend"]>[2];

export type RunOutcome = Pick<RunResult, "output" | "state" | "steps">;

/** One run's writes, which go one at a time. All but `open` wait out a database that is away. */
export class RunLedger {
  #opening?: Promise<void>;
  #lastWrite?: Promise<unknown>;

  constructor(
    private readonly parts: LedgerParts,
    private readonly request: RunRequest,
    private hasRow: boolean,
    private readonly onStuck: (error: unknown) => void,
  ) {}

  get isOpened(): boolean {
    return this.hasRow || this.#opening !== undefined;
  }

  async open(summary: RunSummary): Promise<void> {
    if (!this.hasRow) await (this.#opening ??= this.#inTurn(() => this.#open(summary)));
  }

  /** For the reads and writes of the run's waits, which need its row and no turn. */
  async withRow<Result>(summary: RunSummary, work: () => Promise<Result>): Promise<Result> {
    if (!this.hasRow) await this.#inTurn(() => this.#retry(() => this.#open(summary)));
    return this.#retry(work);
  }

  markRunning({ id }: RunSummary): Promise<unknown> {
    return this.#inTurn(() => this.#retry(() => this.parts.db.pending.markRunning(id)));
  }

  /** Writes what the journal has gained since the last time. What it gains meanwhile shares the next commit. */
  checkpoint(summary: RunSummary, journal: Journal, mayLag: boolean): Promise<void> {
    const { db, holder } = this.parts;
    return this.#inTurn(async () => {
      if (!this.hasRow) await this.#retry(() => this.#open(summary));
      const hide = await db.concealer.hiderFor(this.request.user.projectId, this.request.ctx ?? {});
      const { entries, parts } = journal.takeUnwritten();
      const hidden = entries.map((entry) => ({ ...entry, text: hide(entry.text) }));
      await this.#retry(() => this.#addParts(summary, parts, hide));
      await this.#retry(() => db.pending.addSteps(summary.id, holder, hidden, { mayLag }));
    });
  }

  /** Makes a run that began with a waiting caller outlive a crash. */
  accept(summary: RunSummary, journal: Journal): Promise<void> {
    const { db, holder } = this.parts;
    // The second write takes the first to the disk with it.
    const written = this.checkpoint(summary, journal, true);
    return this.#inTurn(() => written.then(() => this.#retry(() => db.pending.accept(summary.id, holder))));
  }

  release({ id }: RunSummary): Promise<void> {
    return this.#inTurn(() => this.#retry(() => this.parts.db.pending.release(id, this.parts.holder)));
  }

  /** Makes the run outlive its process, whether or not it was journalled so far. */
  async suspend(summary: RunSummary, outcome: RunOutcome, journal: Journal, due: Due): Promise<void> {
    const { db, holder } = this.parts;
    await this.checkpoint(summary, journal, true);
    await this.#inTurn(() => {
      const run = { ...this.#writeOf(summary, outcome, journal), mayLag: false };
      return this.#retry(() => db.pending.suspend(run, holder, due));
    });
  }

  end(summary: RunSummary, outcome: RunOutcome & { leftOver?: Json }, journal: Journal, next?: Opening): Promise<void> {
    const { db, holder } = this.parts;
    return this.#inTurn(() => {
      const run = this.#writeOf(summary, outcome, journal);
      return this.#retry(() => db.pending.end(run, holder, next));
    });
  }

  #writeOf(summary: RunSummary, outcome: RunOutcome, journal: Journal): RunWrite {
    const { user, flow, origin, givenFiles, ctx = {} } = this.request;
    const unwritten = journal.takeParts();
    return {
      projectId: user.projectId,
      summary,
      content: { ctx, ...outcome },
      mayLag: !isPromised(this.request) && summary.status !== "cancelled",
      ...(this.hasRow
        ? { addParts: (parts, hide) => this.#addParts(summary, [...unwritten, ...parts], hide) }
        : { first: { flow, origin, givenFiles } }),
    };
  }

  async #open(summary: RunSummary): Promise<void> {
    if (this.hasRow) return;
    await this.parts.db.pending.open(openingOf(this.request, summary, this.parts.holder));
    this.hasRow = true;
  }

  #addParts({ id: runId }: RunSummary, parts: Part[], hide: Hide): Promise<void> {
    const { db, holder } = this.parts;
    return db.runs.parts.add(parts, { runId, holder, hide, inPieces: this.request.flow.steps.some(bodyOf) });
  }

  #retry<Result>(write: () => Promise<Result>): Promise<Result> {
    return this.parts.storage.retry(write, this.onStuck);
  }

  #inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
    return (this.#lastWrite = this.#lastWrite?.then(write, write) ?? write());
  }
}
