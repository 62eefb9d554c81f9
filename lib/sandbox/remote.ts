// The caller's end of the protocol. A script may have taken over the host, so every report is checked, and none can
// be repeated without limit.
import type { Failure } from "@/lib/flow/failure";
import type { LogLine } from "@/lib/flow/record";
import { Roster } from "@/lib/flow/roster";
import { StepError, failure, messageOf } from "@/lib/flow/step-error";
import { MAX_LOG_LINES, type Source } from "@/lib/script/job";
import { BOUNDS, type Command, type Report } from "./protocol";
import { reportSchema } from "./report-schema";
import type { Body, GuestJob, GuestOutcome, Packet, Reads } from "./sandbox";

export interface Channel {
  send(command: Command): void;
  readAsset(path: string): Promise<Uint8Array<ArrayBuffer>>;
  /** The host is warm. */
  ready?(): void;
  /** Called once. The host must now be ended, if it has not ended itself. */
  closed(cause: Failure): void;
}

/** Exactly one of `done`, `evicted`, `dropped` and `lost` is called, and nothing after it. */
export interface RunListener {
  started(): void;
  log(line: LogLine): void;
  call(method: string, input: Packet): Promise<Packet>;
  done(outcome: GuestOutcome): void;
  lost(cause: Failure): void;
  /** Given by a caller that can start the run again elsewhere. */
  evicted?(): void;
  waiting?(): void;
  /** Given by a caller whose job has a probe. */
  finding?(json: string): void;
  /** Set by a caller that times the run from when it is sent. If it is soon over, `started` is not called. */
  isRoutine?: boolean;
  /** Given for a routine run that follows another. That one has turned out to last, so this one will not begin. */
  dropped?(): void;
  fedFor?: string;
}

interface OpenRun {
  id: number;
  listener: RunListener;
  phase: "sent" | "started" | "waiting";
  logCount: number;
  openCalls: number;
}

export const brokenProtocol = (problem: string): Failure =>
  failure("unavailable", `The sandbox was stopped because it sent ${problem}.`);

type Answer = { body: Body; content?: Body };

export async function answerCall(
  { method, body, content, readings }: Omit<Report & { type: "call" }, "id">,
  listener: Pick<RunListener, "call">,
): Promise<Answer> {
  const answer = await listener.call(method, { json: body, content, readings });
  return { body: answer.json, content: answer.content };
}

/** The command that settles a question, by what `work` gives or throws. */
export async function settleQuestion(question: number, work: () => Promise<Answer>): Promise<Command> {
  try {
    return { type: "answer", question, ...(await work()) };
  } catch (error) {
    const reason = error instanceof StepError ? error.failure.reason : undefined;
    return { type: "refusal", question, message: messageOf(error), reason };
  }
}

export class RemoteSandbox {
  private readonly runs = new Roster<number, OpenRun>();
  private readonly inspections = new Map<number, { resolve(reads: Reads): void; reject(error: Error): void }>();
  private lastId = 0;
  private assetCount = 0;
  private warmUpsDue = 1;
  private cause?: Failure;

  constructor(private readonly channel: Channel) {}

  get isClosed(): boolean {
    return this.cause !== undefined;
  }

  get isWarm(): boolean {
    return this.warmUpsDue === 0;
  }

  /** Rejects with a `StepError` if the host is lost. */
  inspect(source: Source): Promise<Reads> {
    return new Promise((resolve, reject) => {
      if (this.cause) return reject(new StepError(this.cause));
      this.inspections.set(++this.lastId, { resolve, reject });
      this.channel.send({ type: "inspect", id: this.lastId, source });
    });
  }

  /** Returns a function that asks the host to end the run. The listener still hears of its end. */
  run({ namesJson, ...job }: GuestJob, listener: RunListener): () => void {
    const id = ++this.lastId;
    if (this.cause) listener.lost(this.cause);
    else {
      this.runs.set(id, { id, listener, phase: "sent", logCount: 0, openCalls: 0 });
      const [movable, routine] = [listener.evicted !== undefined, listener.isRoutine ?? false];
      const follows = listener.dropped !== undefined;
      this.channel.send({ type: "run", id, job, movable, routine, follows, fedFor: listener.fedFor, body: namesJson });
    }
    return () => void (this.runs.get(id) && this.channel.send({ type: "cancel", id }));
  }

  close(cause: Failure): void {
    if (this.cause) return;
    this.cause = cause;
    const runs = this.runs.values();
    for (const { id } of runs) this.runs.delete(id);
    this.channel.closed(cause);
    for (const { reject } of this.inspections.values()) reject(new StepError(cause));
    for (const { listener } of runs) listener.lost(cause);
  }

  receive(message: unknown): void {
    if (this.cause) return;
    const { data: report } = reportSchema.safeParse(message);
    if (!report) this.close(brokenProtocol("a message that is not valid"));
    else if (!this.accept(report)) this.close(brokenProtocol(`an unexpected "${report.type}" message`));
  }

  private accept(report: Report): boolean {
    switch (report.type) {
      case "ready":
        if (--this.warmUpsDue < 0) return false;
        this.channel.ready?.();
        return true;
      case "broken":
        this.close(failure("unavailable", `The sandbox failed: ${report.message}`));
        return true;
      case "asset":
        if (++this.assetCount > BOUNDS.assets) return false;
        void this.answer(report.question, async () => ({ body: await this.channel.readAsset(report.path) }));
        return true;
      case "reads":
        this.inspections.get(report.id)?.resolve(report.reads);
        return this.inspections.delete(report.id);
      default: {
        const run = this.runs.get(report.id);
        return run !== undefined && this.acceptForRun(run, report);
      }
    }
  }

  private acceptForRun(run: OpenRun, report: Exclude<Extract<Report, { id: number }>, { type: "reads" }>): boolean {
    const { listener } = run;
    switch (report.type) {
      case "started":
        if (run.phase !== "sent") return false;
        run.phase = "started";
        listener.started();
        this.dropFollowers(report.id);
        return true;
      case "waiting":
        if (run.phase !== "started") return false;
        run.phase = "waiting";
        listener.waiting?.();
        return true;
      case "log":
        if (++run.logCount > MAX_LOG_LINES) return false;
        listener.log({ level: report.level, text: report.text });
        return true;
      case "finding":
        listener.finding?.(report.body);
        return listener.finding !== undefined;
      case "call":
        if (run.phase === "sent" || ++run.openCalls > BOUNDS.openCalls) return false;
        void this.answer(report.question, () => answerCall(report, listener).finally(() => run.openCalls--));
        return true;
      case "evicted":
        if (!listener.evicted) return false;
        this.end(report.id);
        listener.evicted();
        return true;
      case "done":
        this.end(report.id);
        listener.done({ ...report.outcome, valueJson: report.body });
        return true;
    }
  }

  private dropFollowers(lastingId: number): void {
    for (const { id, listener } of this.runs.values()) {
      if (id <= lastingId || !listener.dropped) continue;
      this.runs.delete(id);
      listener.dropped();
    }
  }

  private end(id: number): void {
    if (!this.runs.get(id)?.listener.isRoutine) this.warmUpsDue++;
    this.runs.delete(id);
  }

  private async answer(question: number, work: () => Promise<Answer>): Promise<void> {
    const command = await settleQuestion(question, work);
    if (!this.cause) this.channel.send(command);
  }
}
