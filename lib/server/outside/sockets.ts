import { z } from "zod";
import { formatBytes } from "@/lib/flow/limits";
import type { SocketEvent, SocketOpening } from "@/lib/script/network";
import type { Egress } from "./egress";
import { Refusal } from "@/lib/actions/network-access";
import { method, type Capability } from "./capability";
import { headersSchema, wireBodySchema } from "./wire";

const MAX_OPEN_SOCKETS = 16;
/** What a message is taken to cost beyond its text, so that a flood of empty ones is bounded too. */
const MESSAGE_OVERHEAD_BYTES = 64;
const ABNORMAL_CLOSURE = 1006;

type Opened = Awaited<ReturnType<Egress["openSocket"]>>;

/** Holds what a socket receives until the script asks for it. */
function listen({ socket, destroy }: Opened, maxBytes: number) {
  let events: SocketEvent[] = [];
  let heldBytes = 0;
  let error: string | undefined;
  let wake: (() => void) | undefined;
  function push(event: SocketEvent) {
    events.push(event);
    wake?.();
  }
  socket.addEventListener("message", ({ data }: { data: string | ArrayBuffer }) => {
    heldBytes += MESSAGE_OVERHEAD_BYTES + (typeof data === "string" ? data.length : data.byteLength);
    if (heldBytes <= maxBytes)
      return push({
        message: typeof data === "string" ? { text: data } : { base64: Buffer.from(data).toString("base64") },
      });
    error = `More than ${formatBytes(maxBytes)} arrived before the script read it.`;
    destroy();
  });
  socket.addEventListener("error", ({ message }) => (error ??= message || "The connection was lost."));
  socket.addEventListener("close", ({ code, reason, wasClean }) =>
    push({ code: error ? ABNORMAL_CLOSURE : code, reason, wasClean, ...(error && { error }) }),
  );
  return async function next(): Promise<SocketEvent[]> {
    if (events.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    const taken = events;
    events = [];
    heldBytes = 0;
    return taken;
  };
}

const connected = ({ socket, host }: Opened) =>
  new Promise<void>((resolve, reject) => {
    socket.addEventListener("open", () => resolve());
    socket.addEventListener("close", () =>
      reject(new Error(`The WebSocket connection to ${host} could not be opened.`)),
    );
  });

const withId = z.object({ id: z.int() });

export const socketCapability =
  (egress: Egress): Capability =>
  ({ grants, counts, signal }) => {
    const maxBytes = egress.limits.responseBytes;
    // An entry is empty while its host is being looked up.
    const sockets = new Map<number, (Opened & { next(): Promise<SocketEvent[]> }) | undefined>();
    signal.addEventListener("abort", () => sockets.forEach((entry) => entry?.destroy()));
    function release(id: number) {
      sockets.get(id)?.destroy();
      sockets.delete(id);
    }
    function entryOf(id: number) {
      const entry = sockets.get(id);
      if (!entry) throw new Error("The WebSocket is closed.");
      return entry;
    }

    return {
      "socket.open": method(
        withId.extend({ url: z.string(), protocols: z.array(z.string()), headers: headersSchema }),
        async ({ id, ...request }): Promise<SocketOpening> => {
          if (sockets.has(id) || sockets.size >= MAX_OPEN_SOCKETS)
            throw new Error(`A script can have ${MAX_OPEN_SOCKETS} WebSockets open at once.`);
          counts.fetchCount++;
          sockets.set(id, undefined);
          try {
            const opened = await egress.openSocket({ ...request, access: grants.network });
            sockets.set(id, { ...opened, next: listen(opened, maxBytes) });
            signal.throwIfAborted();
            await connected(opened);
            return { protocol: opened.socket.protocol };
          } catch (error) {
            release(id);
            if (error instanceof Refusal) return { refusal: error.message };
            throw error;
          }
        },
      ),
      "socket.next": method(withId, async ({ id }) => {
        const events = await entryOf(id).next();
        if (events.some((event) => "code" in event)) release(id);
        return events;
      }),
      "socket.send": method(withId.extend({ message: wireBodySchema }), ({ id, message }) => {
        const { socket } = entryOf(id);
        if (socket.bufferedAmount > maxBytes)
          throw new Error(`More than ${formatBytes(maxBytes)} is waiting to be sent on the WebSocket.`);
        socket.send(message);
        return null;
      }),
      "socket.close": method(
        withId.extend({ code: z.int().optional(), reason: z.string().optional() }),
        ({ id, code, reason }) => {
          sockets.get(id)?.socket.close(code, reason);
          return null;
        },
      ),
    };
  };
