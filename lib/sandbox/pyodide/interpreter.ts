// One WebAssembly instance of CPython. Pyodide's loader and its bridge to JavaScript are never started: only bytes cross.
import { MEGABYTE } from "@/lib/flow/limits";
import type { Patches } from "../patch";
import type { GuestJob } from "../sandbox";
import { Tape } from "../tape";
import type { Folder } from "./archive";
import { instantiate, STACK_SWITCHING, type EmscriptenModule, type Program } from "./emscripten";
import { Files } from "./files";
import { Heap } from "./heap";
import { confineImports } from "./imports";

/** WebAssembly memory cannot shrink, so an instance that has grown past this is replaced. */
const MAX_KEPT_BYTES = 96 * MEGABYTE;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

type Body = string | Uint8Array;

/** What a call does while it runs. Each function may throw `Halt`. */
export interface Listener {
  tick(): void;
  write(descriptor: number, bytes: Uint8Array): void;
  /** The script's own, once it has started. */
  tape?(): Tape | undefined;
  read?(room: Uint8Array): number;
  /** It may give a promise only where there is stack switching, and only during `run`. */
  wait?(): Promise<void> | void;
}

export interface Returned<Reply> {
  reply: Reply;
  body: Uint8Array;
}

/** Python could not be given a request, or could not build its reply. */
export class NoReply extends Error {}

function checked(pointer: number): number {
  if (!pointer) throw new NoReply();
  return pointer;
}

export class Interpreter {
  /** Whether the memory limit has refused anything since the last restore. */
  hasRefusedMemory = false;
  readonly files: Files;
  readonly heap: Heap;
  private listener?: Listener;
  private image!: Uint8Array;
  /** The address of a function in the image, so it is the same after every restore. */
  private handle = 0;
  private readonly tableLength: number;
  private readonly callObject: (callable: number, tuple: number) => number | Promise<number>;

  private constructor(private readonly module: EmscriptenModule) {
    this.heap = new Heap(module);
    this.files = new Files(module, {
      write: (descriptor, bytes) => this.listener?.write(descriptor, bytes),
      read: (room) => this.listener?.read?.(room) ?? 0,
      fillRandomly: (bytes) => (this.listener?.tape?.() ?? new Tape()).fill(bytes),
      mayHold: (bytes) => bytes <= this.heap.roomBytes,
    });
    this.tableLength = module.wasmTable.length;
    this.callObject = STACK_SWITCHING?.promising(module._PyObject_CallObject) ?? module._PyObject_CallObject;
  }

  static async create(program: Program): Promise<Interpreter> {
    // The module reads the clock as it loads.
    let tape = (): Tape | undefined => undefined;
    let touch = () => {};
    const module = await instantiate(program, (imports) =>
      confineImports(imports, {
        module: () => module,
        tick: () => interpreter.listener?.tick(),
        tape: () => tape(),
        touch: () => touch(),
        wait: () => interpreter.listener?.wait?.(),
        grow(bytes) {
          const hasGrown = interpreter.heap.grow(bytes, interpreter.files.measure());
          interpreter.hasRefusedMemory ||= !hasGrown;
          return hasGrown;
        },
      }),
    );
    const interpreter: Interpreter = new Interpreter(module);
    tape = () => interpreter.listener?.tape?.();
    touch = () => void (interpreter.files.mayHaveChanged = true);
    return interpreter;
  }

  /** Starts Python from nothing and runs `code`. Only the build does this. */
  start(code: string, folders: Record<string, Folder>, listener: Listener): void {
    const { module } = this;
    this.listener = listener;
    this.files.reset(folders);
    module._Py_Initialize();
    if (module._PyRun_SimpleString(module.stringToNewUTF8(code)) !== 0) throw new Error("Python failed to start");
    module.HEAPU8[module._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
  }

  /** False once a run has changed what `restore` cannot undo: native modules and callbacks stay linked for good. */
  get isReusable(): boolean {
    return (
      this.heap.sizeBytes <= MAX_KEPT_BYTES &&
      this.module.wasmTable.length === this.tableLength &&
      Object.keys(this.module.LDSO.loadedLibsByName).length === 1
    );
  }

  restore(image: Uint8Array, folders: Record<string, Folder>): void {
    this.heap.restore((this.image = image));
    this.files.reset(folders);
    this.hasRefusedMemory = false;
  }

  /** Calls `handle` of runnel_pyodide/host.py. A listener may call this in turn. */
  call<Reply>(operation: string, request: unknown, listener: Listener, body: Body = ""): Returned<Reply> {
    const { parts, end } = this.begin<Reply>(operation, request, listener, body);
    return end(this.module._PyObject_CallObject(this.handle, parts));
  }

  /** Compiles the job's script. Call it on a restored interpreter. */
  prepare(job: Omit<GuestJob, "namesJson" | "repeat">, listener: Listener, patches: Patches): void {
    const prepare = () => void this.call("prepare", job, listener);
    if (job.probe) prepare();
    else patches.prepare(JSON.stringify(job), this.heap, this.image, prepare);
  }

  /** Runs the prepared script. As `call`, but Python may wait meanwhile. */
  async run<Reply>(seed: string, listener: Listener, namesJson: string): Promise<Returned<Reply>> {
    const { parts, end } = this.begin<Reply>("run", seed, listener, namesJson);
    return end(await this.callObject(this.handle, parts));
  }

  private begin<Reply>(operation: string, request: unknown, listener: Listener, body: Body) {
    const { module } = this;
    this.listener = listener;
    // Python lets go of its lock around a write, and a halt can leave it so.
    const lock = module._PyGILState_Ensure();
    this.handle ||= this.findHandle();
    const parts = checked(module._PyTuple_New(2));
    [JSON.stringify([operation, request]), body].forEach((part, index) => {
      const bytes = typeof part === "string" ? encoder.encode(part) : part;
      const object = checked(module._PyBytes_FromStringAndSize(0, bytes.length));
      module.HEAPU8.set(bytes, module._PyBytes_AsString(object));
      module._PyTuple_SetItem(parts, index, object);
    });
    function end(result: number): Returned<Reply> {
      const read = (index: number) => {
        const object = checked(module._PyTuple_GetItem(checked(result), index));
        const start = checked(module._PyBytes_AsString(object));
        return module.HEAPU8.slice(start, start + module._PyBytes_Size(object));
      };
      const answer = { reply: JSON.parse(decoder.decode(read(0))) as Reply, body: read(1) };
      module._Py_DecRef(parts);
      module._Py_DecRef(result);
      module._PyGILState_Release(lock);
      return answer;
    }
    return { parts, end };
  }

  private findHandle(): number {
    const { module } = this;
    const host = checked(module._PyImport_ImportModule(module.stringToNewUTF8("runnel_pyodide.host")));
    return checked(module._PyObject_GetAttrString(host, module.stringToNewUTF8("handle")));
  }
}
