// Runs beside the script, since only there can a thrown value be looked at.
import type { FailureReason } from "@/lib/flow/failure";
import { preview } from "@/lib/script/value-preview";

/** A thrown value as plain text. The frames are the engine's own, and are not yet mapped to the user's source. */
export interface Thrown {
  reason: FailureReason;
  message: string;
  frames: string;
}

/** V8's words, which people know and can search for. */
export const STACK_OVERFLOW = "RangeError: Maximum call stack size exceeded";

/** An engine gives these before it tries to allocate, so no limit is ever reached. */
const OUT_OF_MEMORY = [
  "InternalError: out of memory",
  "InternalError: string too long",
  "RangeError: Invalid string length",
  "RangeError: Array buffer allocation failed",
];

const MAX_MESSAGE_LENGTH = 10_000;
const MAX_FRAMES_LENGTH = 20_000;

// Kept beside the error, so that a script's own error with a `reason` field cannot pass for one of these.
const reasons = new WeakMap<object, FailureReason>();

/** Marks an error as Runnel's own refusal. If nothing catches it, the step fails with this reason and its bare message. */
export function withReason<T extends Error>(reason: FailureReason, error: T): T {
  reasons.set(error, reason);
  return error;
}

/** QuickJS's stack is only the frames. V8's opens with the name and message. */
export function withMessage<T>(value: T): T {
  if (value instanceof Error && typeof value.stack === "string" && value.stack.startsWith("    at "))
    Reflect.set(value, "stack", `${Error.prototype.toString.call(value)}\n${value.stack.trimEnd()}`);
  return value;
}

/** `class OutOfStock extends Error {}` is still named "Error", so the class's name is the better one. */
function typeOf(error: Error): string {
  const className = error.constructor.name;
  // Bundled libraries have minified class names.
  return error.name === "Error" && className.length > 2 ? className : error.name;
}

export function describeThrown(value: unknown): Thrown {
  try {
    if (!(value instanceof Error)) {
      const text = typeof value === "string" ? value.slice(0, MAX_MESSAGE_LENGTH) : preview(value, MAX_MESSAGE_LENGTH);
      return { reason: "exception", message: text || 'Thrown: ""', frames: "" };
    }
    const reason = reasons.get(value);
    const text = String(value.message);
    const typed = [typeOf(value), text].filter(Boolean).join(": ");
    const message = reason ? text : typed === "InternalError: stack overflow" ? STACK_OVERFLOW : typed;
    // V8 opens the stack with the message, which may hold anything.
    const stack = String(value.stack ?? "");
    const header = text && !stack.startsWith("    at ") ? stack.indexOf(text) : -1;
    const frames = header === -1 ? stack : stack.slice(header + text.length);
    return {
      reason: reason ?? (OUT_OF_MEMORY.includes(typed) ? "memory" : "exception"),
      message: message.slice(0, MAX_MESSAGE_LENGTH),
      frames: frames.slice(0, MAX_FRAMES_LENGTH),
    };
  } catch {
    return { reason: "exception", message: "The script threw a value that cannot be read", frames: "" };
  }
}
