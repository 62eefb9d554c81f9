import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { lazy } from "@/lib/flow/lazy";

const collector = lazy(() => {
  setFlagsFromString("--expose-gc");
  const gc = runInNewContext("gc") as () => void;
  setFlagsFromString("--no-expose-gc");
  return gc;
});

/** Left to itself, V8 lets hundreds of megabytes of large texts and buffers pile up before it frees them. */
export const collectGarbage = (): void => collector()();
