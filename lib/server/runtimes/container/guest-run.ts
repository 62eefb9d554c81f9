// The server's side of wire.ts. A script can write to every one of these streams, so none is trusted.
import { z } from "zod";
import type { Failure } from "@/lib/flow/failure";
import { formatBytes, MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import type { LogLine } from "@/lib/flow/record";
import { failure } from "@/lib/flow/step-error";
import { decodeText } from "@/lib/flow/text";
import { readPrinted } from "@/lib/sandbox/javascript/outcome";
import { brokenProtocol } from "@/lib/sandbox/remote";
import { outcomeSchema } from "@/lib/sandbox/report-schema";
import type { GuestJob, GuestOutcome } from "@/lib/sandbox/sandbox";
import { toGuestJob, toScriptResult } from "@/lib/sandbox/script-result";
import { MAX_LOG_LINES, type ScriptJob, type ScriptResult } from "@/lib/script/job";
import { describeTooLarge } from "@/lib/script/values/encode";
import { createLineReader } from "./lines";
import type { GuestEvents, GuestHeader, Transpiled } from "./wire";

const MAX_LINE_LENGTH = 10_000;
/** Every process that a script forks has a log of its own to fill. */
const MAX_EVENTS = 200_000;
const LOG_WAS_CUT = `The log was cut after ${MAX_LOG_LINES} lines.`;

const startedSchema = z.object({ memoryBytes: z.number(), cpuMs: z.number() });
const transpiledSchema = z.object({ outputText: z.string(), sourceMapText: z.string().optional() });
const logSchema = z.object({ level: z.string().max(32), text: z.string() });
const doneSchema = outcomeSchema
  .pick({ error: true, warnings: true, cpuTimeMs: true })
  .extend({ fetchCount: z.int().nonnegative().optional() });

export interface GuestWatcher {
  /** These two come before any of the user's code has run, so they are the guest program's own word. */
  transpiled?(output: Transpiled): void;
  started?(used: GuestEvents["started"]): void;
  done?(): void;
  /** The guest has written too much or nonsense, and should be ended. */
  broken?(verdict: Failure): void;
}

export interface GuestEnd {
  exitStatus?: number;
  /** By default, the time between the events `started` and `done`. */
  wallTimeMs?: number;
  /** Why the guest was ended from outside. */
  verdict?: Failure;
}

/** One script in a guest program: what to give it, and what its output comes to. */
export class GuestRun {
  readonly #job: GuestJob;
  readonly #logs: LogLine[] = [];
  readonly #printed: Buffer[] = [];
  readonly #lines;
  /** Room for the largest value twice over, and for a full log. */
  readonly #maxBytes: number;
  readonly #count = { bytes: 0, printedBytes: 0, events: 0, logLines: 0 };
  #valueJson?: string;
  #done?: z.infer<typeof doneSchema>;
  #verdict?: Failure;
  #startedAtMs?: number;
  #endedAtMs?: number;

  constructor(
    job: ScriptJob,
    private readonly limits: SizeLimits,
    private readonly watcher: GuestWatcher = {},
  ) {
    this.#job = toGuestJob(job, "all", limits);
    this.#maxBytes = 2 * limits.outputBytes + 32 * MEGABYTE;
    const logged = (level: string) =>
      createLineReader(4 * MAX_LINE_LENGTH + 1, (text) => this.#log({ level, text: text.replace(/\r$/, "") }));
    const events = createLineReader(Infinity, (line) => this.#receive(line));
    this.#lines = { events, stdout: logged("log"), stderr: logged("error") };
  }

  input(extra: Pick<GuestHeader, "transpiled" | "sitePackages" | "callsPort"> = {}): string {
    const { namesJson, ...header } = this.#job;
    return `${JSON.stringify({ ...header, ...extra })}\n${namesJson}`;
  }

  events(chunk: Buffer): void {
    if (this.#admits(chunk)) this.#lines.events.write(chunk);
  }

  stdout(chunk: Buffer): void {
    if (!this.#admits(chunk)) return;
    if (!this.#job.source.value.prints) return this.#lines.stdout.write(chunk);
    // The last line break is not part of the value.
    if ((this.#count.printedBytes += chunk.length) <= this.limits.outputBytes + 1) this.#printed.push(chunk);
    else this.#break(failure("size", describeTooLarge(this.limits.outputBytes)));
  }

  stderr(chunk: Buffer): void {
    if (this.#admits(chunk)) this.#lines.stderr.write(chunk);
  }

  async result({ exitStatus, verdict, wallTimeMs = this.#elapsedMs() }: GuestEnd): Promise<ScriptResult> {
    this.#lines.stdout.end();
    this.#lines.stderr.end();
    const { cpuTimeMs = 0, fetchCount = 0, warnings: own = [] } = this.#done ?? {};
    const warnings = [...new Set([...own, ...(this.#count.logLines > MAX_LOG_LINES ? [LOG_WAS_CUT] : [])])];
    const error = this.#verdict ?? verdict ?? (this.#done ? this.#done.error : this.#causeOfDeath(exitStatus));
    const outcome = { ...(error ? { error } : this.#value()), warnings, cpuTimeMs };
    const result = await toScriptResult(outcome, { logs: this.#logs, wallTimeMs }, this.limits);
    return { ...result, stats: { ...result.stats, fetchCount } };
  }

  #elapsedMs(): number {
    return this.#startedAtMs === undefined ? 0 : (this.#endedAtMs ?? performance.now()) - this.#startedAtMs;
  }

  #value(): Pick<GuestOutcome, "valueJson" | "error"> {
    if (this.#valueJson !== undefined || this.#printed.length === 0) return { valueJson: this.#valueJson };
    const text = decodeText(Buffer.concat(this.#printed));
    if (text !== undefined) return readPrinted(text.replace(/\r?\n$/, ""), this.#job.limits);
    return { error: failure("exception", "What the script printed is not UTF-8 text. Print bytes as Base64.") };
  }

  /** A script that leaves with status 0, as by `os._exit`, has simply ended. */
  #causeOfDeath(exitStatus: number | undefined): Failure | undefined {
    const lastWords = this.#logs.filter(({ level }) => level === "error").map(({ text }) => text);
    if (lastWords.some((text) => text.includes("JavaScript heap out of memory")))
      return outOfMemory(this.#job.limits.memoryMb);
    if (this.#startedAtMs === undefined)
      return failure("unavailable", `The sandbox could not start the script. ${lastWords.slice(-5).join(" ")}`.trim());
    if (exitStatus === 0) return undefined;
    const how = exitStatus && exitStatus > 128 ? `signal ${exitStatus - 128}` : `status ${exitStatus ?? "unknown"}`;
    return failure("exception", `The script's process ended with ${how}.`);
  }

  #break(verdict: Failure): void {
    this.#verdict ??= verdict;
    this.watcher.broken?.(verdict);
  }

  #admits({ length }: Buffer): boolean {
    if ((this.#count.bytes += length) > this.#maxBytes)
      this.#break(failure("size", `The script wrote more than ${formatBytes(this.#maxBytes)} of output.`));
    return !this.#verdict;
  }

  #log({ level, text }: LogLine): boolean {
    if (++this.#count.logLines > MAX_LOG_LINES) return false;
    this.#logs.push({ level, text: text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text });
    return true;
  }

  #receive(line: string): boolean {
    const kind = line.slice(0, line.indexOf(" "));
    const json = line.slice(kind.length + 1);
    const isEarly = this.#startedAtMs === undefined;
    try {
      if (++this.#count.events > MAX_EVENTS) throw new RangeError();
      if (kind === "value") this.#valueJson = json;
      else if (kind === "transpiled" && isEarly) this.watcher.transpiled?.(transpiledSchema.parse(JSON.parse(json)));
      else if (json.length > MEGABYTE) throw new RangeError();
      else if (kind === "log") this.#log(logSchema.parse(JSON.parse(json)));
      else if (kind === "started" && isEarly) {
        this.#startedAtMs = performance.now();
        this.watcher.started?.(startedSchema.parse(JSON.parse(json)));
      } else if (kind === "done") {
        this.#done = doneSchema.parse(JSON.parse(json));
        this.#endedAtMs = performance.now();
        this.watcher.done?.();
      } else throw new TypeError();
    } catch {
      this.#break(brokenProtocol("a broken message"));
    }
    return !this.#verdict && !this.#done;
  }
}

export const outOfMemory = (memoryMb: number): Failure =>
  failure("memory", `The script used more than its memory limit of ${memoryMb} MB.`);
