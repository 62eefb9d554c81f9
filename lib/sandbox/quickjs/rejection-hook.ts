// QuickJS can tell its host of unhandled rejections, but this build's C interface does not offer to set that hook.
// So the build exports the table of functions, with one spare slot, and the slot's number is written into the runtime.

/** Imports a function of the hook's type, (i32, i64, i64, i32, i32) → (), as a.a and exports it as a. */
const ADAPTER = new Uint8Array([
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...[1, 9, 1, 0x60, 5, 0x7f, 0x7e, 0x7e, 0x7f, 0x7f, 0],
  ...[2, 7, 1, 1, 0x61, 1, 0x61, 0, 0],
  ...[7, 5, 1, 1, 0x61, 0, 0],
]);
const RUNTIME_WORDS = 128;
// Places in `JSRuntime`, in words after its interrupt handler.
const [HOOK, JOB_LIST] = [2, 4];

let adapter: WebAssembly.Module | undefined;

/** `promise` and `reason` are the bits of two values, which are valid only during the call. */
export type RejectionHook = (promise: bigint, reason: bigint, isHandled: boolean) => void;

/** Puts the hook in an instance's spare slot, and gives the slot. */
export function addHook({ exports }: WebAssembly.Instance, hook: RejectionHook): number {
  const table = exports.table as WebAssembly.Table;
  const a = (_context: number, promise: bigint, reason: bigint, isHandled: number) =>
    hook(promise, reason, isHandled !== 0);
  adapter ??= new WebAssembly.Module(ADAPTER);
  table.set(table.length - 1, new WebAssembly.Instance(adapter, { a: { a } }).exports.a);
  return table.length - 1;
}

/** The hook lies beside the interrupt handler, which is the word that `enableInterrupts` changes in a new runtime. */
export function setHook(memory: ArrayBuffer, runtime: number, slot: number, enableInterrupts: () => void): void {
  const words = new Uint32Array(memory, runtime, RUNTIME_WORDS);
  const before = words.slice();
  enableInterrupts();
  const at = words.findIndex((word, index) => word !== before[index]);
  // An empty list points at itself.
  if (at === -1 || words[at + JOB_LIST] !== runtime + 4 * (at + JOB_LIST))
    throw new Error("This build of QuickJS keeps its rejection hook in an unknown place.");
  words[at + HOOK] = slot;
}
