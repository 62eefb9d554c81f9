import { logFault } from "../base/log";

/** Half of the second that is promised, so that the disk has the other half. */
const LAG_MS = 500;

/** Shares each wait for the disk among all the commits that were made before it began. */
export function createGroupCommit(sync: () => Promise<void>) {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;

  function begin(): Promise<void> {
    clearTimeout(timer);
    next = timer = undefined;
    return sync();
  }

  /** Resolves when every commit so far is on disk. A sync that is under way may have missed the latest. */
  const now = (): Promise<void> => (last = next ??= last.then(begin, begin));

  return {
    now,
    soon() {
      timer ??= setTimeout(
        () => now().catch((error: unknown) => logFault("writing to the disk", error)),
        LAG_MS,
      ).unref();
    },
  };
}
