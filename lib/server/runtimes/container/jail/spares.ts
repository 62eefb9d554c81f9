import { statSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { failure } from "@/lib/flow/step-error";
import { logFault } from "../../../base/log";
import type { JailCaps } from "./arguments";
import { Jail, type JailSpec } from "./jail";
import type { System } from "./system";

const MAX_SPARES = 4;
const IDLE_MS = 60_000;
/** Starting a process holds up the server, so the step's own answer goes first. */
const DELAY_MS = 10;

/** All that is fixed once a jail has started. A folder that was replaced has the same path, and another inode. */
const keyOf = ({ command, env, path, mounts = [], ports = {}, restoreFrom, archive }: JailSpec) =>
  JSON.stringify([
    [command, env, path, Object.keys(ports), restoreFrom !== undefined, archive?.folders],
    mounts.map((mount) => [mount, statSync(mount.from, { throwIfNoEntry: false })?.ino]),
  ]);

/** Jails whose interpreter has started and waits for a job. None has run any user's code, so any project may have one. */
export class Spares {
  readonly #leaving = new Set<Promise<unknown>>();
  readonly #ready = new LRUCache<string, Jail>({
    max: MAX_SPARES,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    dispose: (jail) => this.#dismiss(jail),
  });
  #isClosed = false;

  constructor(private readonly caps: JailCaps) {}

  /** A jail for the spec: a spare if one fits, and otherwise a new one. */
  take(system: System, spec: JailSpec): Jail {
    const key = keyOf(spec);
    const spare = this.#ready.get(key);
    const jail = spare?.isAlive ? spare : new Jail(system, this.caps, spec);
    jail.begin(spec);
    this.#ready.delete(key);
    return jail;
  }

  /** Gets one ready for the next step like this. */
  prepare(system: System, { command, env, path, mounts, ports = {}, restoreFrom, archive }: JailSpec): void {
    const unanswered = Object.fromEntries(Object.keys(ports).map((port) => [port, () => {}]));
    // An archive is read or written only once a jail has begun, and then it is that step's.
    const blank = { command, env, path, mounts, ports: unanswered, restoreFrom, archive, stdout() {}, stderr() {} };
    setTimeout(() => {
      try {
        const key = keyOf(blank);
        if (!this.#isClosed && !this.#ready.has(key)) this.#ready.set(key, new Jail(system, this.caps, blank));
      } catch (error) {
        logFault("starting a spare container", error);
      }
    }, DELAY_MS).unref();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#ready.clear();
    await Promise.all(this.#leaving);
  }

  #dismiss(jail: Jail): void {
    if (jail.hasBegun) return;
    jail.kill(failure("unavailable", "The container was not needed."));
    const gone = jail.wait().catch(() => {});
    this.#leaving.add(gone);
    void gone.then(() => this.#leaving.delete(gone));
  }
}
