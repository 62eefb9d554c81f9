import vm from "node:vm";

declare const Deno: { memoryUsage(): { heapUsed: number; external: number } };

/** This isolate's heap and array buffers, garbage included. */
export function usedBytes(): number {
  const { heapUsed, external } = Deno.memoryUsage();
  return heapUsed + external;
}

function collectGarbage(): void {
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--expose-gc");
  const collect = vm.runInNewContext("gc") as () => void;
  v8.setFlagsFromString("--no-expose-gc");
  // Array buffers are freed in the background, and the second collection waits for that.
  collect();
  collect();
}

/** Garbage does not count, but collecting it is slow, so that waits until the limit seems to be passed. */
export function isUsingMoreThan(bytes: number): boolean {
  if (usedBytes() <= bytes) return false;
  collectGarbage();
  return usedBytes() > bytes;
}
