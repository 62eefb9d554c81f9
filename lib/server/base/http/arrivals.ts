import type { IncomingMessage } from "node:http";
import { formatBytes } from "@/lib/flow/limits";
import { ApiError } from "@/lib/sdk";
import { noRoom, SMALL_BYTES, WAIT_MS } from "../room";
import { Shares } from "../shares";
import type { Watch } from "./read-body";

/** A large body must grow by `SMALL_BYTES` in this time. */
const STALL_MS = 30_000;

/** If all were held back, none would ever be whole. So this many go on past the limit, each of another flow. */
const OVERDRAFTS = 2;

/** Bounds the bytes of large bodies that have yet to be parsed. A sender holds only as much as it has really sent. */
export function createArrivals(capacity: number, { waitMs = WAIT_MS, stallMs = STALL_MS } = {}) {
  const shares = new Shares(capacity);
  const overdrawn = new Map<string, IncomingMessage>();
  const paused = new Map<IncomingMessage, () => void>();

  const tooSlow = () =>
    new ApiError(408, "BAD_REQUEST", `Less than ${formatBytes(SMALL_BYTES)} of the body came in ${stallMs / 1000} s.`);

  function mayGoOn(key: string, incoming: IncomingMessage): boolean {
    if (shares.hasRoom(key)) return true;
    if (!overdrawn.has(key) && overdrawn.size < OVERDRAFTS) overdrawn.set(key, incoming);
    return overdrawn.get(key) === incoming;
  }

  return function arrive(key: string, incoming: IncomingMessage) {
    let held = 0;
    let due = SMALL_BYTES;
    let waitedMs = 0;
    let timer: NodeJS.Timeout | undefined;

    function stopWatching() {
      clearTimeout(timer);
      paused.delete(incoming);
    }

    const watch: Watch = (size, refuse) => {
      if (size <= SMALL_BYTES) return;
      if (held === 0) incoming.once("end", stopWatching);
      shares.take(key, size - held);
      held = size;

      function refuseAfter(ms: number, error: () => ApiError) {
        stopWatching();
        timer = setTimeout(() => (stopWatching(), refuse(error())), ms);
      }
      function expectMore() {
        due = size + SMALL_BYTES;
        refuseAfter(stallMs, tooSlow);
      }

      if (mayGoOn(key, incoming)) return void (size >= due && expectMore());
      incoming.pause();
      const pausedAtMs = performance.now();
      refuseAfter(Math.max(0, waitMs - waitedMs), noRoom);
      paused.set(incoming, () => {
        if (!mayGoOn(key, incoming)) return;
        waitedMs += performance.now() - pausedAtMs;
        expectMore();
        incoming.resume();
      });
    };

    function leave(): void {
      if (held === 0) return;
      stopWatching();
      shares.take(key, -held);
      held = 0;
      if (overdrawn.get(key) === incoming) overdrawn.delete(key);
      for (const tryAgain of paused.values()) tryAgain();
    }

    return { watch, leave };
  };
}
