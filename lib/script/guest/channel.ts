import type { FailureReason } from "@/lib/flow/failure";
import { withReason } from "@/lib/script/errors/thrown";
import type { CallOptions, Content, Reply } from "./host";
import type { Answer, GuestMessage, Send } from "./protocol";

const { parse, stringify } = JSON;

/** Further requests wait inside the guest, where they count against its memory. */
const MAX_OPEN_REQUESTS = 256;
const ERROR_TYPES: Record<string, ErrorConstructor | undefined> = { RangeError, SyntaxError, TypeError };

export type Channel = ReturnType<typeof createChannel>;

interface OpenRequest {
  resolve(reply: Reply): void;
  refuse(message: string, reason: FailureReason | null): void;
  isPassive: boolean;
}

function toSent(content: Content): string | ArrayBuffer {
  if (typeof content !== "string") return content.buffer;
  const isPlain = !content.includes("\0") && (content as string & { isWellFormed(): boolean }).isWellFormed();
  return isPlain ? content : new TextEncoder().encode(content).slice().buffer;
}

/**
 * The guest's end of the protocol. Requests stay queued while `mustWait`, until `sendQueued` is called after it.
 * Each message is preceded by the count that `takeRepeats` gives.
 */
export function createChannel(send: Send, mustWait: () => boolean, takeRepeats: () => number) {
  const open = new Map<number, OpenRequest>();
  const queued: (() => void)[] = [];
  let lastId = 0;
  let activeCount = 0;

  function post(message: GuestMessage, payload = "", content?: string | ArrayBuffer): string {
    let header = stringify(message[0]);
    for (let at = 1; at < message.length; at++) header += `,${stringify(message[at])}`;
    try {
      const repeats = takeRepeats();
      if (repeats > 0) send(`["repeats",${repeats}]`, "");
      return content === undefined ? send(`[${header}]`, payload) : send(`[${header}]`, payload, content);
    } catch {
      // The stack ran out on the sandbox's side. That error is an object of its realm, so the script must not get it.
      throw new RangeError("Maximum call stack size exceeded");
    }
  }

  function ask(message: GuestMessage): string {
    const [text, name] = parse(post(message)) as Answer;
    if (name === undefined) return text;
    const error = new (ERROR_TYPES[name] ?? Error)(text);
    throw error.name === name ? error : Object.assign(error, { name });
  }

  function sendQueued() {
    while (queued.length > 0 && open.size < MAX_OPEN_REQUESTS && !mustWait()) queued.shift()?.();
  }

  /** `error` is made by the caller while the script's own frames are on the stack, so a refusal has the script's line. */
  function request(
    kind: "call" | "fetch-bundle",
    name: string,
    payload: string,
    error: Error,
    { content, isPassive = false }: CallOptions = {},
  ): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const refuse = (message: string, reason: FailureReason | null) => {
        error.message = message;
        reject(reason ? withReason(reason, error) : error);
      };
      const sent = content === undefined ? undefined : toSent(content);
      if (!isPassive) activeCount++;
      queued.push(() => {
        open.set(++lastId, { resolve, refuse, isPassive });
        post([kind, lastId, name], payload, sent);
      });
      sendQueued();
    });
  }

  function close(id: number) {
    const closed = open.get(id);
    open.delete(id);
    if (closed && !closed.isPassive) activeCount--;
    sendQueued();
    return closed;
  }

  return {
    post,
    ask,
    request,
    close,
    sendQueued,
    /** Whether any request is unanswered. */
    isWaiting: () => open.size + queued.length > 0,
    count: () => open.size + queued.length,
    /** Whether the request with this number is open, or may be one of those that are queued. */
    mayAnswer: (id: number) => open.has(id) || (id > lastId && id <= lastId + queued.length),
    /** Whether any is unanswered, without those that only listen. */
    isBusy: () => activeCount > 0,
    hasQueued: () => queued.length > 0,
  };
}
