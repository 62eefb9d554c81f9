import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { MEGABYTE } from "@/lib/flow/limits";
import type { NamedNote } from "./performer";

const MAX_BYTES = 8 * MEGABYTE;

/**
 * What a script has read, by the key or collection that it came from. A read is journalled when the script goes on to
 * change that source. Otherwise a script that starts again would read its own change, and make it a second time.
 */
export class Reads {
  readonly #bySource = new Map<string, { notes: NamedNote[]; bytes: number }>();
  #bytes = 0;

  add(source: string, name: string, answer: Json): void {
    const bytes = name.length + approximateBytes(answer);
    if (this.#bytes + bytes > MAX_BYTES) return;
    const held = this.#bySource.get(source) ?? { notes: [], bytes: 0 };
    held.notes.push([name, answer]);
    held.bytes += bytes;
    this.#bytes += bytes;
    this.#bySource.set(source, held);
  }

  of(source: string): NamedNote[] {
    return this.#bySource.get(source)?.notes ?? [];
  }

  /** Its reads are journalled. */
  forget(source: string): void {
    this.#bytes -= this.#bySource.get(source)?.bytes ?? 0;
    this.#bySource.delete(source);
  }
}
