import transliterate from "slugify";
import { requireText } from "../require-text";

export function slugify(text: unknown): string {
  // Punctuation goes first, or the library would spell it out, as "and" for "&".
  const words = requireText("slugify", text)
    .replace(/[_\p{Pd}]/gu, " ")
    .replace(/[\p{P}\p{S}]/gu, "");
  return transliterate(words, { lower: true, remove: /[^\p{L}\p{M}\p{N}\s]/gu });
}

const LOCAL = String.raw`[\p{Script=Latin}\d_%+-]`;
const LABEL = String.raw`[\p{Script=Latin}\d-]+`;
// The look-behind lets a match start only where a word does, which keeps the search linear.
const EMAIL = new RegExp(
  String.raw`(?<!${LOCAL}[.']?)${LOCAL}+(?:[.']${LOCAL}+)*@(?:${LABEL}\.)+(?:xn--[a-z\d]+|[a-z]{2,})`,
  "giu",
);

export const extractEmails = (text: unknown): string[] => requireText("extractEmails", text).match(EMAIL) ?? [];
