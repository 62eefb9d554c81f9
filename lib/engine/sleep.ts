/** A timer of more than 24 days would fire at once. */
const LONGEST_TIMER_MS = 2 ** 30;

/** Resolves after the delay, or as soon as the signal aborts. */
export function sleep(delayMs: number, signal: AbortSignal): Promise<void> {
  if (delayMs > LONGEST_TIMER_MS)
    return sleep(LONGEST_TIMER_MS, signal).then(() => sleep(delayMs - LONGEST_TIMER_MS, signal));
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const timer = setTimeout(wake, delayMs);
    signal.addEventListener("abort", wake);
    function wake() {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    }
  });
}
