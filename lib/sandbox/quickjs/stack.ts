import { MAX_STACK_BYTES } from "./memory";

/** How much of QuickJS's own stack the host has room for, for each frame of `descend` that it has room for. */
const GUEST_BYTES_PER_HOST_FRAME = 24;

/**
 * The interpreter recurses on the host's stack, whose size differs between hosts. With a limit that it reaches first,
 * a stack overflow is an ordinary error with a line, which a script can catch.
 */
export function measureStackBytes(): number {
  let frames = 0;
  function descend() {
    frames++;
    descend();
  }
  try {
    descend();
  } catch {
    // The overflow is the measurement.
  }
  return Math.min(frames * GUEST_BYTES_PER_HOST_FRAME, MAX_STACK_BYTES);
}
