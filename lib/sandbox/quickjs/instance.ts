// One WebAssembly instance of QuickJS, driven through its C interface. The handle-based wrapper keeps state outside
// the instance's memory, which restoring an image would not bring back.
import type {
  BorrowedHeapCharPointer,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointerPointer,
  JSRuntimePointer,
  JSValuePointer,
  QuickJSEmscriptenModule,
  QuickJSFFI,
} from "quickjs-emscripten";
import type { GuestEvent, RunSettings } from "@/lib/script/guest/protocol";
import { SCRIPT_FILE } from "@/lib/script/prepare/frame";
import { Rejections } from "../javascript/rejections";
import type { Delivery, Listener } from "../javascript/session";
import type { Engine } from "./engine";
import { findLandmarks, LANDMARKS_CODE } from "./heap-layout";
import { BoundedMemory, type Layout, type Snapshot } from "./memory";
import { toPlainJson } from "./plain-json";
import { addHook, setHook } from "./rejection-hook";
import type { Stack } from "./stack";
import { Values, type Value, type ValueRoots } from "./values";

/** Addresses that hold in every image made from one boot. */
interface Roots extends ValueRoots {
  runtime: JSRuntimePointer;
  receive: JSValuePointer;
  /** Room for one value. */
  spareValue: number;
  randomState: number;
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

export class Instance {
  send: Listener = () => "";
  /** Called every few thousand operations. What it throws unwinds the interpreter, which must then be restored. */
  onInterrupt?: () => void;
  /** What it was last made a copy of. */
  image!: Image;
  private roots!: Roots;
  private held = "";
  private readonly executeJobs;
  private readonly values: Values;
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
    this.values = new Values(module, ffi, memory, () => this.roots);
    const unused = () => 0 as BorrowedHeapCharPointer;
    module.callbacks = {
      callFunction: (_asyncify, _context, _this, count, list, callee) => {
        const given = (at: number) => ffi.QTS_ArgvGetJSValueConstPointer(list, at);
        if (callee === HOLD) return this.values.newString(this.hold(given(0), given(1), given(2)));
        const [header, payload] = [this.values.read(given(0)), this.values.read(given(1))];
        const content = count > 2 ? this.values.readContent(given(2)) : undefined;
        return this.values.newString(this.send(header, payload === HELD ? this.held : payload, content));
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
    this.roots.landmarks = findLandmarks(
      this.memory.buffer,
      runtime,
      this.values.evaluate(LANDMARKS_CODE, "prelude.js"),
    );
    this.roots.parse = this.values.evaluate("JSON.parse", "prelude.js");
    this.roots.bigInteger = this.values.evaluate("BigInt", "prelude.js");
    const send = ffi.QTS_NewFunction(context, "send", 2, false, SEND);
    const hold = ffi.QTS_NewFunction(context, "hold", 3, false, HOLD);
    const connect = this.values.evaluate(`${prelude}.connect`, "prelude.js");
    this.roots.receive = this.values.call(connect, [send, this.values.newString("quickjs"), hold]);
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
      this.values.allocate(image.heap.length);
    }
    this.memory.restore(image);
    this.image = image;
    this.roots = image.roots;
    this.held = "";
    this.rejections = new Rejections();
  }

  prepare(code: string, settings: RunSettings): void {
    this.post(["prepare", settings], undefined, this.values.evaluate(code, SCRIPT_FILE));
  }

  /** Hands the guest an event, and gives its answer. */
  deliver({ event, payload, content }: Delivery): string {
    return this.post(event, payload, content === undefined ? undefined : this.values.newContent(content));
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
    const draw = this.values.evaluate("Math.random", "prelude.js");
    const context = new BigUint64Array(this.memory.buffer, this.roots.context, CONTEXT_BYTES / 8);
    const before = context.slice();
    this.values.call(draw, []);
    const at = context.findIndex((word, index) => word !== before[index]);
    if (at === -1) throw new Error("This build of QuickJS keeps its random state in an unknown place.");
    return this.roots.context + at * 8;
  }

  /** Frees the subject. */
  private post(event: GuestEvent, payload?: string, subject?: JSValuePointer): string {
    const values = [this.values.newString(JSON.stringify(event))];
    if (payload !== undefined || subject !== undefined) values.push(this.values.newValue(payload ?? "null"));
    if (subject !== undefined) values.push(subject);
    const answer = this.values.call(this.roots.receive, values);
    const text = this.values.read(answer);
    this.ffi.QTS_FreeValuePointer(this.roots.context, answer);
    return text;
  }

  /** A reference of the host's own to the value with these bits. */
  private keep(bits: bigint): JSValuePointer {
    const { context, spareValue } = this.roots;
    new DataView(this.memory.buffer).setBigInt64(spareValue, bits, true);
    return this.ffi.QTS_DupValuePointer(context, spareValue as JSValuePointer);
  }
}
