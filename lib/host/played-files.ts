// The files of a replay or a preview: it reads those that are stored, and what it writes stays in memory.
import { LRUCache } from "lru-cache";
import { Halt } from "@/lib/actions/call";
import type { Failure } from "@/lib/flow/failure";
import { fileIdOf } from "@/lib/flow/file";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { memoryWriter, type Files } from "./files";

export const MAX_PLAYED_BYTES = 64 * MEGABYTE;

export const createFileMemory = () =>
  new LRUCache<string, Uint8Array<ArrayBuffer>>({
    maxSize: 4 * MAX_PLAYED_BYTES,
    sizeCalculation: ({ length }) => length + 100,
  });

interface Parts {
  stored: Pick<Files, "sizeOf" | "read">;
  written: ReturnType<typeof createFileMemory>;
  /** SHA-256, in hex. */
  digest(bytes: Uint8Array): string;
  /** The failure, with the reason `needs-server`. `deed` completes "This step …". */
  unplayable(deed: string): Failure;
}

export const playedFiles = ({ stored, written, digest, unplayable }: Parts): Files => ({
  sizeOf: async (file) => written.get(file.id)?.length ?? stored.sizeOf(file),
  read: async (file, start, end) => written.get(file.id)?.slice(start, end) ?? stored.read(file, start, end),
  create: () =>
    memoryWriter(
      MAX_PLAYED_BYTES,
      () => new Halt(unplayable(`writes a file of more than ${formatBytes(MAX_PLAYED_BYTES)}`)),
      (bytes) => {
        const id = fileIdOf(digest(bytes));
        written.set(id, bytes);
        return { size: bytes.length, id };
      },
    ),
});
