// Whether a column's numbers are written as 1,234.5 or as 1.234,5.
import { readNumber } from "@/components/step-settings/text/values";

export type Mark = "." | ",";

export interface Marks {
  chosen?: Mark;
  /** What the file's kind implies where its numbers fit both. A file with semicolons implies nothing. */
  usual?: Mark;
}

const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([,'\s]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.'\s]\d{3})+(,\d*)?$/,
};

/** As `readNumber` takes it, or nothing if it has the other mark and that does not group thousands. */
function plainOf(text: string, mark: Mark): string | undefined {
  const digits = GROUPED[mark].test(text) ? text.replace(/[.,'\s]/g, (one) => (one === mark ? one : "")) : text;
  return digits.includes(mark === "." ? "," : ".") ? undefined : digits.replace(",", ".");
}

export const readMarked = (text: string, mark: Mark) => readNumber(plainOf(text, mark) ?? "not a number") ?? null;

/** Throws when the numbers fit both marks, and the mark decides what they are. */
export function markOf(column: string, cells: string[], { chosen, usual }: Marks): Mark {
  if (chosen) return chosen;
  const texts = cells.map((cell) => cell.trim()).filter((text) => /\d[.,]|[.,]\d/.test(text));
  const telling = texts.find((text) => !plainOf(text, ".") !== !plainOf(text, ","));
  if (telling) return plainOf(telling, ".") ? "." : ",";
  const doubtful = texts.find((text) => plainOf(text, ".") && !(usual && text.includes(usual)));
  if (doubtful)
    throw new Error(`In ${column}, ${doubtful} could have decimals or thousands. Set Decimal mark to . or ,`);
  return usual ?? ".";
}
