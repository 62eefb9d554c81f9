// One WebAssembly instance of QuickJS, driven through its C interface. The handle-based wrapper keeps state outside
// the instance's memory, which restoring an image would not bring back.
import type {
  BorrowedHeapCharPointer,
  EvalDetectModule,
  EvalFlags,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointer,
  JSContextPointerPointer,
  JSRuntimePointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  JSVoidPointer,
  QuickJSEmscriptenModule,
  QuickJSFFI,
} from "quickjs-emscripten";
import type { Json } from "@/lib/flow/json";
import { parseMarked } from "@/lib/flow/json-integers";
import type { GuestEvent, RunSettings } from "@/lib/script/guest/protocol";
import { SCRIPT_FILE } from "@/lib/script/prepare/frame";
import { markBigIntegers } from "@/lib/script/values/big-integers";
import { Rejections } from "../javascript/rejections";
import { CompileError, type Delivery, type Listener } from "../javascript/session";
import type { Body } from "../sandbox";
import type { Engine } from "./engine";
import { findLandmarks, LANDMARKS_CODE, type Landmarks } from "./heap-layout";
import { BoundedMemory, type Layout, type Snapshot } from "./memory";
import { placeValue, type Maker } from "./place-value";
import { toPlainJson } from "./plain-json";
import { addHook, setHook } from "./rejection-hook";
import type { Stack } from "./stack";

type Value = JSValuePointer | JSValueConstPointer;

/** Addresses that hold in every image made from one boot. */
interface Roots {
  runtime: JSRuntimePointer;
  context: JSContextPointer;
  receive: JSValuePointer;
  /** Room for the arguments of a call. */
  scratch: number;
  /** Room for one value. */
  spareValue: number;
  randomState: number;
  landmarks: Landmarks;
  /** `JSON.parse` and `BigInt`, as they were before any script. */
  parse: JSValuePointer;
  bigInteger: JSValuePointer;
}

export interface Image extends Snapshot {
  id: number;
  roots: Roots;
}

let imageCount = 0;

/** The host's functions, as the guest's calls name them. */
const [SEND, HOLD] = [1 as HostRefId, 2 as HostRefId];
/** The payload that stands for the text that is held. No JSON begins so. */
const HELD = "#";
const CONTEXT_BYTES = 1024;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const shortText = new Uint8Array(32 * 1024);
/** Spares making a buffer. The bytes hold until the next call. */
const encodeShort = (text: string) => shortText.subarray(0, encoder.encodeInto(text, shortText).written);

export class Instance {
  send: Listener = () => "";
  /** Called every few thousand operations. What it throws unwinds the interpreter, which must then be restored. */
  onInterrupt?: () => void;
  /** What it was last made a copy of. */
  image!: Image;
  private roots!: Roots;
  private held = "";
  private readonly executeJobs;
  private readonly maker: Maker;
  private readonly hookSlot: number;
  /** The one piece of state outside the memory. It is wrong once the interpreter has been unwound. */
  private readonly stackPointer: { global: WebAssembly.Global; atRest: number };
  /** Each holds on to its promise and reason, so that no other promise can get the same address. */
  private rejections = new Rejections<bigint, [promise: JSValuePointer, reason: JSValuePointer]>();

  private constructor(
    readonly memory: BoundedMemory,
    private readonly module: QuickJSEmscriptenModule,
    private readonly ffi: QuickJSFFI,
    private readonly stack: Stack,
    instance: WebAssembly.Instance,
  ) {
    this.hookSlot = addHook(instance, (promise, reason, isHandled) => {
      if (!isHandled) this.rejections.add(promise, () => [this.keep(promise), this.keep(reason)]);
      else
        for (const value of this.rejections.remove(promise) ?? []) ffi.QTS_FreeValuePointer(this.roots.context, value);
    });
    const global = instance.exports.stack as WebAssembly.Global;
    this.stackPointer = { global, atRest: global.value as number };
    this.executeJobs = stack.wrap(ffi.QTS_ExecutePendingJob);
    this.maker = {
      memory,
      allocate: (bytes) => this.allocate(bytes),
      free: module._free,
      parse: (json) => this.make(this.roots.parse, json),
      bigInteger: (digits) => this.make(this.roots.bigInteger, digits),
    };
    const unused = () => 0 as BorrowedHeapCharPointer;
    module.callbacks = {
      callFunction: (_asyncify, _context, _this, count, values, callee) => {
        const given = (at: number) => ffi.QTS_ArgvGetJSValueConstPointer(values, at);
        if (callee === HOLD) return this.newString(this.hold(given(0), given(1), given(2)));
        const [header, payload] = [this.read(given(0)), this.read(given(1))];
        const content = count > 2 ? this.readContent(given(2)) : undefined;
        return this.newString(this.send(header, payload === HELD ? this.held : payload, content));
      },
      shouldInterrupt: () => (this.onInterrupt?.(), 0),
      freeHostRef() {},
      loadModuleSource: unused,
      normalizeModule: unused,
    };
  }

