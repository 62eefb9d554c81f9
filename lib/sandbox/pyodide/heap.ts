// Python's memory: static data, the C stack, then the heap, which ends at the "break". The break never moves back.
import { MEGABYTE } from "@/lib/flow/limits";
import { applyPatch, takePatch, type Patch, type Patchable } from "../patch";
import type { EmscriptenModule } from "./emscripten";

const PAGE_BYTES = 65_536;
const STACK_BLOCK_WORDS = 65_536;
/** Growing is slow, so it is done in steps of at least this. */
const GROWTH_BYTES = 8 * MEGABYTE;
const PATCH_ROOM_BYTES = 2 * MEGABYTE;

export class Heap implements Patchable<Uint8Array> {
  private readonly breakWord: number;
  private readonly stackLow: number;
  private readonly stackHigh: number;
  private readonly stackPointer: number;
  /** Where CPython keeps the address of a helper that only some engines can compile, and what this instance put there. */
  private readonly trampoline: { word: number; value: number };
  private ceiling = Infinity;

  constructor(private readonly module: EmscriptenModule) {
    this.breakWord = module._emscripten_get_sbrk_ptr() / 4;
    this.stackLow = module._emscripten_stack_get_end();
    this.stackHigh = module._emscripten_stack_get_base();
    this.stackPointer = module.stackSave();
    const word = (module.__PyRuntime + this.word(module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4)) / 4;
    this.trampoline = { word, value: this.word(word) };
  }

  private word(index: number): number {
    return this.module.HEAPU32[index] ?? 0;
  }

  get sizeBytes(): number {
    return this.module.HEAPU8.length;
  }

  /** How much more the script may take. */
  get roomBytes(): number {
    return this.ceiling - this.word(this.breakWord);
  }

  /** All that is in use. The stack holds nothing between calls, so it is left out. */
  capture(): Uint8Array {
    const { HEAPU8 } = this.module;
    const heap = HEAPU8.subarray(this.stackHigh, this.word(this.breakWord));
    const image = new Uint8Array(this.stackLow + heap.length);
    image.set(HEAPU8.subarray(0, this.stackLow));
    image.set(heap, this.stackLow);
    return image;
  }

  restore(image: Uint8Array): void {
    const end = this.endOf(image);
    if (end + PATCH_ROOM_BYTES > this.sizeBytes) this.module.growMemory(end + GROWTH_BYTES);
    const { HEAPU8, HEAPU32 } = this.module;
    HEAPU8.fill(0, end, this.word(this.breakWord));
    this.clearStack();
    HEAPU8.set(image.subarray(0, this.stackLow));
    HEAPU8.set(image.subarray(this.stackLow), this.stackHigh);
    HEAPU32[this.trampoline.word] = this.trampoline.value;
    this.module.stackRestore(this.stackPointer);
    this.ceiling = Infinity;
  }

  patchOf(image: Uint8Array): Patch | undefined {
    const end = this.word(this.breakWord);
    if (end >= this.endOf(image) + PATCH_ROOM_BYTES) return undefined;
    return takePatch(this.module.HEAPU8.buffer, [
      { start: 0, end: this.stackLow, image: image.subarray(0, this.stackLow) },
      { start: this.stackHigh, end, image: image.subarray(this.stackLow) },
    ]);
  }

  patch(patch: Patch): void {
    applyPatch(this.module.HEAPU8.buffer, patch);
    this.module.HEAPU32[this.trampoline.word] = this.trampoline.value;
  }

  private endOf(image: Uint8Array): number {
    return this.stackHigh + image.length - this.stackLow;
  }

  /** The stack is 10 MB and grows downwards. Most runs use only its top, so clearing ends at the first clean block. */
  private clearStack(): void {
    const { HEAPU32 } = this.module;
    for (let high = this.stackHigh / 4; high > this.stackLow / 4; high -= STACK_BLOCK_WORDS) {
      const low = Math.max(high - STACK_BLOCK_WORDS, this.stackLow / 4);
      let word = high - 1;
      while (word >= low && HEAPU32[word] === 0) word--;
      if (word < low) return;
      HEAPU32.fill(0, low, high);
    }
  }

  /** Lets the heap grow by this much and no more. */
  limit(bytes: number): void {
    // Python asks for memory only on reaching the end of what there is, so any surplus is skipped.
    const surplus = this.sizeBytes - this.word(this.breakWord) - bytes;
    if (surplus > 0) this.module.HEAPU32[this.breakWord] = this.sizeBytes - bytes;
    this.ceiling = this.word(this.breakWord) + bytes;
  }

  /** Grows memory to at least `bytes`, if that leaves `reservedBytes` of the limit for other uses. */
  grow(bytes: number, reservedBytes: number): boolean {
    const most = Math.floor((this.ceiling - reservedBytes) / PAGE_BYTES) * PAGE_BYTES;
    return bytes <= most && this.module.growMemory(Math.min(most, bytes + GROWTH_BYTES)) === 1;
  }
}
