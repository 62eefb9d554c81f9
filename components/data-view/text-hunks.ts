import { diffWordsWithSpace, structuredPatch } from "diff";
import type { Sign } from "./diff-line";
import { clip } from "./values";

// Comparing takes time by the square of the number of edits.
const MAX_EDITS = 1000;
const MAX_LINE_CHARACTERS = 2000;

export interface HunkLine {
  sign: Sign;
  /** In the old text for a removed line, and otherwise in the new. */
  number: number;
  parts: { text: string; isChanged: boolean }[];
}

/** Where one line became another, marks the words that changed. */
function markWords(removed: HunkLine, added: HunkLine) {
  const words = diffWordsWithSpace(removed.parts[0]?.text ?? "", added.parts[0]?.text ?? "", { maxEditLength: 12 });
  if (!words) return;
  const toPart = (word: (typeof words)[number]) => ({ text: word.value, isChanged: word.added || word.removed });
  removed.parts = words.filter((word) => !word.added).map(toPart);
  added.parts = words.filter((word) => !word.removed).map(toPart);
}

/** The changed lines with a few around them, or `undefined` when the texts have too little in common to compare. */
export function textHunks(before: string, after: string): HunkLine[][] | undefined {
  const ended = (text: string) => text && `${text}\n`;
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", { context: 3, maxEditLength: MAX_EDITS });
  return patch?.hunks.map(({ oldStart, newStart, lines: texts }) => {
    const lines = texts.map((text): HunkLine => {
      const sign = text[0] as Sign;
      const number = sign === "-" ? oldStart : newStart;
      if (sign !== "+") oldStart++;
      if (sign !== "-") newStart++;
      return { sign, number, parts: [{ text: clip(text.slice(1), MAX_LINE_CHARACTERS), isChanged: false }] };
    });
    const signs = lines.map(({ sign }) => sign).join("");
    for (const { index, 1: removed = "", 2: added = "" } of signs.matchAll(/(-+)(\+*)/g))
      if (removed.length === added.length)
        for (let at = index; at < index + removed.length; at++)
          markWords(lines[at] as HunkLine, lines[at + removed.length] as HunkLine);
    return lines;
  });
}
