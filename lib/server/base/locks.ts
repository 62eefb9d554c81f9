import pLimit, { type LimitFunction } from "p-limit";

/** Waits for a turn of `limit`, but no longer than until the signal aborts. Work that has begun is always awaited. */
export function inTurn<Result>(limit: LimitFunction, signal: AbortSignal, work: () => Promise<Result>) {
  return new Promise<Result>((resolve, reject) => {
    signal.throwIfAborted();
    const leave = () => reject(signal.reason);
    signal.addEventListener("abort", leave);
    void limit(async () => {
      signal.removeEventListener("abort", leave);
      if (!signal.aborted) await work().then(resolve, reject);
    });
  });
}

/** Does the work on each key one piece at a time. A signal ends the wait for a turn. */
export function createLocks() {
  const locks = new Map<string, { limit: LimitFunction; users: number }>();
  return async <Result>(key: string, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> => {
    const lock = locks.get(key) ?? { limit: pLimit(1), users: 0 };
    locks.set(key, lock);
    lock.users++;
    try {
      return await (signal ? inTurn(lock.limit, signal, work) : lock.limit(work));
    } finally {
      if (--lock.users === 0) locks.delete(key);
    }
  };
}
