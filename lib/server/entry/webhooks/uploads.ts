// The files of one request, which are stored as they arrive.
import { formatBytes } from "@/lib/flow/limits";
import { StepError } from "@/lib/flow/step-error";
import type { FileWriter } from "@/lib/host/files";
import { ApiError } from "@/lib/sdk";
import type { Body } from "../../base/http/bodies";
import { tooLarge } from "../../base/http/read-body";
import { SMALL_BYTES } from "../../base/room";
import type { Services } from "../services";

/** Each is several writes to the disk. */
const MAX_FILES = 1000;

export function createUploads({ db, settings }: Pick<Services, "db" | "settings">, projectId: string, body: Body) {
  const { fileBytes, limits } = settings;
  const ids: string[] = [];
  let heldBytes = 0;

  return {
    /** What the run is given. An id that the caller only wrote into its body is not among them. */
    ids,
    /** A form's other fields come on top of its files. */
    pieces: (hasFields: boolean) => body.pieces(fileBytes + (hasFields ? limits.requestBytes : 0)),

    create(): FileWriter {
      if (ids.length >= MAX_FILES)
        throw new ApiError(413, "TOO_LARGE", `The request has more than ${MAX_FILES} files.`);
      const writer = db.files.create(projectId, fileBytes);
      return {
        abandon: writer.abandon,
        add: (bytes) =>
          writer.add(bytes).catch((error: unknown) => {
            throw error instanceof StepError ? tooLarge("A file", fileBytes) : error;
          }),
        async finish() {
          const content = await writer.finish();
          if ("id" in content) ids.push(content.id);
          return content;
        },
      };
    },

    async hold(bytes: number): Promise<void> {
      if ((heldBytes += bytes) > limits.requestBytes)
        throw new ApiError(
          413,
          "TOO_LARGE",
          `The form's text is larger than the limit of ${formatBytes(limits.requestBytes)}.`,
        );
      if (heldBytes > SMALL_BYTES) await body.reserve();
    },
  };
}

export type Uploads = ReturnType<typeof createUploads>;
