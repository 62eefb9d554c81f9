// Bodies that are too large to hold.
import type { FileWriter } from "@/lib/host/files";

export interface Upload {
  size: number;
  /** Called again for each redirect that keeps the body. */
  open(): AsyncIterable<Uint8Array>;
}

export interface Transfer {
  /** In place of the request's `body`. */
  upload?: Upload;
  /** With this, a successful answer that is a file goes there as it arrives. */
  createFile?(): FileWriter;
}
