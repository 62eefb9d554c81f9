import pLimit, { type LimitFunction } from "p-limit";
import type { Session } from "./session";

/** For each connection, in each process. */
export const MAX_SESSIONS = 8;
const IDLE_MS = 30_000;

interface Pool {
  limit: LimitFunction;
  idle: Map<Session, NodeJS.Timeout>;
}

/** Sessions by a key, which changes with the connection's settings. A pool goes when its last session does. */
export function createPools() {
  const pools = new Map<string, Pool>();
  let isClosed = false;

  function forgetIfEmpty(key: string, pool: Pool) {
    const isEmpty = pool.idle.size + pool.limit.activeCount + pool.limit.pendingCount === 0;
    if (isEmpty && pools.get(key) === pool) pools.delete(key);
  }

  function takeIdle({ idle }: Pool): Session | undefined {
    for (const [session, timer] of [...idle].reverse()) {
      idle.delete(session);
      clearTimeout(timer);
      if (!session.stream.destroyed && session.stream.writable) return session;
    }
    return undefined;
  }

  function keep(key: string, pool: Pool, session: Session) {
    if (isClosed) return session.close();
    const expire = () => (pool.idle.delete(session), session.close(), forgetIfEmpty(key, pool));
    pool.idle.set(session, setTimeout(expire, IDLE_MS).unref());
  }

  return {
    /** `work` gets an idle session if there is one, and gives back one that is fit for the next. It must not reject. */
    lend(key: string, work: (idle: Session | undefined) => Promise<Session | undefined>): void {
      const pool = pools.get(key) ?? { limit: pLimit(MAX_SESSIONS), idle: new Map() };
      pools.set(key, pool);
      void pool
        .limit(async () => {
          const session = await work(takeIdle(pool));
          if (session) keep(key, pool, session);
        })
        .then(() => setImmediate(forgetIfEmpty, key, pool));
    },

    close(): void {
      isClosed = true;
      for (const pool of pools.values()) for (let session; (session = takeIdle(pool));) session.close();
    },
  };
}

export type Pools = ReturnType<typeof createPools>;
