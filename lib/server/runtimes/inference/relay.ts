import { once } from "node:events";
import type { ServerResponse } from "node:http";
import type { Response } from "undici";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { createTokenCounter } from "./tokens";

/** The others can name the provider's account. */
const PASSED_HEADERS = ["content-type", "retry-after", "x-should-retry"];

interface RelayOptions {
  maxBytes: number;
  signal: AbortSignal;
  /** Hides the connection's credentials, which a provider may repeat in an error. */
  mask(text: string): string;
  /** Called once, with what the provider had reported by the time the answer ended or broke off. */
  count(tokens: { inputTokens: number; outputTokens: number }): void;
}

/** Passes an answer on: a stream line by line, so that no credential is split between two writes, and others whole. */
export async function relay(answer: Response, outgoing: ServerResponse, options: RelayOptions): Promise<void> {
  const { maxBytes, signal, mask, count } = options;
  const isStream = /^text\/event-stream/i.test(answer.headers.get("content-type") ?? "");
  const counter = createTokenCounter(isStream);
  const decoder = new TextDecoder();

  async function pass(text: string): Promise<void> {
    counter.feed(text);
    if (!outgoing.headersSent) {
      const headers = [...answer.headers].filter(([name]) => PASSED_HEADERS.includes(name));
      outgoing.writeHead(answer.status, Object.fromEntries(headers));
    }
    if (!outgoing.write(mask(text))) await once(outgoing, "drain", { signal });
  }

  let held = "";
  let size = 0;
  try {
    for await (const chunk of answer.body ?? []) {
      if ((size += chunk.length) > maxBytes)
        throw stepError("size", `The model's answer is larger than the limit of ${formatBytes(maxBytes)}.`);
      const text = decoder.decode(chunk, { stream: true });
      const end = isStream ? text.lastIndexOf("\n") + 1 : 0;
      if (end > 0) await pass(held + text.slice(0, end));
      held = (end > 0 ? "" : held) + text.slice(end);
    }
    await pass(held + decoder.decode());
  } finally {
    count(counter.totals());
  }
  outgoing.end();
}
