import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { WebhookReply } from "@/lib/host";
import type { RunJournal } from "@/lib/engine/options";
import { waitingIn } from "@/lib/engine/suspending";
import { lazy } from "@/lib/flow/lazy";
import type { RunResult } from "@/lib/flow/record";
import { ApiError, type Run, type RunSummary } from "@/lib/sdk";
import type { Access } from "../project/auth/access";
import { Superseded } from "../db";
import type { Executor } from "./executor";
import { logFault } from "../base/log";
import type { Settings } from "../base/settings";
import { continueRun, leftOverOf } from "./continuation";
import { failureRunOf, hasFailureFlow } from "./failure-flow";
import { Journal } from "./journal";
import { presentSteps } from "../db/pass-summary";
import { createPassShelf } from "./pass-shelf";
import { RunFeed } from "./run-feed";
import { RunLedger, type LedgerParts, type RunOutcome } from "./run-ledger";
import type { RunQueue } from "./run-queue";
import { queueKeyOf, summaryOf, type RunRequest, type StartedRun } from "./run-request";
import { endTimes } from "./run-summary";
import { CANCELLED, HANDED_BACK, SERVER_FAULT, SERVER_STOPPED, type Stop } from "./stops";
import { createWaits } from "./waits";
import type { Family } from "./waits/sub-flows";
import { hasCaller } from "@/lib/sdk/runs";

/** A run that ends sooner is written once, at its end. A longer one is written now too, so that it is listed. */
const SHORT_RUN_MS = 200;

const NO_PLACE: ReturnType<RunQueue["enter"]> = { leave() {} };

/** A run that is already stored. With `stop`, it is only to be ended. */
export interface Stored {
  summary: RunSummary;
  journal: Journal;
  stop?: Stop;
  /** Its parent is waiting for it in this process, and lends it its place in the queue. */
  isForParent: boolean;
}

/**
 * running → over, or running → pausing → over. Until its turn comes, a running run's summary says `queued`.
 * One that is pausing starts no further step.
 */
type Phase = "running" | "pausing" | "over";

/**
 * waiting → answered → gone. A run whose caller is gone, or that never had one, is accepted: it is journalled as it
 * goes, and outlives its process.
 */
type CallerState = "waiting" | "answered" | "gone";

/** A run in this process, from its arrival until its end is stored, or it is suspended or handed back. */
export class ActiveRun implements StartedRun {
  readonly finished: Promise<void>;
  /** Never rejects, and waits out a database that is away. Gives nothing unless its end or suspension is stored. */
  readonly settled: Promise<{ failureRunId?: string } | undefined>;
  summary: RunSummary;

  readonly #abort = new AbortController();
  readonly #feed = new RunFeed();
  readonly #journal: Journal;
  readonly #ledger: RunLedger;
  readonly #shelf = lazy(() => createPassShelf(this.#journal.packer, () => this.#checkpoint()));
  readonly #keepPasses: RunJournal["keepPasses"] = (loop) => this.#shelf()(loop);
  #outcome: RunOutcome = { output: null, state: {}, steps: {} };
  #phase: Phase = "running";
  #caller: CallerState;
  #unsentReply?: WebhookReply;
  #firstRunId: string;
  /** Only a run that may be suspended has these. */
  readonly #waits?: ReturnType<typeof createWaits>;

