// Writes JSON in pieces, as fast as its reader takes them. So no answer is ever held as text, and none is too long.
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { stringifyJson } from "@/lib/flow/json-text";
import { JSON_TYPE } from "@/lib/flow/media-type";
import { jsonReply, send, UNREAD_MS } from "./reply";

const PIECE_CHARS = 65_536;

/** About how long the value's text is. It stops counting once past a piece. */
function lengthOf(value: unknown, before = 0): number {
  if (typeof value === "string") return before + value.length + 3;
  if (typeof value !== "object" || value === null) return before + 8;
  if (Symbol.asyncIterator in value) return Infinity;
  let length = before + 3;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && length <= PIECE_CHARS; at++) length = lengthOf(value[at], length);
    return length;
  }
  for (const key in value) {
    if (length > PIECE_CHARS) break;
    length = lengthOf(value[key as keyof object], length + key.length + 3);
  }
  return length;
}

function drained(response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => response.destroy(), UNREAD_MS);
    const done = () => (clearTimeout(timer), response.off("drain", done).off("close", done), resolve());
    response.on("drain", done).on("close", done);
  });
}

const inside = (value: unknown) => stringifyJson(value).slice(1, -1);

/** An async iterable stands for a list, and is read only as it is sent. Rejects when the reader has gone. */
export async function writeJson(response: ServerResponse, root: unknown, before = "", after = ""): Promise<void> {
  let unsent = before;

  async function flush(): Promise<void> {
    const isFull = !response.destroyed && !response.write(unsent);
    unsent = "";
    if (isFull) await drained(response);
    if (response.destroyed) throw new Error("The answer's reader has gone.");
  }

  async function add(text: string): Promise<void> {
    if ((unsent += text).length < PIECE_CHARS) return;
    await flush();
    // A reader that keeps up would otherwise have the thread to itself.
    await nextTurn();
  }

  async function writeList(items: unknown[]): Promise<void> {
    for (let from = 0, to = 0; from < items.length; from = to) {
      for (let length = 0; to < items.length && (length = lengthOf(items[to], length)) <= PIECE_CHARS;) to++;
      if (from > 0) unsent += ",";
      await (to > from ? add(inside(items.slice(from, to))) : write(items[to++]));
    }
  }

  async function write(value: unknown): Promise<void> {
    if (lengthOf(value) <= PIECE_CHARS) return add(stringifyJson(value));
    const isList = typeof value === "object" && (Array.isArray(value) || Symbol.asyncIterator in (value as object));
    const [opening, closing] = typeof value === "string" ? '""' : isList ? "[]" : "{}";
    let comma = "";
    unsent += opening;
    if (typeof value === "string") {
      for (let from = 0, to: number; from < value.length; from = to) {
        // The halves of a surrogate pair stay together.
        to = from + PIECE_CHARS + Number((value.codePointAt(from + PIECE_CHARS - 1) ?? 0) > 0xffff);
        await add(JSON.stringify(value.slice(from, to)).slice(1, -1));
      }
    } else if (Array.isArray(value)) await writeList(value);
    else if (isList) {
      for await (const item of value as AsyncIterable<unknown>) {
        unsent += comma;
        comma = ",";
        await write(item);
      }
    } else {
      const fields = value as Record<string, unknown>;
      for (const key of Object.keys(fields)) {
        if (fields[key] === undefined) continue;
        unsent += `${comma}${JSON.stringify(key)}:`;
        comma = ",";
        await write(fields[key]);
      }
    }
    unsent += closing;
  }

  await write(root);
  unsent += after;
  await flush();
}

/** An answer that fails part-way is broken off, so it cannot pass for a whole one. */
export async function sendJson(response: ServerResponse, status: number, value: unknown, headers: OutgoingHttpHeaders) {
  if (lengthOf(value) <= PIECE_CHARS) return send(response, jsonReply(status, value, headers));
  response.writeHead(status, { "content-type": JSON_TYPE, ...headers });
  try {
    await writeJson(response, value);
    response.end();
  } catch (error) {
    if (!response.destroyed) throw error;
  }
}
