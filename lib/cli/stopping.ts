import { logFault } from "@/lib/server/base/log";
import { EXIT } from "./exit";

// npm passes on the signal that the terminal has already sent to the whole group, so one Ctrl+C can arrive twice.
const SAME_SIGNAL_MS = 1000;

/** Keeps the process going until a signal, and then closes it. Gives a function that tells whether it is stopping. */
export function stopOnSignal(close: () => Promise<void>): () => boolean {
  process.on("unhandledRejection", (error) => logFault("working in the background", error));
  let askedAtMs: number | undefined;
  async function stop(): Promise<void> {
    if (askedAtMs !== undefined) {
      if (Date.now() - askedAtMs > SAME_SIGNAL_MS) process.exit(EXIT.interrupted);
      return;
    }
    askedAtMs = Date.now();
    console.log("Stopping once the runs that are going have ended. Press Ctrl+C again to stop at once.");
    await close().catch((error: unknown) => logFault("stopping", error));
    // Next leaves timers and watchers behind.
    process.exit(0);
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return () => askedAtMs !== undefined;
}
