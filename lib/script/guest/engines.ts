// A script that works in the preview must work on the server, and the reverse.
import type { Engine } from "./protocol";
import { defineHidden } from "./web/define";

const UNSHARED_GLOBALS = [
  ...["InternalError", "gc", "SharedArrayBuffer", "Atomics", "WebAssembly", "Temporal"],
  ...["SuppressedError", "DisposableStack", "AsyncDisposableStack"],
];

async function fromAsync(
  items: AsyncIterable<unknown> | Iterable<unknown> | ArrayLike<unknown>,
  map: (item: unknown, index: number) => unknown = (item) => item,
): Promise<unknown[]> {
  const isAsync = Symbol.asyncIterator in Object(items);
  const result: unknown[] = [];
  for await (const item of isAsync ? (items as AsyncIterable<unknown>) : Array.from(items as Iterable<unknown>))
    result.push(await map(item, result.length));
  return result;
}

/** Removes the globals that only one engine has, and gives QuickJS the methods of V8's that scripts commonly use. */
export function evenOutEngine(engine: Engine): void {
  for (const name of UNSHARED_GLOBALS) Reflect.deleteProperty(globalThis, name);
  if (engine === "v8") {
    // It keeps ten frames, which a library can use up before the script's own line is reached.
    Error.stackTraceLimit = 50;
    return;
  }
  defineHidden(Array, { fromAsync });
  defineHidden(Error, { captureStackTrace: (target: object) => defineHidden(target, { stack: new Error().stack }) });
}
