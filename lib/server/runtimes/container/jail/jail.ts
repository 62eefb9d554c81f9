import { createReadStream, createWriteStream } from "node:fs";
import { Server, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "@/lib/flow/failure";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { failure, messageOf } from "@/lib/flow/step-error";
import { DESCRIPTORS, MAX_FILES, type JailCaps, type JailPlan } from "./arguments";
import { launch, type Launched } from "./launch";
import type { System } from "./system";
import { measureJail, type JailUsage } from "./watchdog";

const MEASURE_EVERY_MS = 25;
const MAX_CONNECTIONS = 256;
/** tar spends up to three blocks on a file beyond its content. */
const ARCHIVE_OVERHEAD_BYTES = 1536 * MAX_FILES + MEGABYTE;
/** What init.sh exits with when it cannot write the archive. */
const ARCHIVE_FAILED = 125;

export interface JailSpec extends JailPlan {
  /** Standard input. It is held back until the guest has handed over its ports. */
  input?: string;
  /** Who answers each loopback port. A jail with none runs no user's code, and is not measured. */
  ports?: Record<number, (socket: Socket) => void>;
  stdout(chunk: Buffer): void;
  stderr(chunk: Buffer): void;
  events?(chunk: Buffer): void;
}

export interface JailEnd {
  exitStatus?: number;
  /** Why it was ended from outside. */
  verdict?: Failure;
  /** Set when the archive is whole. */
  archivedBytes?: number;
  ms: number;
}

/** The most that may be used of something, and what to say when it is passed. */
export interface Allowance {
  most: number;
  verdict: Failure;
}

export const tooManyProcesses = ({ processes }: JailCaps): string =>
  `A container may have ${processes} processes and threads at once.`;
export const diskIsFull = ({ diskBytes }: JailCaps): string =>
  `A container's files may take ${formatBytes(diskBytes)}.`;

/** One jail, from its start until the last of its processes has gone. */
export class Jail {
  memoryBytes?: Allowance;
  cpuMs?: Allowance;
  readonly #launched: Launched;
  readonly #held = new Set<Server | Socket>();
  #handedOver?: () => void;
  readonly #whenHandedOver = new Promise<void>((resolve) => (this.#handedOver = resolve));
  #begunAtMs?: number;
  #pid?: number;
  #verdict?: Failure;
  #deadline?: NodeJS.Timeout;

  constructor(
    system: System,
    private readonly caps: JailCaps,
    private spec: JailSpec,
  ) {
    const ports = Object.keys(spec.ports ?? {});
    const env = { ...spec.env, RUNNEL_PORTS: ports.join() };
    const { child, pipe, pid } = (this.#launched = launch(system, caps, { ...spec, env }, ports.length > 0));
    pipe(1).on("data", (chunk: Buffer) => this.spec.stdout(chunk));
    pipe(2).on("data", (chunk: Buffer) => this.spec.stderr(chunk));
    pipe(DESCRIPTORS.events).on("data", (chunk: Buffer) => this.spec.events?.(chunk));
    pid.then(
      (first) => (this.#pid = first),
      // Bubblewrap has failed and says why, or the users could not be mapped.
      (error: unknown) => error instanceof SyntaxError || this.kill(failure("unavailable", messageOf(error))),
    );
    if (ports.length === 0) pipe(0).end();
    child.on("message", (port, listener) => {
      if (!(listener instanceof Server)) return this.kill(failure("unavailable", "The server has run out of sockets."));
      if (!this.isAlive) return void listener.close();
      this.#serve(listener, Number(port));
      if (this.#held.size < ports.length) return;
      // No user's code may hold the channel: Node.js trusts what comes over it.
      child.disconnect();
      this.#handedOver?.();
    });
  }

  /** Gives the guest its job. The spec may differ from the first only in its input, its archives' files and who answers. */
  begin(spec: JailSpec): void {
    this.spec = spec;
    this.#begunAtMs = performance.now();
    void Promise.all([this.#restore(), this.#whenHandedOver]).then(([isRestored]) => {
      if (!isRestored) return;
      this.#launched.pipe(0).end(spec.input);
      return this.#watch();
    });
  }

  get hasBegun(): boolean {
    return this.#begunAtMs !== undefined;
  }

  /** Replaces the deadline that there was. */
  endAfter(ms: number, verdict: Failure): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.kill(verdict), ms);
  }

  kill(verdict: Failure): void {
    if (!this.isAlive) return;
    this.#verdict ??= verdict;
    try {
      // Bubblewrap outlasts the first process, and that outlasts the rest. So its exit shows that all have gone.
      if (this.#pid !== undefined) process.kill(this.#pid, "SIGKILL");
      else process.kill(-Number(this.#launched.child.pid), "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  }

  /** Must be called at once if there is an archive. An abort ends the jail, and this still waits for it. */
  async wait(signal?: AbortSignal): Promise<JailEnd> {
    const cancel = () => this.kill(failure("cancelled", "The run was cancelled."));
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    try {
      const [exitStatus, bytes] = await Promise.all([this.#launched.ended, this.#receiveArchive()]);
      const isWhole = !this.#verdict && exitStatus !== ARCHIVE_FAILED && Boolean(bytes);
      const ms = performance.now() - (this.#begunAtMs ?? performance.now());
      return { exitStatus, verdict: this.#verdict, archivedBytes: isWhole ? bytes : undefined, ms };
    } finally {
      signal?.removeEventListener("abort", cancel);
      clearTimeout(this.#deadline);
      for (const stream of this.#launched.child.stdio) stream?.destroy();
      for (const one of this.#held) void ("close" in one ? one.close() : one.destroy());
    }
  }

  get isAlive(): boolean {
    const { exitCode, signalCode } = this.#launched.child;
    return exitCode === null && signalCode === null;
  }

  #serve(listener: Server, port: number): void {
    this.#held.add(listener.on("error", () => {}));
    listener.maxConnections = MAX_CONNECTIONS;
    listener.on("connection", (socket) => {
      this.#held.add(socket.on("error", () => {}).once("close", () => this.#held.delete(socket)));
      this.spec.ports?.[port]?.(socket.setNoDelay());
    });
  }

  async #restore(): Promise<boolean> {
    if (this.spec.restoreFrom === undefined) return true;
    const pipe = this.#launched.pipe(DESCRIPTORS.restore);
    const file = createReadStream(this.spec.restoreFrom);
    file.on("error", () => pipe.destroy()).pipe(pipe);
    const isRestored = Boolean(await text(pipe).catch(() => ""));
    file.destroy();
    if (!isRestored) this.kill(failure("unavailable", "The container's files could not be unpacked."));
    return isRestored;
  }

  async #receiveArchive(): Promise<number | undefined> {
    if (!this.spec.archive || !this.hasBegun) return undefined;
    const maxBytes = this.caps.diskBytes + ARCHIVE_OVERHEAD_BYTES;
    const tooLarge = new Error(diskIsFull(this.caps));
    let bytes = 0;
    async function* counted(chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        if ((bytes += chunk.length) > maxBytes) throw tooLarge;
        yield chunk;
      }
    }
    try {
      await pipeline(this.#launched.pipe(DESCRIPTORS.archive), counted, createWriteStream(this.spec.archive.to));
      return bytes;
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      this.kill(failure("size", `The server could not store the container's files (${cause}).`));
      return undefined;
    }
  }

  #judge({ memoryBytes, cpuMs, processes, files }: JailUsage): Failure | undefined {
    if (processes >= this.caps.processes)
      return failure("size", `The script started too many processes. ${tooManyProcesses(this.caps)}`);
    if (this.memoryBytes && memoryBytes > this.memoryBytes.most) return this.memoryBytes.verdict;
    if (this.cpuMs && cpuMs > this.cpuMs.most) return this.cpuMs.verdict;
    return files > MAX_FILES ? failure("size", `A container may hold ${MAX_FILES} files.`) : undefined;
  }

  async #watch(): Promise<void> {
    const blind = failure("unavailable", "The system does not report a container's memory, so it cannot be limited.");
    let seenAtMs = performance.now();
    while (this.isAlive) {
      await sleep(MEASURE_EVERY_MS);
      const usage = await measureJail(Number(this.#pid), this.memoryBytes?.most ?? Infinity).catch(() => undefined);
      if (usage) seenAtMs = performance.now();
      // A jail is also out of sight while the kernel clears it away.
      const verdict = usage ? this.#judge(usage) : performance.now() - seenAtMs > 10_000 && blind;
      if (verdict) return this.kill(verdict);
    }
  }
}
