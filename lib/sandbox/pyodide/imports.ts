// What Python may ask of its host. Native modules link against the same table, so this holds for them too.
import { Tape } from "../tape";
import { ERRNO, STACK_SWITCHING, type EmscriptenModule, type Imports } from "./emscripten";

/** Thrown through the interpreter's frames, where no `except` can catch it. */
export class Halt extends Error {
  constructor(
    readonly kind: "timeout" | "cpu" | "cancelled" | "unanswered" | "exit" | "abort" | "refused",
    readonly detail?: string | number,
  ) {
    super(`${kind} ${detail ?? ""}`.trim());
  }
}

export interface ImportHooks {
  module(): EmscriptenModule;
  /** Called every few dozen bytecodes. It may throw `Halt`. */
  tick(): void;
  /** Called when Python has asked for something, and can go on only when that is done. It may throw `Halt`. */
  wait(): Promise<void> | void;
  /** The script's, while one runs. What Python reads at other times is real, and is not kept. */
  tape(): Tape | undefined;
  /** Called before anything that could change a file or a descriptor. */
  touch(): void;
  /** Whether memory now reaches this size. */
  grow(bytes: number): boolean;
}

const KEPT = new RegExp(
  `^(${[
    "(__syscall|fd|environ|clock|ffi)_.*",
    "_(gmtime|timegm|mmap|munmap|msync|dlopen|dlsym)_js",
    "_(PyEM_TrampolineCall_JS|Py_emscripten_runtime|try_fcntl64|maybe_poll_async|emscripten_get_progname)",
    "emscripten_(asm_const_int|date_now|get_now|get_heap_max|runtime_keepalive_.*)",
    "(__hiwire_deduplicate_new|__call_sighandler|strptime.*|stack(Alloc|Save|Restore))",
  ].join("|")})$`,
);
/** Writing changes only a file that something else has opened. */
const APART_FROM_FILES = /^(fd_write|clock_.*|stack.*|_PyEM_TrampolineCall_JS|emscripten_(date|get)_now)$/;
const UNSUPPORTED = ["__syscall_socket", "__syscall_pipe"];
const REAL_TIME_CLOCK = 0;
// Places in C's `struct tm`, in words.
const [TM_IS_DST, TM_OFFSET] = [8, 9];

/** Leaves files, clocks and dynamic linking. All else, the bridge to JavaScript included, halts the run. */
export function confineImports(imports: Imports, hooks: ImportHooks): void {
  const halt = (kind: Halt["kind"], detail?: string | number) => {
    throw new Halt(kind, detail);
  };
  // Emscripten reads `sig` when it puts a function in the table.
  const replace = (name: string, body: (...args: never[]) => unknown) =>
    (imports[name] = Object.assign(body, { sig: (imports[name] as { sig?: string }).sig }));

  for (const [name, value] of Object.entries(imports)) {
    if (typeof value !== "function") continue;
    if (!KEPT.test(name)) replace(name, () => halt("refused", name));
    else if (!APART_FROM_FILES.test(name)) replace(name, (...args) => (hooks.touch(), value(...args)));
  }
  for (const name of UNSUPPORTED) replace(name, () => -ERRNO.notSupported);
  replace("exit", (status: number) => halt("exit", status));
  replace("proc_exit", (status: number) => halt("exit", status));
  replace("_abort_js", () => halt("abort"));
  // Every call of an import that can suspend must be fit to, so it has to be one that nothing else has a use for.
  const wait = () => hooks.wait();
  imports._emscripten_system = STACK_SWITCHING ? new STACK_SWITCHING.Suspending(wait) : wait;
  // A timer would fire only after the run.
  replace("_setitimer_js", () => 0);
  replace("emscripten_resize_heap", (bytes: number) => hooks.grow(bytes >>> 0));
  replace("_Py_CheckEmscriptenSignals_Helper", () => (hooks.tick(), 0));
  replace("random_get", (pointer: number, length: number) => {
    (hooks.tape() ?? new Tape()).fill(hooks.module().HEAPU8.subarray(pointer, pointer + length));
    return 0;
  });
  const readFromTape = (name: string, read: (tape: Tape, ...args: never[]) => number) => {
    const real = imports[name] as (...args: never[]) => number;
    replace(name, (...args) => {
      const tape = hooks.tape();
      return tape ? read(tape, ...args) : real(...args);
    });
  };
  readFromTape("emscripten_date_now", (tape) => tape.now());
  readFromTape("emscripten_get_now", (tape) => tape.elapsed(1000));
  readFromTape("clock_time_get", (tape, clock: number, _precision: bigint, pointer: number) => {
    const nanoseconds =
      BigInt(Math.round((clock === REAL_TIME_CLOCK ? tape.now() : tape.elapsed(1000)) * 1000)) * 1000n;
    new DataView(hooks.module().HEAPU8.buffer).setBigInt64(pointer >>> 0, nanoseconds, true);
    return 0;
  });

  // Local time is UTC, wherever the host is.
  const toUtc = imports._gmtime_js as (time: bigint, fields: number) => void;
  replace("_localtime_js", (time: bigint, fields: number) => {
    toUtc(time, fields);
    hooks.module().HEAPU32.fill(0, fields / 4 + TM_IS_DST, fields / 4 + TM_OFFSET + 1);
  });
  const fromUtc = imports._timegm_js as (fields: number) => bigint;
  replace("_mktime_js", (fields: number) => fromUtc(fields));
  replace("_tzset_js", (offset: number, hasDst: number, ...names: number[]) => {
    const { HEAPU8, HEAPU32 } = hooks.module();
    HEAPU32[offset / 4] = HEAPU32[hasDst / 4] = 0;
    for (const name of names) HEAPU8.set(new TextEncoder().encode("UTC\0"), name);
  });
}
