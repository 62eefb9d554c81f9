import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { writeJson } from "./send-json";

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
  let isBetweenEvents = false;
  const heartbeat = setInterval(() => isBetweenEvents && response.write(":\n\n"), HEARTBEAT_MS);
  try {
    for await (const event of source(gone.signal)) {
      if (!response.headersSent)
        response.writeHead(200, { ...headers, "content-type": "text/event-stream", "x-accel-buffering": "no" });
      isBetweenEvents = false;
      await writeJson(response, event, `event: ${event.type}\ndata: `, "\n\n");
      isBetweenEvents = true;
    }
    response.end();
  } catch (error) {
    if (!response.destroyed) throw error;
  } finally {
    clearInterval(heartbeat);
  }
}
