// The parts of Pyodide's Emscripten module that the sandbox uses. Pyodide's own types cover only its public API.

export interface FileNode {
  mode: number;
  usedBytes: number;
  /** A file's bytes, or a folder's entries. */
  contents: Uint8Array | Record<string, FileNode>;
  node_ops: Partial<NodeOperations>;
  stream_ops: Partial<StreamOperations>;
}

export interface NodeOperations {
  getattr(node: FileNode): object;
  setattr(node: FileNode, change: { size?: number }): void;
  lookup(parent: FileNode, name: string): FileNode;
  readdir(node: FileNode): string[];
}

export interface Stream {
  node: FileNode;
}

type Transfer = (stream: Stream, heap: Int8Array, offset: number, length: number, position: number) => number;

export interface StreamOperations {
  read: Transfer;
  write: Transfer;
  llseek(stream: Stream, offset: number, whence: number): number;
}

export interface FileSystem {
  root: FileNode | null;
  streams: (Stream | null)[];
  nameTable: unknown[];
  nextInode: number;
  ErrnoError: new (errno: number) => Error;
  mount(type: object, options: object, path: string): FileNode;
  mkdir(path: string): FileNode;
  mkdev(path: string, device: number): FileNode;
  makedev(major: number, minor: number): number;
  registerDevice(device: number, operations: Partial<StreamOperations>): void;
  open(path: string, flags: "r" | "w" | "r+"): Stream;
  chdir(path: string): void;
  isDir(mode: number): boolean;
}

export interface MemoryFileSystem {
  createNode(parent: FileNode | null, name: string, mode: number, device: number): FileNode;
  node_ops: NodeOperations;
  stream_ops: StreamOperations;
  ops_table: { file: { node: NodeOperations; stream: StreamOperations } };
}

/** Functions of the host that WebAssembly calls. Pointers arrive as signed numbers. */
export type Imports = Record<string, unknown>;

export interface EmscriptenModule {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  ENV: Record<string, string>;
  FS: FileSystem;
  MEMFS: MemoryFileSystem;
  wasmTable: WebAssembly.Table;
  LDSO: { loadedLibsByName: Record<string, unknown> };
  growMemory(bytes: number): 1 | undefined;
  stackSave(): number;
  stackRestore(pointer: number): void;
  stringToNewUTF8(text: string): number;
  _emscripten_get_sbrk_ptr(): number;
  _emscripten_stack_get_base(): number;
  _emscripten_stack_get_end(): number;
  __PyRuntime: number;
  __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: number;
  _Py_EMSCRIPTEN_SIGNAL_HANDLING: number;
  _Py_Initialize(): void;
  _Py_DecRef(object: number): void;
  _PyGILState_Ensure(): number;
  _PyGILState_Release(state: number): void;
  _PyRun_SimpleString(code: number): number;
  _PyImport_ImportModule(name: number): number;
  _PyObject_GetAttrString(object: number, name: number): number;
  _PyObject_CallObject(callable: number, tuple: number): number;
  _PyTuple_New(length: number): number;
  _PyTuple_SetItem(tuple: number, index: number, item: number): number;
  _PyTuple_GetItem(tuple: number, index: number): number;
  _PyBytes_FromStringAndSize(bytes: number, length: number): number;
  _PyBytes_AsString(object: number): number;
  _PyBytes_Size(object: number): number;
}

/** Emscripten's numbers, which are WASI's. */
export const ERRNO = { noEntry: 44, noSpace: 51, notSupported: 52, readOnly: 69 };

interface StackSwitching {
  Suspending: new (wait: () => unknown) => object;
  promising<Args extends unknown[], Result>(exported: (...args: Args) => Result): (...args: Args) => Promise<Result>;
}

/** JSPI, by which WebAssembly can wait for a promise. Deno has it, and some browsers do not. */
export const STACK_SWITCHING = "Suspending" in WebAssembly ? (WebAssembly as unknown as StackSwitching) : undefined;

export interface Program {
  wasm: WebAssembly.Module;
  create(settings: object): Promise<EmscriptenModule>;
}

const HIDDEN_GLOBALS = [
  ...["process", "Deno", "Bun", "require", "window", "self", "document", "navigator", "location", "postMessage"],
  ...["fetch", "WebSocket", "XMLHttpRequest", "Worker", "indexedDB", "setTimeout", "setInterval", "eval"],
];

/**
 * Evaluates Pyodide's JavaScript as if in an empty worker, whatever really hosts it. So it takes the same paths
 * everywhere, and one memory image fits every host. Stack switching is hidden for the same reason.
 */
export async function loadProgram(glue: string, wasm: Uint8Array<ArrayBuffer>): Promise<Program> {
  const compiled = WebAssembly.compile(wasm);
  const ignore = () => {};
  const members = Object.getOwnPropertyNames(WebAssembly).filter((name) => !/^(Suspend|promising)/.test(name));
  const scope = {
    ...Object.fromEntries(HIDDEN_GLOBALS.map((name) => [name, undefined])),
    globalThis: { WorkerGlobalScope: true, TextDecoder },
    console: { log: ignore, warn: ignore, error: ignore },
    WebAssembly: Object.fromEntries(members.map((name) => [name, Reflect.get(WebAssembly, name)])),
  };
  const evaluate = new Function(...Object.keys(scope), `${glue}\nreturn glue.default;`);
  return { create: evaluate(...Object.values(scope)) as Program["create"], wasm: await compiled };
}

/** A new instance in which Python has not started. `adapt` may change the imports before they are bound. */
export function instantiate(program: Program, adapt: (imports: Imports) => void): Promise<EmscriptenModule> {
  return new Promise((resolve, reject) => {
    const settings = {
      API: { runtimeEnv: {}, config: {} },
      noInitialRun: true,
      preRun: [(module: EmscriptenModule) => Object.assign(module.ENV, ENVIRONMENT)],
      instantiateWasm(
        imports: WebAssembly.Imports & { env: Imports },
        receive: (instance: WebAssembly.Instance, wasm: WebAssembly.Module) => void,
      ) {
        adapt(imports.env);
        WebAssembly.instantiate(program.wasm, imports)
          .then((instance) => {
            // Pyodide's `main`, which never runs here, adds this name for modules that are written in Rust.
            imports.env.open64 = instance.exports.open;
            receive(instance, program.wasm);
          })
          .catch(reject);
      },
    };
    program.create(settings).then(resolve, reject);
  });
}

const ENVIRONMENT = {
  HOME: "/tmp",
  LANG: "C.UTF-8",
  TZ: "UTC",
  PYTHONHOME: "/",
  PYTHONTZPATH: "/zoneinfo",
  PYTHONDONTWRITEBYTECODE: "1",
  // The image would fix a random seed anyway. With this one, sets keep their order from build to build.
  PYTHONHASHSEED: "0",
};
