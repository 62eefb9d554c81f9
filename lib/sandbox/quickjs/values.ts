// Values on their way into and out of one instance of QuickJS.
import type {
  BorrowedHeapCharPointer,
  EvalDetectModule,
  EvalFlags,
  JSContextPointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  JSVoidPointer,
  QuickJSEmscriptenModule,
  QuickJSFFI,
} from "quickjs-emscripten";
import type { Json } from "@/lib/flow/json";
import { parseMarked } from "@/lib/flow/json-integers";
import { markBigIntegers } from "@/lib/script/values/big-integers";
import { CompileError } from "../javascript/session";
import type { Body } from "../sandbox";
import type { Landmarks } from "./heap-layout";
import { placeValue, type Maker } from "./place-value";

export type Value = JSValuePointer | JSValueConstPointer;

export interface ValueRoots {
  context: JSContextPointer;
  /** Room for the arguments of a call. */
  scratch: number;
  landmarks: Landmarks;
  /** `JSON.parse` and `BigInt`, as they were before any script. */
  parse: JSValuePointer;
  bigInteger: JSValuePointer;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const shortText = new Uint8Array(32 * 1024);
/** Spares making a buffer. The bytes hold until the next call. */
const encodeShort = (text: string) => shortText.subarray(0, encoder.encodeInto(text, shortText).written);

export class Values {
  private readonly maker: Maker;

  constructor(
    private readonly module: QuickJSEmscriptenModule,
    private readonly ffi: QuickJSFFI,
    private readonly memory: WebAssembly.Memory,
    private readonly roots: () => ValueRoots,
  ) {
    this.maker = {
      memory,
      allocate: (bytes) => this.allocate(bytes),
      free: module._free,
      parse: (json) => this.make(roots().parse, json),
      bigInteger: (digits) => this.make(roots().bigInteger, digits),
    };
  }

  /** Frees the arguments. */
  call(callee: Value, values: JSValuePointer[]): JSValuePointer {
    const { context, scratch } = this.roots();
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

  evaluate(code: string, file: string): JSValuePointer {
    const { address, length } = this.write(code);
    const result = this.ffi.QTS_Eval(
      this.roots().context,
      address,
      length,
      file,
      0 as EvalDetectModule,
      0 as EvalFlags,
    );
    this.module._free(address);
    return this.unwrap(result, (message, frames) => new CompileError(message, frames));
  }

  private unwrap(result: JSValuePointer, toError: (message: string, frames: string) => Error): JSValuePointer {
    const { context } = this.roots();
    const thrown = this.ffi.QTS_ResolveException(context, result);
    if (!thrown) return result;
    throw toError(this.read(thrown), this.read(this.ffi.QTS_GetProp(context, thrown, this.newString("stack"))));
  }

  allocate(bytes: number): BorrowedHeapCharPointer {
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

  newString(text: string): JSValuePointer {
    const { address } = this.write(text);
    const value = this.ffi.QTS_NewString(this.roots().context, address);
    this.module._free(address);
    return value;
  }

  newContent(content: Body): JSValuePointer {
    return typeof content === "string" ? this.newString(content) : this.newBuffer(content);
  }

  private newBuffer(bytes: Uint8Array): JSValuePointer {
    const address: number = this.allocate(bytes.length + 1);
    this.module.HEAPU8.set(bytes, address);
    return this.ffi.QTS_NewArrayBuffer(this.roots().context, address as JSVoidPointer, bytes.length);
  }

  newValue(json: string): JSValuePointer {
    return placeValue(parseMarked(markBigIntegers(json)) as Json, this.maker, this.roots().landmarks) as JSValuePointer;
  }

  private make(callee: Value, text: string): [low: number, tag: number] {
    const made = this.call(callee, [this.newString(text)]);
    const [low = 0, tag = 0] = new Int32Array(this.memory.buffer, made, 2);
    this.module._free(made);
    return [low, tag];
  }

  readContent(value: Value): Body {
    const { ffi, module } = this;
    const roots = this.roots();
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

  read(value: Value): string {
    const address = this.ffi.QTS_GetString(this.roots().context, value);
    if (!address) throw new Error("QuickJS is out of memory.");
    const bytes = this.module.HEAPU8;
    const text = decoder.decode(bytes.subarray(address, bytes.indexOf(0, address)));
    this.ffi.QTS_FreeCString(this.roots().context, address);
    return text;
  }
}