  static async create({ glue, wasm, stack }: Engine): Promise<Instance> {
    const memory = new BoundedMemory();
    let instance!: WebAssembly.Instance;
    const module = await glue.instantiate({
      wasmMemory: memory,
      async instantiateWasm(imports, onSuccess) {
        instance = await WebAssembly.instantiate(wasm, imports);
        onSuccess(instance);
        return instance.exports;
      },
    });
    return new Instance(memory, module, new glue.QuickJSFFI(module), stack, instance);
  }

  /** Starts an interpreter, runs the prelude in it, and gives the image that all others derive from. */
  boot(prelude: string): Image {
    const { ffi, module } = this;
    const layout = this.memory.survey(module._malloc, module._free);
    const runtime = ffi.QTS_NewRuntime();
    ffi.QTS_RuntimeSetMaxStackSize(runtime, this.stack.bytes);
    setHook(this.memory.buffer, runtime, this.hookSlot, () => ffi.QTS_RuntimeEnableInterruptHandler(runtime));
    const context = ffi.QTS_NewContext(runtime, 0 as IntrinsicsFlags);
    const [scratch, spareValue] = [module._malloc(16), module._malloc(8)];
    this.roots = { runtime, context, scratch, spareValue } as Roots;
    this.roots.randomState = this.findRandomState();
    this.roots.landmarks = findLandmarks(this.memory.buffer, runtime, this.evaluate(LANDMARKS_CODE, "prelude.js"));
    this.roots.parse = this.evaluate("JSON.parse", "prelude.js");
    this.roots.bigInteger = this.evaluate("BigInt", "prelude.js");
    const send = ffi.QTS_NewFunction(context, "send", 2, false, SEND);
    const hold = ffi.QTS_NewFunction(context, "hold", 3, false, HOLD);
    const connect = this.evaluate(`${prelude}.connect`, "prelude.js");
    this.roots.receive = this.call(connect, [send, this.newString("quickjs"), hold]);
    return this.snapshot(layout);
  }

  snapshot(layout: Layout): Image {
    return { ...this.memory.snapshot(layout), id: ++imageCount, roots: this.roots };
  }

  /** Becomes a copy of the image. */
  restore(image: Image): void {
    this.stackPointer.global.value = this.stackPointer.atRest;
    // The glue renews its views of the memory only when it grows the memory itself.
    if (this.memory.buffer.byteLength < image.layout.heapStart + image.heap.length) {
      this.memory.limit(image.layout, Infinity);
      this.allocate(image.heap.length);
    }
    this.memory.restore(image);
    this.image = image;
    this.roots = image.roots;
    this.held = "";
    this.rejections = new Rejections();
  }

  prepare(code: string, settings: RunSettings): void {
    this.post(["prepare", settings], undefined, this.evaluate(code, SCRIPT_FILE));
  }

  /** Hands the guest an event, and gives its answer. */
  deliver({ event, payload, content }: Delivery): string {
    return this.post(event, payload, content === undefined ? undefined : this.newContent(content));
  }

  /** Tells the guest which promises lack a handler, and gives its answer to a poll. */
  poll(): string {
    for (const [event, kept] of this.rejections.takeNews()) this.post(event, undefined, kept?.[1]);
    return this.post(["poll"]);
  }

  hasJobs(): boolean {
    return this.ffi.QTS_IsJobPending(this.roots.runtime) !== 0;
  }

  /** All of a script runs in jobs. They have run when this returns, and the promise only tells how they ended. */
  async runJobs(): Promise<void> {
    const { runtime, context, scratch } = this.roots;
    this.ffi.QTS_FreeValuePointer(context, await this.executeJobs(runtime, -1, scratch as JSContextPointerPointer));
  }

  seedRandom(state: bigint): void {
    new DataView(this.memory.buffer).setBigUint64(this.roots.randomState, state, true);
  }

  private hold(value: Value, outputBytes: Value, jsonDepth: Value): string {
    const { context, landmarks } = this.roots;
    const numberOf = (limit: Value) => this.ffi.QTS_GetFloat64(context, limit);
    this.held = toPlainJson(this.memory.buffer, landmarks, value, numberOf(outputBytes), numberOf(jsonDepth)) ?? "";
    return this.held && HELD;
  }

  /** `Math.random` keeps eight bytes in the context, and they are the ones that a draw changes. */
  private findRandomState(): number {
    const draw = this.evaluate("Math.random", "prelude.js");
    const context = new BigUint64Array(this.memory.buffer, this.roots.context, CONTEXT_BYTES / 8);
    const before = context.slice();
    this.call(draw, []);
    const at = context.findIndex((word, index) => word !== before[index]);
    if (at === -1) throw new Error("This build of QuickJS keeps its random state in an unknown place.");
    return this.roots.context + at * 8;
  }

