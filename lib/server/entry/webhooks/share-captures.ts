import { randomUUID } from "node:crypto";
import type { CallNews, Listener, Webhooks } from "./webhooks";
import type { Bus } from "../../db/bus";

const TOPIC = "captures";
/** A capture is renewed this often, so that a new server learns of it and a dead server's goes away. */
const RENEW_MS = 5000;

interface Notice {
  /** The topic that takes the call. */
  deliverAt: string;
  /** Absent once the capture has ended. */
  listener?: Listener;
}

/** Lets someone who waits for a webhook's next call get it, whichever server it comes to. */
export async function shareCaptures(bus: Bus, webhooks: Webhooks): Promise<void> {
  const removers = new Map<string, () => void>();

  await bus.answer<Notice>(TOPIC, ({ deliverAt, listener }, isOwn) => {
    removers.get(deliverAt)?.();
    if (isOwn || !listener) return;
    const remove = webhooks.addCapture({ ...listener, deliver });
    function deliver(news: CallNews): void {
      if (news.type === "captured") end();
      bus.tell(deliverAt, news);
    }
    const expiry = setTimeout(end, 3 * RENEW_MS).unref();
    function end(): void {
      remove();
      clearTimeout(expiry);
      removers.delete(deliverAt);
    }
    removers.set(deliverAt, end);
  });

  webhooks.shareCapturesBy(async ({ deliver, ...listener }) => {
    const deliverAt = `captured.${randomUUID()}`;
    const unsubscribe = await bus.listen<CallNews>(deliverAt, deliver);
    const announce = (notice: Notice) => bus.ask(TOPIC, notice).catch(() => {});
    await announce({ deliverAt, listener });
    const renewal = setInterval(() => announce({ deliverAt, listener }), RENEW_MS);
    return async () => {
      clearInterval(renewal);
      await Promise.all([announce({ deliverAt }), unsubscribe()]);
    };
  });
}
