// Credentials inside a run's stored text are encrypted, and the rest stays readable, so a lost key loses only those.
import { lazy } from "@/lib/flow/lazy";
import type { InputCtx } from "@/lib/flow/schema";
import { createCipher } from "../base/cipher";

// JSON text holds no control character but white space, so these can be neither met nor forged.
export const FENCE = "\x01";
const GAP = "\x02";
const DIGITS = [..."\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"];
const PLACE = "run";
export const UNKNOWN = "***";

const markOf = (index: number) =>
  `${GAP}${[...index.toString(16)].map((digit) => DIGITS[Number.parseInt(digit, 16)]).join("")}${GAP}`;
const indexOf = (mark: string) => [...mark].reduce((sum, digit) => sum * 16 + DIGITS.indexOf(digit), 0);

/** What may be a number, or part of a word, is looked for only as a whole string. */
const isVague = (value: string) => value.length < 8 || /^[\d.,-]+$/.test(value);

/** With `isWitness` the text is sealed even if it holds nothing, so that it shows when the key is lost. */
export type Hide = (text: string, isWitness?: boolean) => string;
export const isSealed = (stored: string): boolean => stored.startsWith(FENCE);

type List = (projectId: string, ctx: InputCtx) => Promise<string[]>;

/** The key is asked for at first use, which is after the server has checked that it is not missing. */
export function createConcealer(key: () => Uint8Array) {
  const cipher = lazy(() => createCipher(key()));
  let list: List | undefined;

  function hide(text: string, values: string[], isWitness?: boolean): string {
    const found: string[] = [];
    let rest = text;
    for (const value of values) {
      const spelt = JSON.stringify(value).slice(1, -1);
      const quote = isVague(value) ? '"' : "";
      if (!rest.includes(quote + spelt + quote)) continue;
      rest = rest.replaceAll(quote + spelt + quote, quote + markOf(found.push(spelt) - 1) + quote);
    }
    return found.length === 0 && !isWitness ? text : FENCE + cipher().seal(JSON.stringify(found), PLACE) + FENCE + rest;
  }

  function open(stored: string): { text: string; found?: string[] } {
    if (!isSealed(stored)) return { text: stored, found: [] };
    const [, sealed = "", rest = ""] = stored.split(FENCE);
    const opened = cipher().open(sealed, PLACE);
    const found = opened === undefined ? undefined : (JSON.parse(opened) as string[]);
    const pieces = rest.split(GAP).map((piece, at) => (at % 2 ? (found?.[indexOf(piece)] ?? UNKNOWN) : piece));
    return { text: pieces.join(""), found };
  }

  return {
    /** Says how to find the credentials that a run may hold. */
    listBy: (given: List) => void (list = given),

    async hiderFor(projectId: string, ctx: InputCtx): Promise<Hide> {
      const values = (await list?.(projectId, ctx)) ?? [];
      return (text, isWitness) => hide(text, values, isWitness);
    },

    /** The text as it was, with `***` for what was encrypted with a key that is lost. */
    reveal: (stored: string): string => open(stored).text,

    /** The values that are encrypted in a stored text, or `undefined` if their key is lost. */
    valuesIn: (stored: string): string[] | undefined => open(stored).found?.map((spelt) => JSON.parse(`"${spelt}"`)),
  };
}

export type Concealer = ReturnType<typeof createConcealer>;
