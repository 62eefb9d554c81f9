// A script that works in the preview must work on the server, and the reverse.
import type { Engine } from "./protocol";

const UNSHARED_GLOBALS = [
  ...["InternalError", "gc", "SharedArrayBuffer", "Atomics", "WebAssembly", "Temporal"],
  ...["SuppressedError", "DisposableStack", "AsyncDisposableStack"],
];

/** Removes the globals that only one engine has. */
export function evenOutEngine(engine: Engine): void {
  for (const name of UNSHARED_GLOBALS) Reflect.deleteProperty(globalThis, name);
  // V8 keeps ten frames, which a library can use up before the script's own line is reached.
  if (engine === "v8") Error.stackTraceLimit = 50;
}