  constructor(
    readonly request: RunRequest,
    private readonly services: LedgerParts & {
      access: Access;
      executor: Executor;
      family: Family;
      queue: RunQueue;
      settings: Settings;
    },
    stored?: Stored,
  ) {
    let finish = () => {};
    let giveUp: (error: unknown) => void = () => {};
    this.finished = new Promise((resolve, reject) => ([finish, giveUp] = [resolve, reject]));
    this.finished.catch(() => {});
    this.#caller = request.isAccepted ? "gone" : "waiting";
    this.#journal = stored?.journal ?? new Journal();
    this.#ledger = new RunLedger(services, request, stored !== undefined, giveUp);
    const { turn, leave } = stored?.isForParent
      ? NO_PLACE
      : services.queue.enter(queueKeyOf(request), this.#abort.signal);
    this.summary = stored?.summary ?? summaryOf(request, turn ? "queued" : "running");
    this.#firstRunId = request.continues ?? this.summary.id;
    if (stored?.stop) this.#abort.abort(stored.stop);
    if (waitingIn(request.flow).maySuspend)
      this.#waits = createWaits({
        ...services,
        request,
        run: { runId: this.summary.id, projectId: request.user.projectId, holder: services.holder },
        firstRunId: () => this.#firstRunId,
        isUnattended: () => this.#isAccepted && !(stored?.isForParent && request.parent?.isAttended),
        isHandedBack: () => this.#abort.signal.reason === HANDED_BACK,
        stored: (work) =>
          this.#ledger
            .withRow(this.summary, work)
            .catch((error: unknown) => (this.#stopOn(error), Promise.reject(error))),
      });

    this.settled = this.#execute(turn, stored !== undefined)
      .finally(leave)
      .then(() => this.#store())
      .then(
        (failureRunId) => (finish(), { failureRunId }),
        (error: unknown) => {
          if (!(error instanceof Superseded || error instanceof ApiError))
            logFault(`storing run ${this.summary.id}`, error);
          return void giveUp(error);
        },
      )
      .finally(() => this.#feed.end());
  }

  get #isAccepted(): boolean {
    return this.#caller === "gone";
  }

  get #isJournalled(): boolean {
    return this.#isAccepted || this.request.isJournalled === true;
  }

  async view(withPasses: boolean): Promise<Run> {
    const run = { ...this.summary, ...this.#outcome, steps: presentSteps(this.#outcome.steps, withPasses) };
    if (withPasses) run.steps = await this.services.db.runs.withPasses(this.request.user.projectId, run.id, run.steps);
    return run;
  }

  follow(signal: AbortSignal) {
    return this.#feed.follow(signal);
  }

  stored(): Promise<void> {
    return this.#phase === "over" && !this.#ledger.isOpened ? this.finished : this.#ledger.open(this.summary);
  }

  cancel(): void {
    this.#abort.abort(CANCELLED);
  }

  /** An accepted run starts no further step, so that stopping cuts none short. One that has yet to begin is handed back. */
  pause(evenIfRunning: boolean): void {
    if (!this.#isAccepted || this.#abort.signal.aborted) return;
    if (this.summary.status === "queued") this.interrupt();
    else if (evenIfRunning && this.#phase === "running") this.#phase = "pausing";
  }

  /** The process is stopping, or has lost the run. */
  interrupt(): void {
    this.#abort.abort(this.#isAccepted ? HANDED_BACK : SERVER_STOPPED);
  }

  async #execute(turn: Promise<void> | undefined, wasStored: boolean): Promise<void> {
    const { signal } = this.#abort;
    // An answer can come as soon as a link is out.
    if (this.request.storeFirst || this.#isJournalled || waitingIn(this.request.flow).hasLinks) await this.stored();
    const report = (error: unknown) => logFault(`storing run ${this.summary.id}`, error);
    const timer = setTimeout(() => this.stored().catch(report), SHORT_RUN_MS);
    if (turn) await turn;
    if (this.summary.status === "queued" && !signal.aborted) {
      this.summary = { ...this.summary, status: "running" };
      if (this.#ledger.isOpened) await this.#ledger.markRunning(this.summary).catch(this.#stopOn);
    }

    if (this.request.continues) await this.#inherit(this.request.continues).catch(this.#stopOn);
    if (wasStored || this.request.continues) await this.#waits?.rows.load().catch(() => {});

    const startedAtMs = performance.now() - this.#journal.elapsedMs;
    // A run that is stopped after a restart is still played, for the sake of the steps that it had finished.
    const { status, error, ...outcome } =
      signal.aborted && !this.#journal.isResumed ? { ...this.#outcome, ...CANCELLED } : await this.#runSteps();
    clearTimeout(timer);
    const ending = status === "cancelled" ? (signal.reason as Stop) : { status, error };
    this.#phase = "over";
    this.#outcome = outcome;
    this.summary = {
      ...this.summary,
      ...ending,
      ...(ending !== HANDED_BACK && status !== "waiting" && endTimes(startedAtMs)),
    };
  }

  async #store(): Promise<string | undefined> {
    const { request, summary } = this;
    const { storage } = this.services;
    if (summary.status === "queued") {
      await this.#ledger.release(summary);
      throw new ApiError(503, "UNAVAILABLE", `The server is stopping. Run ${summary.id} goes on after a restart.`);
    }
    if (this.#waits && summary.status === "waiting") {
      await this.#ledger.suspend(summary, this.#outcome, this.#journal, await this.#waits.rows.due());
      return void this.#sendReply();
    }
    if (this.#waits) await this.#waits.rows.close(() => true);
    const next =
      summary.status === "failed" && hasFailureFlow(request)
        ? await storage.retry(() => failureRunOf(this.services, request, summary))
        : undefined;
    const leftOver =
      summary.status === "succeeded" ? undefined : leftOverOf(summary.id, this.#firstRunId, this.#journal);
    await this.#ledger.end(summary, { ...this.#outcome, leftOver }, this.#journal, next);
    this.#sendReply();
    return next?.run.summary.id;
  }

  readonly #stopOn = (error: unknown): void => {
    if (error instanceof Superseded || this.services.storage.hasGivenUp) return this.interrupt();
    logFault(`storing run ${this.summary.id}`, error);
    this.#abort.abort(SERVER_FAULT);
  };

  #sendReply(): void {
    if (this.#unsentReply) this.request.respond?.(this.#unsentReply);
    this.#unsentReply = undefined;
  }

  /** A run that goes on after its answer has nobody waiting for it, so from then on it counts as accepted. */
  #respond(reply: WebhookReply): boolean {
    if (!hasCaller(this.request.source)) return true;
    if (this.#caller !== "waiting") return false;
    this.#caller = "answered";
    this.#unsentReply = reply;
    // When `respond` is the last step, this pause lets the run end, so that it is written once.
    setImmediate(() => {
      if (this.#phase === "over") return;
      this.#caller = "gone";
      this.#ledger.accept(this.summary, this.#journal).then(() => this.#sendReply(), this.#stopOn);
    });
    return true;
  }

  async #inherit(failedId: string): Promise<void> {
    const { services, request } = this;
    this.#firstRunId = await services.storage.retry(() =>
      continueRun(services, request, failedId, this.summary.id, this.#journal, this.#keepPasses),
    );
    await this.#waits?.rows.inherit(failedId, this.#firstRunId);
  }

  async #checkpoint(): Promise<void> {
    if (this.#phase !== "over")
      await this.#ledger.checkpoint(this.summary, this.#journal, !this.#isJournalled).catch(this.#stopOn);
  }

  async #holdIfPausing(): Promise<void> {
    const { signal } = this.#abort;
    if (this.#phase === "pausing" && !signal.aborted) await once(signal, "abort");
  }

  /** The journal as the engine sees it: written as it goes, once the run is accepted or if it asked for that. */
  #runJournal(): RunJournal {
    const journal = this.#journal;
    return {
      elapsedMs: journal.elapsedMs,
      find: (place) => journal.find(place),
      passesBegun: (loopTry) => journal.passesBegun(loopTry),
      keepPasses: this.#keepPasses,
      recall: (id) => journal.recall(id),
      forget: (place) => journal.forget(place),
      discard: (place) => journal.discard(place),
      add: (place, record, isPure) => {
        journal.add(place, record);
        // Whoever is shown a loop without its passes may ask for them at once.
        const isDue = this.#isJournalled ? !isPure : record.passCount !== undefined && !place.includes("/");
        return isDue ? this.#checkpoint().then(() => this.#holdIfPausing()) : undefined;
      },
      note: (place, id, value) => {
        journal.note(place, id, value, this.#isJournalled);
        // A step that ends within this turn takes its notes back, and is written once.
        return this.#isJournalled ? nextTurn().then(() => this.#checkpoint()) : undefined;
      },
    };
  }

  async #runSteps(): Promise<RunResult> {
    const { flowId, version, source } = this.request;
    // Rights may have changed while the run was waiting.
    const user = this.services.access.refresh(this.request.user);
    const { id: runId, createdAt } = this.summary;
    const { elapsedMs } = this.#journal;
    const environment = source === "manual" && version === null ? "test" : "production";
    const startedAt = elapsedMs > 0 ? createdAt : new Date().toISOString();
    try {
      return await this.services.executor.run({
        ...this.request,
        info: { runId, flowId, version, environment, startedAt, user },
        signal: this.#abort.signal,
        respond: (reply) => this.#respond(reply),
        journal: this.#runJournal(),
        waits: this.#waits?.forSteps,
        isOutputRead: () => this.#caller === "waiting" || this.request.parent?.isAwaited === true,
        keyPrefix: this.#firstRunId,
        stored: () => this.stored(),
        observer: {
          stepStarted: (place) => this.#feed.report(place),
          stepProgress: (key, text) => this.#feed.progress(key, text),
          stepReply: (key, text) => this.#feed.reply(key, text),
          stepFinished: (place, record) => {
            if (place.passes.length === 0) this.#outcome.steps[place.key] = record;
            this.#feed.report(place, record);
          },
        },
      });
    } catch (error) {
      logFault(`running ${runId}`, error);
      return { ...this.#outcome, status: "failed", error: SERVER_FAULT.error };
    }
  }
}
