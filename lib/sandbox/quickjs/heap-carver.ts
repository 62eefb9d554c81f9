// Cuts small blocks from large ones of the interpreter's allocator, which is dlmalloc. Each gets the header that the
// allocator would give it, so QuickJS frees and resizes it like any other.
import { InRuntime } from "./heap-layout";

export interface Allocator {
  memory: WebAssembly.Memory;
  /** Throws when there is no room. */
  allocate(bytes: number): number;
  free(address: number): void;
}

const SLAB_BYTES = 32 * 1024;
const LARGE_BYTES = SLAB_BYTES / 16;
const LEAST_BYTES = 16;
/** The word before a block holds its size and these. */
const [PREVIOUS_IN_USE, IN_USE] = [1, 2];
/** In this build, QuickJS counts this much for a block of any size. */
const COUNTED_BYTES = 8;

export class HeapCarver {
  /** Any allocation may replace these. */
  words!: Int32Array;
  bytes!: Uint8Array;
  /** What is left of the slab. It is always a block that is in use. */
  #rest = 0;
  #count = 0;

  constructor(
    private readonly allocator: Allocator,
    private readonly runtime: number,
  ) {
    this.renewViews();
  }

  renewViews(): void {
    const { buffer } = this.allocator.memory;
    if (this.words?.buffer !== buffer) [this.words, this.bytes] = [new Int32Array(buffer), new Uint8Array(buffer)];
  }

  take(bytes: number): number {
    this.#count++;
    if (bytes >= LARGE_BYTES) return this.#allocate(bytes);
    const size = Math.max((bytes + 4 + 7) & ~7, LEAST_BYTES);
    if (!this.#rest || (this.words[(this.#rest >> 2) - 1] as number) < size + LEAST_BYTES) {
      this.allocator.free(this.#rest);
      this.#rest = this.#allocate(SLAB_BYTES);
    }
    const { words } = this;
    const block = this.#rest;
    const header = words[(block >> 2) - 1] as number;
    this.#rest += size;
    words[(block >> 2) - 1] = size | IN_USE | (header & PREVIOUS_IN_USE);
    words[(this.#rest >> 2) - 1] = ((header & ~7) - size) | IN_USE | PREVIOUS_IN_USE;
    return block;
  }

  /** Tells the runtime of the blocks. They alone set off no collection, which would find them all in use. */
  close(): void {
    this.allocator.free(this.#rest);
    const [words, at, added] = [this.words, this.runtime >> 2, this.#count * COUNTED_BYTES];
    (words[at + InRuntime.AllocationCount] as number) += this.#count;
    (words[at + InRuntime.AllocatedBytes] as number) += added;
    words[at + InRuntime.CollectAtBytes] = Math.max(words[at + InRuntime.CollectAtBytes] as number, 1.5 * added);
  }

  #allocate(bytes: number): number {
    const block = this.allocator.allocate(bytes);
    this.renewViews();
    return block;
  }
}
