// What a script on Node.js has left undone, as lib/script/guest/finish.ts asks. Waiting for the whole event loop would
// not do: a server, a pool of connections or a child process can keep it alive for ever.
import { subscribe } from "node:diagnostics_channel";
import type { ClientRequest, IncomingMessage } from "node:http";
import type { Leftovers } from "@/lib/script/guest/finish";
import type { LookAhead } from "@/lib/script/guest/look-ahead";
import { defineHidden } from "@/lib/script/guest/web/define";
import { block } from "./events";

const { setImmediate, setTimeout: setRealTimeout, clearTimeout } = globalThis;
const READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];

const isUsingFiles = () => process.getActiveResourcesInfo().some((kind) => /^(FSReq|CloseReq)/.test(kind));

type Exchange = { request: ClientRequest; response: IncomingMessage };

export type NodeLeftovers = ReturnType<typeof createLeftovers>;

export function createLeftovers(lookAhead: LookAhead, onError: (thrown: unknown) => void) {
  const open = new Set<Promise<unknown>>();
  /** The script's own timeouts. Those of packages are theirs to look after. */
  const timers = new Map<NodeJS.Timeout, { dueAtMs: number; fire(): void }>();
  let callCount = 0;

  function hold<Result>(work: Promise<Result>): Promise<Result> {
    // Handling the work itself would hide from Node.js that the script does not.
    const given = work.finally(() => open.delete(settled));
    const settled: Promise<unknown> = work.catch(() => {});
    open.add(settled);
    return given;
  }

  function track<Result>(call: () => Promise<Result>): Promise<Result> {
    callCount++;
    lookAhead.commit();
    if (lookAhead.aheadMs() > 0) block(lookAhead.aheadMs());
    return hold(call());
  }

  // Requests by node:http, as axios makes them. One ends when it closes, or when nothing reads its response.
  const ends = new WeakMap<ClientRequest, () => void>();
  subscribe("http.client.request.start", (message) => {
    const { request } = message as Exchange;
    void track(() => new Promise<void>((end) => ends.set(request.once("close", end), end)));
  });
  subscribe("http.client.response.finish", (message) => {
    const { request, response } = message as Exchange;
    setImmediate(() => response.readableFlowing === null && ends.get(request)?.());
  });

  function setTimeout(callback: (...args: unknown[]) => void, delayMs?: number, ...args: unknown[]): NodeJS.Timeout {
    const timer = setRealTimeout(callback, (Number(delayMs) || 0) + lookAhead.aheadMs(), ...args);
    timers.set(timer, { dueAtMs: lookAhead.now() + (Number(delayMs) || 0), fire: () => callback(...args) });
    if (timers.size % 1024 === 0) pendingTimers();
    return timer;
  }
  Object.defineProperties(setTimeout, { ...Object.getOwnPropertyDescriptors(setRealTimeout), prototype: {} });

  /** Node.js marks one that has fired or was cleared, and does not tell of it. */
  function pendingTimers() {
    for (const timer of timers.keys()) if ((timer as { _destroyed?: boolean })._destroyed) timers.delete(timer);
    return [...timers].filter(([timer]) => timer.hasRef());
  }

  const leftovers: Leftovers = {
    async settle() {
      do {
        await Promise.all(open);
        await new Promise((resolve) => setImmediate(resolve));
      } while (open.size > 0 || isUsingFiles());
    },
    countCalls: () => callCount,
    countTimers: () => pendingTimers().length,
    fireEarly() {
      const [next] = pendingTimers().sort(([, a], [, b]) => a.dueAtMs - b.dueAtMs);
      if (!next) return false;
      const [timer, { dueAtMs, fire }] = next;
      clearTimeout(timer);
      lookAhead.skipTo(dueAtMs);
      try {
        fire();
      } catch (thrown) {
        onError(thrown);
      }
      return true;
    },
  };

  return {
    ...leftovers,
    setTimeout,
    track,
    /** A response's body arrives after the response, and reading it is part of the call. */
    trackReading(response: Response): Response {
      for (const name of READERS) {
        const read = Reflect.get(response, name) as (() => Promise<unknown>) | undefined;
        if (read) defineHidden(response, { [name]: () => hold(read.call(response)) });
      }
      return response;
    },
  };
}
