// Folders that outlast a step, by project and name. A folder's time of change is when it was last used.
import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const STAGING = "staging";
/** Longer than any step, so what is older was left by a crash, even when several processes share the folder. */
const ABANDONED_MS = 30 * 60_000;
const MAX_ENTRIES = 1000;

const list = async (folder: string) => (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
const idleMsOf = (path: string) =>
  stat(path).then(
    ({ mtimeMs }) => Date.now() - mtimeMs,
    () => undefined,
  );
const remove = (path: string) => rm(path, { recursive: true, force: true });

/** Called with what to do when the step is over. */
export type Defer = (release: () => unknown) => void;

export class Shelf {
  readonly #inUse = new Set<{ path: string }>();

  constructor(
    private readonly folder: string,
    /** `maxBytes` is for each project. */
    private readonly limits: { idleMs: number; maxBytes: number },
  ) {}

  /** The entry's folder, which stays until the step is over. */
  async take(projectId: string, name: string, defer: Defer): Promise<string | undefined> {
    const path = this.#hold(projectId, name, defer);
    if (((await idleMsOf(path)) ?? Infinity) > this.limits.idleMs) return undefined;
    await utimes(path, new Date(), new Date());
    return path;
  }

  /** An empty folder to make an entry in. It goes when the step is over, unless it was put. */
  async stage(defer: Defer): Promise<string> {
    await mkdir(join(this.folder, STAGING), { recursive: true, mode: 0o700 });
    const staged = await mkdtemp(join(this.folder, STAGING, "new-"));
    defer(() => remove(staged));
    return staged;
  }

  /** Makes a staged folder the entry, and makes room by removing the project's least recently used. */
  async put(projectId: string, name: string, staged: string, bytes: number, defer: Defer): Promise<string> {
    const path = this.#hold(projectId, name, defer);
    await writeFile(join(staged, "bytes"), String(bytes));
    await mkdir(dirname(path), { recursive: true });
    await rename(path, await this.stage(defer)).catch(() => {});
    await rename(staged, path);
    await this.#trim(dirname(path));
    return path;
  }

  /** Removes what has expired, and what a crash left half made. */
  async sweep(): Promise<void> {
    for (const path of await list(this.folder)) {
      if (path !== join(this.folder, STAGING)) await this.#trim(path);
      else for (const left of await list(path)) if (((await idleMsOf(left)) ?? 0) > ABANDONED_MS) await remove(left);
    }
  }

  #hold(projectId: string, name: string, defer: Defer): string {
    const hold = { path: join(this.folder, createHash("sha256").update(projectId).digest("hex").slice(0, 32), name) };
    this.#inUse.add(hold);
    defer(() => this.#inUse.delete(hold));
    return hold.path;
  }

  async #trim(projectFolder: string): Promise<void> {
    const entries = [];
    for (const path of await list(projectFolder)) {
      const [idleMs = 0, bytes] = await Promise.all([
        idleMsOf(path),
        readFile(join(path, "bytes"), "utf8").then(Number, () => 0),
      ]);
      entries.push({ path, idleMs, bytes });
    }
    let totalBytes = 0;
    for (const [at, { path, idleMs, bytes }] of entries.sort((a, b) => a.idleMs - b.idleMs).entries()) {
      totalBytes += bytes;
      const isOver = idleMs > this.limits.idleMs || totalBytes > this.limits.maxBytes || at >= MAX_ENTRIES;
      if (!isOver || [...this.#inUse].some((hold) => hold.path === path)) continue;
      // Moved first, so that a crash leaves no half of an entry to be used.
      const bin = await this.stage(() => {});
      await rename(path, bin).catch(() => {});
      await remove(bin);
    }
  }
}
