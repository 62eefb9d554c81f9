import { lossOf } from "@/lib/flow/check-filter";
import type { GuestHost } from "./host";

export type FetchThrough = (connection: string, target: never, options?: never) => Promise<unknown>;

const CALL_OPTIONS = ["params", "body", "fullResponse", "timeoutMs"];

const isBytes = (value: unknown) => value instanceof Uint8Array || value instanceof ArrayBuffer;

/** JSON would make text of bytes, and null of what it cannot hold, and so write or match something else. */
function parametersOf(params: unknown): unknown {
  if (!Array.isArray(params)) return params;
  return Array.from(params, (value: unknown, at) => {
    const loss = lossOf(value);
    if (loss) throw new TypeError(`The query's value ${at + 1} is ${loss}. For SQL's NULL, use null.`);
    return isBytes(value) ? { contentType: "application/octet-stream", base64: value } : value;
  });
}

const statementOf = (given: unknown): unknown =>
  Array.isArray(given) ? given.map((part: unknown, at) => (at > 0 ? parametersOf(part) : part)) : given;

async function attachmentOf(given: unknown): Promise<unknown> {
  const file = Object(given) as Partial<File> & { content?: unknown };
  if (typeof file.arrayBuffer === "function")
    return { filename: file.name, contentType: file.type ?? "", base64: await file.arrayBuffer() };
  return isBytes(file.content) ? { contentType: "", ...file, content: undefined, base64: file.content } : given;
}

/** It has the calls of every type. The server refuses one that is not of this connection's type, or not granted. */
export function connectionOf(host: Pick<GuestHost, "call">, fetchThrough: FetchThrough, name: unknown) {
  if (typeof name !== "string" || !name) throw new TypeError("connection takes a connection's name, as text.");
  const call = async (action: string, input: object) => (await host.call(action, { ...input, connection: name })).value;
  return {
    name,
    fetch: (target: unknown = "", options?: never) => fetchThrough(name, target as never, options),
    async call(operation: unknown, options?: object) {
      const unknown = Object.keys(options ?? {}).find((option) => !CALL_OPTIONS.includes(option));
      if (unknown !== undefined)
        throw new TypeError(`call has no option "${unknown}". Parameters go in params, and the rest in body.`);
      return call("api.call", { ...options, operation });
    },
    query: async (sql: unknown, params?: unknown) => call("sql.query", { sql, params: parametersOf(params) }),
    transaction: async (given: unknown) =>
      call("sql.transaction", { statements: Array.isArray(given) ? given.map(statementOf) : given }),
    async send(message: { attachments?: unknown }) {
      if (typeof message !== "object" || !message)
        throw new TypeError("send takes a message, as in {to, subject, text}.");
      if (!message.attachments) return call("email.send", message);
      return call("email.send", {
        ...message,
        attachments: await Promise.all([message.attachments].flat().map(attachmentOf)),
      });
    },
  };
}
