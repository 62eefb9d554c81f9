// An instance's memory holds static data, then the C stack, then the heap. All of an interpreter's state is in there,
// so copying it back makes a used instance as good as new, and makes any instance a twin of any other.
import { MEGABYTE } from "@/lib/flow/limits";
import { applyPatch, takePatch, type Patch, type Patchable } from "../patch";

const PAGE_BYTES = 65_536;
const INITIAL_PAGES = 256;
const MAXIMUM_PAGES = 32_768;
/** The allocator asks for at least this much more than it needs. */
const OVERGROWTH = 1.05;
/** How much of the C stack, which has 5 MB, a script may use at most. */
export const MAX_STACK_BYTES = MEGABYTE;
/** Room below the limit for the C functions that do not check it. */
const STACK_SLACK_BYTES = 128 * 1024;
/** Most scripts stay within this much of it. One that goes deeper leaves marks in the band at the end of that stretch. */
const SHALLOW_STACK_BYTES = 64 * 1024;
const STACK_BAND_BYTES = 16 * 1024;

function isZero(words: Int32Array): boolean {
  for (let at = 0; at < words.length; at++) if (words[at] !== 0) return false;
  return true;
}

/** Where things are in this build of QuickJS. */
export interface Layout {
  staticEnd: number;
  heapStart: number;
  /** Of the word that holds the heap's end, which never falls. */
  heapEndAddress: number;
}

export interface Snapshot {
  layout: Layout;
  statics: Uint8Array;
  heap: Uint8Array;
}

/** QuickJS's own memory limit counts allocations and not their sizes in this build, so the limit is kept here. */
export class BoundedMemory extends WebAssembly.Memory implements Patchable<Snapshot> {
  /** The allocator's last request for more was refused. */
  wasRefused = false;
  private limitBytes = Infinity;

  constructor() {
    super({ initial: INITIAL_PAGES, maximum: MAXIMUM_PAGES });
  }

  override grow(pages: number): number {
    this.wasRefused = true;
    if (this.buffer.byteLength + pages * PAGE_BYTES > this.limitBytes * OVERGROWTH + PAGE_BYTES)
      throw new RangeError("Past the memory limit");
    const before = super.grow(pages);
    this.wasRefused = false;
    return before;
  }

  /** Finds the layout by watching one large allocation. Call it on a new instance, before any other. */
  survey(allocate: (bytes: number) => number, free: (address: number) => void): Layout {
    const words = new Uint32Array(this.buffer, 0, MEGABYTE / 4);
    const before = words.slice();
    const heapStart = allocate(PAGE_BYTES);
    const { byteLength } = this.buffer;
    let [heapEnd, heapEndAddress] = [0, 0];
    words.forEach((word, at) => {
      if (word > heapEnd && word !== before[at] && word <= byteLength) [heapEnd, heapEndAddress] = [word, at * 4];
    });
    free(heapStart);
    // The stack's 5 MB end where the heap begins, which the allocator rounds up by a few bytes.
    const start = heapStart - 1024;
    if (heapEnd < heapStart + PAGE_BYTES || start < 5 * MEGABYTE)
      throw new Error("This build of QuickJS lays out its memory in an unknown way.");
    return { staticEnd: heapStart - 5 * MEGABYTE, heapStart: start, heapEndAddress };
  }

  heapEnd({ heapEndAddress }: Layout): number {
    return new DataView(this.buffer).getUint32(heapEndAddress, true);
  }

  /** Lets the heap grow by this much. Memory that is there already cannot be refused, so ask `isOverLimit` too. */
  limit(layout: Layout, bytes: number): void {
    this.limitBytes = this.heapEnd(layout) + bytes;
  }

  isOverLimit(layout: Layout): boolean {
    return this.wasRefused || this.heapEnd(layout) > this.limitBytes;
  }

  snapshot(layout: Layout): Snapshot {
    const bytes = new Uint8Array(this.buffer);
    return {
      layout,
      statics: bytes.slice(0, layout.staticEnd),
      heap: bytes.slice(layout.heapStart, this.heapEnd(layout)),
    };
  }

  patchOf({ layout, statics, heap }: Snapshot): Patch | undefined {
    const end = this.heapEnd(layout);
    if (end >= INITIAL_PAGES * PAGE_BYTES || this.isOverLimit(layout)) return undefined;
    return takePatch(this.buffer, [
      { start: 0, end: layout.staticEnd, image: statics },
      { start: layout.heapStart, end, image: heap },
    ]);
  }

  patch(patch: Patch): void {
    applyPatch(this.buffer, patch);
  }

  /** Leaves no byte of what ran before. The memory must be large enough already. */
  restore({ layout, statics, heap }: Snapshot): void {
    const bytes = new Uint8Array(this.buffer);
    bytes.fill(0, layout.heapStart + heap.length, this.heapEnd(layout));
    const shallowEnd = layout.heapStart - SHALLOW_STACK_BYTES;
    const wentDeep = !isZero(new Int32Array(this.buffer, shallowEnd & ~3, STACK_BAND_BYTES / 4));
    bytes.fill(0, wentDeep ? layout.heapStart - MAX_STACK_BYTES - STACK_SLACK_BYTES : shallowEnd, layout.heapStart);
    bytes.set(statics);
    bytes.set(heap, layout.heapStart);
    this.limitBytes = Infinity;
    this.wasRefused = false;
  }
}
