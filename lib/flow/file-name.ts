import { create } from "content-disposition";

/** Some senders give a file's whole path. */
export const baseName = (path: string | null | undefined): string | null => path?.split(/[\\/]/).at(-1) || null;

/** The `Content-Disposition` that makes a browser save a file under this name. */
export const attachmentHeader = (filename: string | null): string =>
  create(baseName(filename)?.replace(/\p{Surrogate}/gu, "\uFFFD") ?? undefined);
