import { once } from "node:events";
import type { ServerResponse } from "node:http";
import type { Response } from "undici";
import { valueAt } from "@/lib/flow/json";
import { parseJsonOrText } from "@/lib/flow/json-text";
import { isEventStream, piecesOf } from "../../outside/credentials/read-stream";
import { createTokenCounter } from "../../outside/models/tokens";

/** The others can name the provider's account. */
const PASSED_HEADERS = ["content-type", "retry-after", "x-should-retry"];

interface RelayOptions {
  maxBytes: number;
  signal: AbortSignal;
  /** Hides the connection's credentials, which a provider may repeat in an error. */
  mask(text: string): string;
  /** The gateway asked for the stream's tokens, and its client did not. */
  addsUsage: boolean;
  /** Called once, with what the provider had reported by the time the answer ended or broke off. */
  count(tokens: { inputTokens: number; outputTokens: number }): void;
}

/** The chunk with the tokens has no choices, and the usual loop reads the first choice of each. */
const withoutUsage = (lines: string) =>
  lines.replace(/^data:(.*"usage".*)\r?\n(\r?\n)?/gm, (line, data: string) => {
    const chunk = parseJsonOrText(data.trim());
    const isOnlyUsage = valueAt(chunk, ["usage"]) && !valueAt(chunk, ["choices", 0]) && !valueAt(chunk, ["error"]);
    return isOnlyUsage ? "" : line;
  });

/** Passes an answer on: a stream line by line, and others whole. */
export async function relay(answer: Response, outgoing: ServerResponse, options: RelayOptions): Promise<void> {
  const { maxBytes, signal, mask, count, addsUsage } = options;
  const isStream = isEventStream(answer);
  const counter = createTokenCounter(isStream);

  async function pass(text: string): Promise<void> {
    counter.feed(text);
    if (!outgoing.headersSent) {
      const headers = [...answer.headers].filter(([name]) => PASSED_HEADERS.includes(name));
      outgoing.writeHead(answer.status, Object.fromEntries(headers));
    }
    if (!outgoing.write(mask(isStream && addsUsage ? withoutUsage(text) : text)))
      await once(outgoing, "drain", { signal });
  }

  try {
    for await (const piece of piecesOf(answer, maxBytes)) await pass(piece);
  } finally {
    count(counter.totals());
  }
  outgoing.end();
}