  /** Frees the subject. */
  private post(event: GuestEvent, payload?: string, subject?: JSValuePointer): string {
    const values = [this.newString(JSON.stringify(event))];
    if (payload !== undefined || subject !== undefined) values.push(this.newValue(payload ?? "null"));
    if (subject !== undefined) values.push(subject);
    const answer = this.call(this.roots.receive, values);
    const text = this.read(answer);
    this.ffi.QTS_FreeValuePointer(this.roots.context, answer);
    return text;
  }

  /** A reference of the host's own to the value with these bits. */
  private keep(bits: bigint): JSValuePointer {
    const { context, spareValue } = this.roots;
    new DataView(this.memory.buffer).setBigInt64(spareValue, bits, true);
    return this.ffi.QTS_DupValuePointer(context, spareValue as JSValuePointer);
  }

  /** Frees the arguments. */
  private call(callee: Value, values: JSValuePointer[]): JSValuePointer {
    const { context, scratch } = this.roots;
    new Uint32Array(this.memory.buffer, scratch, values.length).set(values);
    const result = this.ffi.QTS_Call(
      context,
      callee,
      this.ffi.QTS_GetUndefined(),
      values.length,
      scratch as JSValueConstPointerPointer,
    );
    for (const value of values) this.ffi.QTS_FreeValuePointer(context, value);
    return this.unwrap(result, (message, frames) => new Error(`${message}\n${frames}`));
  }

  private evaluate(code: string, file: string): JSValuePointer {
    const { address, length } = this.write(code);
    const result = this.ffi.QTS_Eval(this.roots.context, address, length, file, 0 as EvalDetectModule, 0 as EvalFlags);
    this.module._free(address);
    return this.unwrap(result, (message, frames) => new CompileError(message, frames));
  }

  private unwrap(result: JSValuePointer, toError: (message: string, frames: string) => Error): JSValuePointer {
    const { context } = this.roots;
    const thrown = this.ffi.QTS_ResolveException(context, result);
    if (!thrown) return result;
    throw toError(this.read(thrown), this.read(this.ffi.QTS_GetProp(context, thrown, this.newString("stack"))));
  }

  private allocate(bytes: number): BorrowedHeapCharPointer {
    const address = this.module._malloc(bytes);
    if (!address) throw new Error("QuickJS is out of memory.");
    return address as BorrowedHeapCharPointer;
  }

  private write(text: string): { address: BorrowedHeapCharPointer; length: number } {
    // The glue's own conversion goes a character at a time.
    const bytes = text.length < shortText.length / 3 ? encodeShort(text) : encoder.encode(text);
    const address = this.allocate(bytes.length + 1);
    this.module.HEAPU8.set(bytes, address);
    this.module.HEAPU8[address + bytes.length] = 0;
    return { address, length: bytes.length };
  }

  private newString(text: string): JSValuePointer {
    const { address } = this.write(text);
    const value = this.ffi.QTS_NewString(this.roots.context, address);
    this.module._free(address);
    return value;
  }

  private newContent(content: Body): JSValuePointer {
    return typeof content === "string" ? this.newString(content) : this.newBuffer(content);
  }

  private newBuffer(bytes: Uint8Array): JSValuePointer {
    const address: number = this.allocate(bytes.length + 1);
    this.module.HEAPU8.set(bytes, address);
    return this.ffi.QTS_NewArrayBuffer(this.roots.context, address as JSVoidPointer, bytes.length);
  }

  private newValue(json: string): JSValuePointer {
    return placeValue(parseMarked(markBigIntegers(json)) as Json, this.maker, this.roots.landmarks) as JSValuePointer;
  }

  private make(callee: Value, text: string): [low: number, tag: number] {
    const made = this.call(callee, [this.newString(text)]);
    const [low = 0, tag = 0] = new Int32Array(this.memory.buffer, made, 2);
    this.module._free(made);
    return [low, tag];
  }

  private readContent(value: Value): Body {
    const { ffi, module, roots } = this;
    const type = ffi.QTS_Typeof(roots.context, value);
    const isText = module.UTF8ToString(type) === "string";
    module._free(type);
    if (isText) return this.read(value);
    const address = ffi.QTS_GetArrayBuffer(roots.context, value);
    if (!address) throw new Error("QuickJS is out of memory.");
    const bytes = module.HEAPU8.slice(address, address + ffi.QTS_GetArrayBufferLength(roots.context, value));
    module._free(address);
    return bytes;
  }

  private read(value: Value): string {
    const address = this.ffi.QTS_GetString(this.roots.context, value);
    if (!address) throw new Error("QuickJS is out of memory.");
    const bytes = this.module.HEAPU8;
    const text = decoder.decode(bytes.subarray(address, bytes.indexOf(0, address)));
    this.ffi.QTS_FreeCString(this.roots.context, address);
    return text;
  }
}
