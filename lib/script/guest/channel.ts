import type { FailureReason } from "@/lib/flow/failure";
import { withReason } from "@/lib/script/errors/thrown";
import type { Answer, GuestMessage, Send } from "./protocol";

const { parse, stringify } = JSON;

/** Further requests wait inside the guest, where they count against its memory. */
const MAX_OPEN_REQUESTS = 256;
const ERROR_TYPES: Record<string, ErrorConstructor | undefined> = { RangeError, SyntaxError, TypeError };

export type Channel = ReturnType<typeof createChannel>;

/** The guest's end of the protocol. */
export function createChannel(send: Send) {
  const open = new Map<
    number,
    { resolve(value: unknown): void; refuse(message: string, reason: FailureReason | null): void }
  >();
  const queued: (() => void)[] = [];
  let lastId = 0;

  function post(message: GuestMessage, payload = ""): string {
    let header = stringify(message[0]);
    for (let at = 1; at < message.length; at++) header += `,${stringify(message[at])}`;
    try {
      return send(`[${header}]`, payload);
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

  /** `error` is made by the caller while the script's own frames are on the stack, so a refusal has the script's line. */
  function request(kind: "call" | "fetch-bundle", name: string, payload: string, error: Error): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const refuse = (message: string, reason: FailureReason | null) => {
        error.message = message;
        reject(reason ? withReason(reason, error) : error);
      };
      const begin = () => {
        open.set(++lastId, { resolve, refuse });
        post([kind, lastId, name], payload);
      };
      if (open.size < MAX_OPEN_REQUESTS) begin();
      else queued.push(begin);
    });
  }

  function close(id: number) {
    const closed = open.get(id);
    open.delete(id);
    queued.shift()?.();
    return closed;
  }

  return { post, ask, request, close, isWaiting: () => open.size > 0 };
}
