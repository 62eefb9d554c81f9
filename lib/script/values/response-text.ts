// A response's text as scripts get it, on every runtime.
import { mediaTypeOf } from "@/lib/flow/media-type";
import { decodeText } from "@/lib/flow/text";

export const textOf = (body: Uint8Array, contentType?: string | null): string | undefined =>
  decodeText(body, mediaTypeOf(contentType).charset);

/** Whether a body is just its text in UTF-8, so that a guest can take either for the other. */
export function isPlainText(body: Uint8Array, contentType?: string): boolean {
  const text = textOf(body, contentType);
  return text !== undefined && text === decodeText(body, "utf-8", { keepMark: true });
}

export function readText(body: Uint8Array, contentType: string | null): string {
  const text = textOf(body, contentType);
  if (text !== undefined) return text;
  const { charset = "UTF-8" } = mediaTypeOf(contentType);
  throw new TypeError(
    `The body is not valid ${charset} text. Read it with bytes(), and give those to a TextDecoder for its encoding.`,
  );
}
