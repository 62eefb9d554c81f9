import type { PassKeeper } from "@/lib/engine/options";
import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { originOf } from "@/lib/flow/json-text";
import { MEGABYTE } from "@/lib/flow/limits";
import type { PassRecord } from "@/lib/flow/record";
import type { StepPlace } from "@/lib/flow/run-info";
import { packPasses, type Packer } from "../db/pass-packing";

/** A run whose passes come to less is written once, at its end. */
const MAX_HELD_BYTES = 4 * MEGABYTE;
const BYTES_A_WRITE = MEGABYTE;
const RECORD_BYTES = 400;

const sizeOf = (value: Json) => originOf(value)?.text.length ?? approximateBytes(value);

function weigh({ steps }: PassRecord): number {
  let bytes = 0;
  for (const { output, wrote = {}, appended = {}, logs, error, passes = [] } of Object.values(steps)) {
    bytes += RECORD_BYTES + sizeOf(output) + sizeOf(wrote) + sizeOf(appended) + (error?.message.length ?? 0);
    for (const { text } of logs) bytes += text.length;
    for (const pass of passes) bytes += weigh(pass);
  }
  return bytes;
}

/** Holds a run's finished passes while they are few. After that it packs each, and has it written before the loop goes on. */
export function createPassShelf(packer: Packer, write: () => Promise<void>): (loop: StepPlace) => PassKeeper {
  let [allBytes, writtenBytes] = [0, 0];
  return (loop) => {
    const held: PassRecord[] = [];
    let packed: ReturnType<typeof packPasses> | undefined;
    return {
      add(pass) {
        held.push(pass);
        allBytes += weigh(pass);
        if (allBytes <= MAX_HELD_BYTES) return undefined;
        held.splice(0).forEach((packed ??= packPasses(packer, loop)).add);
        if (allBytes - writtenBytes < BYTES_A_WRITE) return undefined;
        writtenBytes = allBytes;
        return write();
      },
      close: () => packed?.close() ?? { passes: held },
    };
  };
}
