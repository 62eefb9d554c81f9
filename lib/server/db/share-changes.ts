import { createChanges } from "./changes";
import { logFault } from "../base/log";
import type { Bus } from "./bus";

const TOPIC = "changes";
/** A process can die between a commit and its announcement, so no copy is trusted for longer than this. */
const TRUST_MS = 60_000;

/** An announcement returns once the other processes have acted on it, so a caller's next request may go to any. */
export async function shareChanges(bus: Bus) {
  const { changes, hear, doubtAll } = createChanges(async (topic, key) => {
    await bus.ask(TOPIC, { topic, key }).catch((error: unknown) => logFault(`announcing a change of ${topic}`, error));
  });
  await bus.answer<{ topic: string; key: string }>(TOPIC, ({ topic, key }, isOwn) => isOwn || hear(topic, key));
  bus.onGap(doubtAll);
  const timer = setInterval(doubtAll, TRUST_MS);
  return { changes, stop: () => clearInterval(timer) };
}
