// How much of the disk the visitors of one public form can fill.
import { formatBytes } from "@/lib/flow/limits";
import type { FileWriter } from "@/lib/host/files";
import { ApiError } from "@/lib/sdk";
import { log } from "../../base/log";
import type { Services } from "../services";
import type { Hook } from "../webhooks/webhooks";

/** Of all a post's text, which its run stores. */
export const MAX_TEXT_BYTES = 250_000;

/** Gives the function that makes a form's writer refuse the bytes for which the form has no room. */
export function createAllowance({ db, settings: { formFilesBytes } }: Pick<Services, "db" | "settings">) {
  // A file has no size in the database until it is whole, so uploads that overlap share one count.
  const tallies = new Map<string, { kept: Promise<number>; added: number; writers: number }>();

  function full(flowId: string): ApiError {
    const limit = formatBytes(formFilesBytes);
    log("warn", `A public form refused a file, since it may keep ${limit} (RUNNEL_FORM_FILES_MB)`, { flowId });
    return new ApiError(
      413,
      "TOO_LARGE",
      `Nothing was sent, because this form has no room for that file. It keeps up to ${limit} of files in all. Tell the person who runs it.`,
    );
  }

  return ({ projectId, flowId }: Hook, writer: FileWriter): FileWriter => {
    const tally = tallies.get(flowId) ?? { kept: db.files.bytesKeptFor(projectId, flowId), added: 0, writers: 0 };
    tallies.set(flowId, tally);
    // Its failure is met by the first bytes, and a file may have none.
    tally.kept.catch(() => {});
    tally.writers++;
    let [size, isOpen] = [0, true];
    function close(freed: number): void {
      if (!isOpen) return;
      isOpen = false;
      tally.added -= freed;
      if (--tally.writers === 0) tallies.delete(flowId);
    }
    return {
      async add(bytes) {
        if ((await tally.kept) + tally.added + bytes.length > formFilesBytes) throw full(flowId);
        if (isOpen) tally.added += bytes.length;
        size += bytes.length;
        await writer.add(bytes);
      },
      finish: () => writer.finish().finally(() => close(0)),
      abandon: () => writer.abandon().finally(() => close(size)),
    };
  };
}

export type Allowance = ReturnType<typeof createAllowance>;
