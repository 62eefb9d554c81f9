import { isJsonObject, type Json } from "@/lib/flow/json";
import { withoutLinks } from "@/lib/flow/links";

const MAX_WORD_CHARS = 64;
const MAX_INDEXED_CHARS = 64_000;
const MAX_VISITED = 20_000;
const LINE_CHARS = 160;
const LINE_VALUE_CHARS = 48;
/** Keeps a phrase from running on into the next value. No search can hold it. */
const BETWEEN_VALUES = " ¦ ";

/** These scripts put no space between words, so each of their letters is one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

const whole = (text: string) => text.replace(/\p{Surrogate}/gu, "");

/** Without case, accents or punctuation, and with a space between them. */
export function wordsOf(text: string): string {
  const plain = /[^\0-\x7f]/.test(text)
    ? text
        .normalize("NFKD")
        .replace(/[\u0300-\u036f]/g, "")
        .replace(UNSPACED, " $& ")
    : text;
  const words = plain.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.map((word) => (word.length > MAX_WORD_CHARS ? whole(word.slice(0, MAX_WORD_CHARS)) : word)).join(" ");
}

/** What is typed without a space, or in quotes, is one phrase. */
export const phrasesOf = (search: string): string[] =>
  (search.match(/["“”][^"“”]*["“”]|\S+/g) ?? []).map(wordsOf).filter(Boolean);

type Leaf = [name: string | number | undefined, text: string];

/** The shallowest first, since a long list must not crowd out the order's number. */
function* leavesOf(roots: Json[]): Generator<Leaf> {
  const queue = roots.map((root): [Leaf[0], Json] => [undefined, root]);
  for (const [name, value] of queue) {
    if (value === null || value === "") continue;
    if (typeof value !== "object") yield [name, withoutLinks(String(value))];
    else
      for (const entry of isJsonObject(value) ? Object.entries(value) : value.entries())
        if (queue.length < MAX_VISITED) queue.push(entry);
        else break;
  }
}

export function wordsIn(values: Json[]): string {
  const phrases = new Set<string>();
  let room = MAX_INDEXED_CHARS;
  for (const [, text] of leavesOf(values)) {
    const words = wordsOf(text.slice(0, room));
    if (words && !phrases.has(words)) room -= words.length;
    if (words) phrases.add(words);
    if (room <= 0) break;
  }
  return [...phrases].join(BETWEEN_VALUES);
}

/** Only at a space: a part of a secret that is made later could not be masked. */
function shorten(text: string): string {
  const line = text
    .slice(0, 4 * LINE_VALUE_CHARS)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return text.length <= LINE_VALUE_CHARS
    ? line
    : `${line.slice(0, Math.max(0, line.lastIndexOf(" ", LINE_VALUE_CHARS)))}…`;
}

/** The first few values, such as `order: A-90417, total: 12`. */
export function lineOf(values: Json[]): string {
  let line = "";
  for (const [name, text] of leavesOf(values)) {
    const label = typeof name === "string" && name.length <= LINE_VALUE_CHARS ? `${shorten(name)}: ` : "";
    line += `${line && ", "}${label}${shorten(text)}`;
    if (line.length >= LINE_CHARS) break;
  }
  return whole(line);
}
