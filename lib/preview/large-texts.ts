// Copying megabytes to the worker at each key would stall the page. So a large text is sent once, and a job's names
// refer to it by a number between NULs, which JSON text never holds.
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "@/lib/flow/limits";

const LARGE_LENGTH = 64 * 1024;

export type Texts = Map<number, string>;

/** What the worker is to hold from now on. A text is left out if it has that one already. */
export interface HoldCommand {
  type: "hold";
  texts: Map<number, string | undefined>;
}

/** No number is ever given to a second text. */
export class TextNumbers {
  private readonly numbers = new LRUCache<string, number>({
    maxSize: 128 * MEGABYTE,
    sizeCalculation: (_, text) => text.length,
  });
  private last = 0;

  /** Gives what stands for the text, and adds a large one to `used`. */
  refer(text: string, used: Texts): string {
    if (text.length < LARGE_LENGTH) return text;
    const number = this.numbers.get(text) ?? ++this.last;
    this.numbers.set(text, number);
    used.set(number, text);
    return `\0${number}\0`;
  }

  clear(): void {
    this.numbers.clear();
  }
}

export const holdOrder = (wanted: Texts, held: ReadonlySet<number>): HoldCommand => ({
  type: "hold",
  texts: new Map([...wanted].map(([number, text]) => [number, held.has(number) ? undefined : text])),
});

export const afterHold = (held: Texts, { texts }: HoldCommand): Texts =>
  new Map([...texts].map(([number, text]) => [number, text ?? held.get(number) ?? ""]));

export const expand = (namesJson: string, held: Texts): string =>
  namesJson
    .split("\0")
    .map((part, at) => (at % 2 === 0 ? part : held.get(Number(part))))
    .join("");
