import type { Caller } from "@/lib/actions/call";
import { socketClose, socketNext, socketOpen, socketSend } from "@/lib/actions/sockets";
import { hostsOf } from "@/lib/actions/targets";
import { cached } from "@/lib/flow/lazy";
import { formatBytes } from "@/lib/flow/limits";
import type { SocketEvent } from "@/lib/script/network";
import type { Egress } from "./egress";
import { performer } from "./performer";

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

/** A script's sockets, by the ids that it gave them. An entry is empty while its host is being looked up. */
const socketsOf = cached(({ signal }: Caller) => {
  const sockets = new Map<number, (Opened & { next(): Promise<SocketEvent[]> }) | undefined>();
  signal.addEventListener("abort", () => sockets.forEach((entry) => entry?.destroy()));
  return sockets;
});

function release(caller: Caller, id: number) {
  socketsOf(caller).get(id)?.destroy();
  socketsOf(caller).delete(id);
}

function entryOf(caller: Caller, id: number) {
  const entry = socketsOf(caller).get(id);
  if (!entry) throw new Error("The WebSocket is closed.");
  return entry;
}

export const socketPerformers = [
  performer(socketOpen, async ({ id, ...request }, { world: { egress }, caller, signal }) => {
    const sockets = socketsOf(caller);
    if (sockets.has(id) || sockets.size >= MAX_OPEN_SOCKETS)
      throw new Error(`A script can have ${MAX_OPEN_SOCKETS} WebSockets open at once.`);
    sockets.set(id, undefined);
    try {
      const opened = await egress.openSocket({ ...request, access: hostsOf(caller.reach) });
      sockets.set(id, { ...opened, next: listen(opened, egress.limits.responseBytes) });
      signal.throwIfAborted();
      await connected(opened);
      return { protocol: opened.socket.protocol };
    } catch (error) {
      release(caller, id);
      throw error;
    }
  }),
  performer(socketNext, async ({ id }, { caller }) => {
    const events = await entryOf(caller, id).next();
    if (events.some((event) => "code" in event)) release(caller, id);
    return events;
  }),
  performer(socketSend, ({ id, message }, { world, caller }) => {
    const { socket } = entryOf(caller, id);
    const maxBytes = world.egress.limits.responseBytes;
    if (socket.bufferedAmount > maxBytes)
      throw new Error(`More than ${formatBytes(maxBytes)} is waiting to be sent on the WebSocket.`);
    socket.send("text" in message ? message.text : Buffer.from(message.base64, "base64"));
    return null;
  }),
  performer(socketClose, ({ id, code, reason }, { caller }) => {
    socketsOf(caller).get(id)?.socket.close(code, reason);
    return null;
  }),
];
