import { defineEventAttribute, Event, EventTarget, setErrorHandler, setWarningHandler } from "event-target-shim";

export { Event, EventTarget };

// A listener's error must not reach the code that dispatched the event. Thrown later, it becomes a warning.
setErrorHandler((error) =>
  queueMicrotask(() => {
    throw error;
  }),
);
setWarningHandler(() => {});

const reasons = new WeakMap<AbortSignal, unknown>();

function abort(signal: AbortSignal, reason: unknown = new DOMException("This operation was aborted", "AbortError")) {
  if (signal.aborted) return;
  reasons.set(signal, reason);
  signal.dispatchEvent(new Event("abort"));
}

export class AbortSignal extends EventTarget {
  static abort(reason?: unknown) {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }
  static timeout(delayMs: number) {
    const signal = new AbortSignal();
    setTimeout(() => abort(signal, new DOMException("The operation timed out", "TimeoutError")), delayMs);
    return signal;
  }
  static any(sources: Iterable<AbortSignal>) {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) abort(signal, source.reason);
      else source.addEventListener("abort", () => abort(signal, source.reason));
    }
    return signal;
  }
  get aborted(): boolean {
    return reasons.has(this);
  }
  get reason(): unknown {
    return reasons.get(this);
  }
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
}
defineEventAttribute(AbortSignal.prototype, "abort");

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown) {
    abort(this.signal, reason);
  }
}
