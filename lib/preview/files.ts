import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { Halt } from "@/lib/actions/call";
import { nameOfFile, type StoredFile } from "@/lib/flow/file";
import { formatBytes } from "@/lib/flow/limits";
import { failure, messageOf } from "@/lib/flow/step-error";
import { notGiven, type Files } from "@/lib/host/files";
import { createFileMemory, MAX_PLAYED_BYTES, playedFiles } from "@/lib/host/played-files";
import { needsServer } from "./needs-server";

/** What previews have written. The server has none of it. */
export const previewWritten = createFileMemory();
const fetched = createFileMemory();
const fetching = new Map<string, Promise<Uint8Array<ArrayBuffer>>>();

export type FetchFile = (id: string) => Promise<Uint8Array<ArrayBuffer>>;

/** An id stands for its bytes, so a file is fetched once however many previews and views read it. */
export async function wholeFile(id: string, fetchFile: FetchFile): Promise<Uint8Array<ArrayBuffer>> {
  const held = previewWritten.get(id) ?? fetched.get(id) ?? fetching.get(id);
  if (held) return held;
  const coming = fetchFile(id).finally(() => fetching.delete(id));
  fetching.set(id, coming);
  const bytes = await coming;
  fetched.set(id, bytes);
  return bytes;
}

/** `given` are the ids that a server run would be given too. */
export function createPreviewFiles(fetchFile?: FetchFile, given: () => readonly string[] = () => []): Files {
  function assertGiven(file: StoredFile): void {
    if (!given().includes(file.id)) throw notGiven(file);
  }
  async function whole(file: StoredFile): Promise<Uint8Array> {
    assertGiven(file);
    if (!fetchFile) throw new Halt(needsServer("reads a stored file"));
    if (file.size > MAX_PLAYED_BYTES)
      throw new Halt(needsServer(`reads a file of more than ${formatBytes(MAX_PLAYED_BYTES)}`));
    return wholeFile(file.id, fetchFile).catch((error: unknown) => {
      throw new Halt(failure("unavailable", `${nameOfFile(file)} cannot be fetched. ${messageOf(error)}`));
    });
  }
  return playedFiles({
    stored: {
      // A step that only passes a large file on has no need of it.
      sizeOf: async (file) =>
        file.size > MAX_PLAYED_BYTES ? (assertGiven(file), file.size) : (await whole(file)).length,
      read: async (file, start, end) => (await whole(file)).slice(start, end),
    },
    written: previewWritten,
    digest: (bytes) => bytesToHex(sha256(bytes)),
    unplayable: needsServer,
  });
}
