import { z } from "zod";
import type { StoredFile } from "@/lib/flow/file";
import { v1, type CallOptions, type Transport } from "./transport";

export const storedFileSchema = z.object({
  filename: z.string().nullable(),
  contentType: z.string(),
  size: z.int(),
  id: z.string(),
});

export const fileQuerySchema = z.object({ filename: z.string().max(255).optional() });

export const fileCalls = ({ data, bytes }: Transport) => ({
  /** Stores a file, to give to a run in its Input ctx. One that no run or draft takes is deleted after a day. */
  upload: (content: Blob, filename?: string, options?: CallOptions) =>
    data<StoredFile>("POST", v1`/files`, { ...options, query: { filename }, body: content }),
  /** All the bytes of a stored file. */
  read: (id: string, options?: CallOptions) => bytes("GET", v1`/files/${id}`, options),
});
