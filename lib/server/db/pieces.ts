// A text is cut where its own content says, so two texts that are mostly alike share most of their pieces.
import { hashOf } from "./stored-json";

/** Opens a list of pieces. No JSON text begins with it, and no concealed one. */
const LIST_MARK = "\x03";
export const PIECE_PREFIX = "piece/";
const NAME_CHARS = 22;

const MIN_PIECE_CHARS = 2048;
const MAX_PIECE_CHARS = 32_768;
/** One place in 2^12 is a cut. */
const CUT_BITS = 12;
const UNCUT_CHARS = 8192;

const isHighSurrogate = (code: number) => code >> 10 === 0x36;

/** A rolling hash: each character has shifted out of it 32 characters later. */
function endOfPiece(text: string, start: number): number {
  let hash = 0;
  for (let at = start + MIN_PIECE_CHARS; at < text.length; at++) {
    const code = text.charCodeAt(at);
    hash = ((hash << 1) + Math.imul(code, 0x9e3779b1)) | 0;
    if ((hash >>> (32 - CUT_BITS) === 0 || at - start >= MAX_PIECE_CHARS) && !isHighSurrogate(code)) return at + 1;
  }
  return text.length;
}

/** The rows that hold `text`, of which the one called `name` is the last. A long list of pieces is itself cut. */
export function* toPieces(name: string, text: string): Generator<{ name: string; text: string }> {
  if (text.length <= UNCUT_CHARS) return yield { name, text };
  const names: string[] = [];
  for (let start = 0; start < text.length;) {
    const piece = text.slice(start, (start = endOfPiece(text, start)));
    names.push(hashOf(piece).slice(0, NAME_CHARS));
    yield { name: PIECE_PREFIX + names.at(-1), text: piece };
  }
  yield* toPieces(name, LIST_MARK + names.join());
}

/** The whole text of a row. `read` gives the texts of these rows, in their order. */
export async function fromPieces(text: string, read: (names: string[]) => Promise<string[]>): Promise<string> {
  if (!text.startsWith(LIST_MARK)) return text;
  const names = text.slice(LIST_MARK.length).split(",");
  return fromPieces((await read(names.map((name) => PIECE_PREFIX + name))).join(""), read);
}
