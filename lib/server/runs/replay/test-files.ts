import type { StoredFile } from "@/lib/flow/file";
import { MEGABYTE } from "@/lib/flow/limits";
import type { FlowTest } from "@/lib/flow/schema";
import type { Sealed } from "../executor";
import type { Stage } from "./play";

const MAX_CARRIED_BYTES = MEGABYTE;

/** Notes the stored files that replays open, so that a test can carry them to where there is no server. */
export function watchFiles({ sealed }: Stage["executor"]) {
  const opened = new Map<string, { size: number; read(): Promise<Uint8Array> }>();

  function watched({ storedFiles: { sizeOf, read }, ...rest }: Sealed): Sealed {
    async function noteSize(file: StoredFile): Promise<number> {
      const size = await sizeOf(file);
      opened.set(file.id, { size, read: () => read(file, 0, size) });
      return size;
    }
    return { ...rest, storedFiles: { sizeOf: noteSize, read } };
  }

  async function carried(): Promise<Pick<FlowTest, "files">> {
    const files: Record<string, string> = {};
    let room = MAX_CARRIED_BYTES;
    for (const [id, { size, read }] of opened)
      if ((room -= size) >= 0) files[id] = Buffer.from(await read()).toString("base64");
    return Object.keys(files).length > 0 ? { files } : {};
  }

  const executor: Stage["executor"] = { sealed: (...given) => watched(sealed(...given)) };
  return { executor, carried };
}
