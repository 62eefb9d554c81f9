import { once } from "node:events";
import { LRUCache } from "lru-cache";
import pidusage from "pidusage";
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import { failure } from "@/lib/flow/step-error";
import { createFrameReader, encodeFrame } from "@/lib/sandbox/frames";
import type { Command } from "@/lib/sandbox/protocol";
import { RemoteSandbox, brokenProtocol, type Channel } from "@/lib/sandbox/remote";
import { maxFrameBytes } from "../open-calls";
import type { Attempt } from "./attempt";
import { killProcess, type Launched, type RunnerRuntime } from "./launch";

export interface Usage {
  memoryBytes: number;
  cpuMs: number;
}

export interface RunnerContext {
  limits: SizeLimits;
  readAsset: Channel["readAsset"];
  /** The runner has become warm. */
  changed(): void;
  closed(runner: Runner, cause: Failure): void;
}

// Without `getconf` it assumes the usual page size, which is no fault to print.
process.env.PIDUSAGE_SILENT = "1";

/** How much of standard error is kept, to tell why a process died. */
const LAST_WORDS_LENGTH = 4096;
const MAX_UNREAD_BYTES = 1024 * MEGABYTE;

/** One child process, and the attempts that are in it. */
export class Runner {
  readonly sandbox: RemoteSandbox;
  attempts: readonly Attempt[] = [];
  /** Sent already, and each begins when the one before it is done. Until then it is not among the attempts. */
  followers: readonly Attempt[] = [];
  readonly exited: Promise<unknown>;
  /** Unset while the runner is blank. */
  scope?: string;
  /** It takes no more work, and ends with its last attempt. */
  isRetiring = false;
  /** When it was started, or last became idle. */
  idleSinceMs = performance.now();
  runCount = 0;
  /** The groups of tasks that it has lately served. */
  readonly groups = new LRUCache<string, true>({ max: 100 });
  /** Its memory before any script. */
  blankBytes?: number;
  /** Its memory when it was last measured. */
  memoryBytes = 0;
  /** Infinite while a measurement is under way. */
  measuredAtMs = 0;
  pid?: number;
  /**
   * The scripts that it has lately run. These are fewer than it keeps prepared, so each would start at once. A `pure` one
   * was quick, and read neither time nor chance.
   */
  readonly cached = new LRUCache<string, "pure" | "quick" | "lasting">({
    max: 100,
    maxSize: 500_000,
    sizeCalculation: (_, key) => key.length,
  });
  private lastWords = "";

  constructor(
    readonly runtime: RunnerRuntime,
    private readonly process: Launched,
    context: RunnerContext,
  ) {
    const { child } = process;
    this.sandbox = new RemoteSandbox({
      send: (command) => this.send(command),
      readAsset: context.readAsset,
      ready: async () => {
        if (!this.hasBooted) this.blankBytes = (await this.measure())?.memoryBytes;
        context.changed();
      },
      closed: (cause) => {
        killProcess(child);
        context.closed(this, cause);
      },
    });
    void process.pid.then((pid) => (this.pid = pid));

    const read = createFrameReader((message) => this.sandbox.receive(message), maxFrameBytes(context.limits));
    child.stdout.on("data", (chunk: Buffer) => {
      try {
        if (!this.sandbox.isClosed) read(chunk);
      } catch (error) {
        const isTooLarge = error instanceof RangeError;
        this.kill(
          isTooLarge
            ? failure("size", "The script sent the server more at once than its size limits allow.")
            : brokenProtocol("a broken message"),
        );
      }
    });
    child.stderr.on(
      "data",
      (chunk: Buffer) => (this.lastWords = `${this.lastWords}${chunk}`.slice(-LAST_WORDS_LENGTH)),
    );
    // Writing fails once the process is dead, which `close` reports with its cause.
    child.stdin.on("error", () => {});
    this.exited = once(child, "close").then(
      ([code, signal]) => this.kill(this.causeOfDeath(signal ?? `exit code ${code}`)),
      (error: NodeJS.ErrnoException) =>
        this.kill(failure("unavailable", `A runner process could not be started (${error.code}).`)),
    );
  }

  /** No script is given to a process whose memory cannot be watched. */
  get hasBooted(): boolean {
    return this.blankBytes !== undefined;
  }

  get isIdle(): boolean {
    return this.hasBooted && this.attempts.length === 0;
  }

  /** It has served a scope, and waits for that scope's next script. */
  get isKept(): boolean {
    return this.isIdle && this.scope !== undefined;
  }

  kill(cause: Failure): void {
    this.sandbox.close(cause);
  }

  /** Ends a runner that has no script in it. */
  release(): void {
    this.kill(failure("unavailable", "The runner was released."));
  }

  /** Asks the system, not the runner. Without an answer memory cannot be limited, so the runner is ended. */
  async measure(): Promise<Usage | undefined> {
    try {
      const { memory, ctime } = await pidusage((await this.process.pid) ?? NaN);
      this.memoryBytes = memory;
      return { memoryBytes: memory, cpuMs: ctime };
    } catch {
      const cause = failure("unavailable", "The system does not report a runner's memory, so it cannot be limited.");
      // The usual reason is that the process has just died, and its death gives the better message.
      setTimeout(() => this.kill(cause), 1000).unref();
      return undefined;
    }
  }

  private send(command: Command): void {
    const { stdin } = this.process.child;
    // The runner has work, so all that this turn of the event loop adds can go in one write.
    if (command.type === "run" && command.follows && !stdin.writableCorked) {
      stdin.cork();
      setImmediate(() => stdin.uncork());
    }
    if (stdin.writableLength > MAX_UNREAD_BYTES)
      this.kill(failure("memory", "The script asked for more data than it could take in."));
    else if (command.type === "run" && this.runtime === "v8")
      stdin.write(encodeFrame({ ...command, leavesEncoded: true }));
    else stdin.write(encodeFrame(command));
  }

  private causeOfDeath(how: string): Failure {
    if (/out of memory|invalid (size|array length)/i.test(this.lastWords))
      return failure("memory", "The script ran out of memory.");
    if (this.hasBooted) return failure("unavailable", `The process that ran the script ended unexpectedly (${how}).`);
    const firstLine = this.lastWords.trim().split("\n")[0];
    return failure(
      "unavailable",
      `The ${this.runtime} runner could not start (${firstLine || how}). Run "npm run build" in Runnel's folder.`,
    );
  }
}
