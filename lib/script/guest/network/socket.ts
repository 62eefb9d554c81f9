import { NETWORK_OFF_MESSAGE, type SocketEvent, type SocketOpening } from "@/lib/script/network";
import type { GuestHost } from "../host";
import { fromWire, toContent, toWire } from "./body";

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const ABNORMAL_CLOSURE = 1006;

type Handler = ((event: Event) => void) | null;

/** A factory, because `EventTarget` is loaded only when a script needs it. */
export function defineSockets(host: GuestHost) {
  let lastId = 0;

  async function open(
    url: string,
    protocols: string[],
    headers: [string, string][],
  ): Promise<SocketOpening & { id: number }> {
    const id = ++lastId;
    if (!host.features.network) return { id, refusal: NETWORK_OFF_MESSAGE };
    return { id, ...((await host.call("socket.open", { id, url, protocols, headers })).value as SocketOpening) };
  }

  class Socket extends EventTarget {
    readyState = STATES.CONNECTING;
    protocol = "";
    binaryType = "arraybuffer";
    onopen: Handler = null;
    onmessage: Handler = null;
    onerror: Handler = null;
    onclose: Handler = null;
    #id = 0;
    #isReceiving = false;

    constructor(readonly url: string) {
      super();
      for (const type of ["open", "message", "error", "close"] as const)
        this.addEventListener(type, (event) => this[`on${type}`]?.(event));
    }

    #emit(type: string, fields?: object): void {
      this.dispatchEvent(Object.assign(new Event(type), fields));
    }

    #end({ error, ...closing }: Exclude<SocketEvent, { message: unknown }>): void {
      this.readyState = STATES.CLOSED;
      if (error) this.#emit("error", { message: error, error: new Error(error) });
      this.#emit("close", closing);
    }

    static fail(socket: Socket, error: string): void {
      socket.#end({ code: ABNORMAL_CLOSURE, reason: "", wasClean: false, error });
    }

    static attach(socket: Socket, { id, protocol }: { id: number; protocol: string }): Socket {
      const wasClosed = socket.readyState === STATES.CLOSING;
      socket.#id = id;
      socket.protocol = protocol;
      socket.readyState = STATES.OPEN;
      if (wasClosed) socket.close();
      else socket.#emit("open");
      return socket;
    }

    /** Starts delivering messages. They are held until then. */
    accept(): void {
      if (this.#isReceiving || this.#id === 0) return;
      this.#isReceiving = true;
      this.#receive().catch((error: Error) => Socket.fail(this, error.message));
    }

    async #receive(): Promise<void> {
      while (this.readyState !== STATES.CLOSED) {
        const { value } = await host.call("socket.next", { id: this.#id }, { isPassive: true });
        for (const event of value as SocketEvent[]) {
          if (!("message" in event)) return this.#end(event);
          const content = fromWire(event.message);
          this.#emit("message", { data: typeof content === "string" ? content : content.buffer });
          // Each message gets a turn of its own, so that code awaiting one can listen again before the next.
          await new Promise((resolve) => setTimeout(resolve));
        }
      }
    }

    #tell(method: string, args: object): void {
      host.call(method, { id: this.#id, ...args }).catch((error: Error) => host.warn(`WebSocket: ${error.message}`));
    }

    send(data: unknown): void {
      if (this.readyState === STATES.CONNECTING)
        throw new DOMException("The WebSocket is not open yet. Wait for its open event.", "InvalidStateError");
      if (this.readyState === STATES.OPEN) this.#tell("socket.send", { message: toWire(toContent(data)) });
    }

    close(code?: number, reason?: string): void {
      if (this.readyState === STATES.OPEN) this.#tell("socket.close", { code, reason });
      this.readyState = Math.max(this.readyState, STATES.CLOSING);
    }
  }
  Object.assign(Socket, STATES);
  Object.assign(Socket.prototype, STATES);

  class WebSocket extends Socket {
    constructor(url: unknown, protocols: string | string[] = []) {
      super(String(url));
      open(this.url, [protocols].flat(), []).then(
        (opening) =>
          "refusal" in opening ? Socket.fail(this, opening.refusal) : Socket.attach(this, opening).accept(),
        (error: Error) => Socket.fail(this, error.message),
      );
    }
  }

  /** For `fetch` with `Upgrade: websocket`: an open socket that waits for `accept()`, or why it was refused. */
  async function upgrade(url: string, headers: Headers): Promise<Socket | string> {
    const protocols = headers.get("sec-websocket-protocol")?.split(/\s*,\s*/) ?? [];
    const opening = await open(
      url,
      protocols,
      [...headers].filter(([name]) => !name.startsWith("sec-websocket-")),
    );
    return "refusal" in opening ? opening.refusal : Socket.attach(new Socket(url), opening);
  }

  return { WebSocket, upgrade };
}
