import { once } from "node:events";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { stringifyJson } from "@/lib/flow/json-text";

// Proxies close a connection that stays silent.
const HEARTBEAT_MS = 15_000;

/** Events to send as they come. The signal aborts when the listener has gone. */
export type EventSource<Event> = (signal: AbortSignal) => AsyncIterable<Event>;

/** Server-sent events. The head waits for the first event, so a refusal until then is an ordinary error. */
export async function sendEvents(
  response: ServerResponse,
  source: EventSource<{ type: string }>,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  const gone = new AbortController();
  response.once("close", () => gone.abort());
  if (response.destroyed) return;
  const heartbeat = setInterval(() => response.headersSent && response.write(":\n\n"), HEARTBEAT_MS);
  try {
    for await (const event of source(gone.signal)) {
      if (!response.headersSent)
        response.writeHead(200, { ...headers, "content-type": "text/event-stream", "x-accel-buffering": "no" });
      if (!response.write(`event: ${event.type}\ndata: ${stringifyJson(event)}\n\n`))
        await once(response, "drain", { signal: gone.signal });
    }
    response.end();
  } catch (error) {
    if (!gone.signal.aborted) throw error;
  } finally {
    clearInterval(heartbeat);
  }
}
