import { create, parse } from "content-disposition";
import { isJsonType, isTextType, mediaTypeOf } from "./media-type";

/** Some senders give a file's whole path. */
export const baseName = (path: string | null | undefined): string | null => path?.split(/[\\/]/).at(-1) || null;

/** The `Content-Disposition` that makes a browser save a file under this name. */
export const attachmentHeader = (filename: string | null): string =>
  create(baseName(filename)?.replace(/\p{Surrogate}/gu, "\uFFFD") ?? undefined);

export const filenameIn = (disposition = "inline"): string | null => parse(disposition).parameters.filename ?? null;

/** Whether a body with these headers is a file, where files are stored. Text is one only when it is sent as an attachment. */
export function isSentAsFile(contentType: string | undefined, disposition = "inline"): boolean {
  const { essence } = mediaTypeOf(contentType);
  return !isTextType(essence) || (parse(disposition).type === "attachment" && !isJsonType(essence));
}
