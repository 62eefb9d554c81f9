// The interpreter recurses on the host's stack, whose size differs between hosts. When its own limit is reached first,
// an overflow is an ordinary error with a line, which a script can catch. Otherwise the run just ends with that error.
import { MAX_STACK_BYTES } from "./memory";

export interface Stack {
  /** QuickJS's own limit. */
  bytes: number;
  /** Makes an export of the WebAssembly module run on this stack. */
  wrap<Args extends unknown[], Result>(
    exported: (...args: Args) => Result,
  ): (...args: Args) => Result | Promise<Result>;
}

/** How much of its own stack QuickJS has room to use, for each frame of `descend` that the host has room for. */
const BYTES_PER_HOST_FRAME = 24;
/** The same for a stack of `WebAssembly.promising`, which has about a megabyte. */
const SECOND_STACK_BYTES = 256 * 1024;

function countHostFrames(): number {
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
  return frames;
}

/** A worker in Chromium has stack for only some 800 calls of a script, but can give WebAssembly a larger one. */
export function chooseStack(): Stack {
  const bytes = Math.min(countHostFrames() * BYTES_PER_HOST_FRAME, MAX_STACK_BYTES);
  const { promising } = WebAssembly as { promising?: Stack["wrap"] };
  // The count is rough, as frames shrink once `descend` is optimised, so the host's stack must be clearly larger.
  if (promising && bytes < 2 * SECOND_STACK_BYTES) return { bytes: SECOND_STACK_BYTES, wrap: promising };
  return { bytes, wrap: (exported) => exported };
}
