// Stores each value once. A document keeps its values in a table, and a large one in a part that any document can name.
import type { Json, JsonObject } from "@/lib/flow/json";
import { originOf, stringifyJson } from "@/lib/flow/json-text";
import type { PassRecord, StepRecord } from "@/lib/flow/record";
import { hashOf } from "./stored-json";

const LARGE_VALUE_CHARS = 8192;
const KNOWN_TEXT_CHARS = 8_000_000;
export const VALUE_PREFIX = "value/";

export interface Part {
  name: string;
  text: string;
}

/** In a document, a value's place holds its index in the table, or the name of its part. */
export type Swap = (value: Json) => Json;

export const swapFields = (object: JsonObject, swap: Swap): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, swap(value)]));

export const swapRecord = <Step extends Pick<StepRecord, "output" | "wrote" | "appended" | "lists" | "expressions">>(
  record: Step,
  swap: Swap,
): Step => ({
  ...record,
  output: swap(record.output),
  ...(record.wrote && { wrote: swapFields(record.wrote, swap) }),
  ...(record.appended && { appended: swapFields(record.appended, swap) }),
  ...(record.lists && { lists: swapFields(record.lists, swap) }),
  ...(record.expressions && { expressions: swapFields(record.expressions, swap) }),
});

export const swapCarried = (carried: PassRecord["carried"], swap: Swap) =>
  carried && { carried: { ...carried, lastOutput: swap(carried.lastOutput), state: swapFields(carried.state, swap) } };

export interface Document {
  swap: Swap;
  /** Its text. `body` holds what `swap` gave. */
  close(body: unknown, format?: number): string;
}

/**
 * Gives a function that opens a document. `addPart` gets each large text the first time, and `nameOf` tells them apart.
 * Named by its hash, a value is the same part whichever process writes it.
 */
export function createValueTable(addPart: (part: Part) => void, nameOf = hashOf): () => Document {
  type Written = { text: string } | { name: string };
  const objects = new WeakMap<object, Written>();
  // By length, as a Map tells long strings apart by that alone, and would compare each with all the others.
  const texts = new Map<number, { value: string; written: Written }>();
  let knownChars = 0;
  const names = new Set<string>();

  function write(value: Json): Written {
    const text = originOf(value)?.text ?? stringifyJson(value ?? null);
    if (text.length < LARGE_VALUE_CHARS) return { text };
    const name = VALUE_PREFIX + nameOf(text);
    if (!names.has(name)) addPart({ name, text });
    names.add(name);
    return { name };
  }

  // Steps mostly hand on the very same value, which then need not be written out again to be recognised.
  function writeOnce(value: Json): Written {
    if (typeof value === "object" && value !== null) {
      const written = objects.get(value) ?? write(value);
      objects.set(value, written);
      return written;
    }
    if (typeof value !== "string" || value.length < LARGE_VALUE_CHARS) return write(value);
    const known = texts.get(value.length);
    if (known?.value === value) return known.written;
    if (knownChars > KNOWN_TEXT_CHARS) {
      texts.clear();
      knownChars = 0;
    }
    knownChars += value.length;
    const written = write(value);
    texts.set(value.length, { value, written });
    return written;
  }

  return () => {
    const table = new Map<string, number>();
    return {
      swap(value) {
        const written = writeOnce(value);
        if ("name" in written) return written.name;
        return table.get(written.text) ?? table.set(written.text, table.size).size - 1;
      },
      close(body, format) {
        const opening = format === undefined ? "" : `"format":${format},`;
        return `{${opening}"values":[${[...table.keys()].join()}],"body":${stringifyJson(body)}}`;
      },
    };
  };
}

/** Puts the values back into some of a document's body. Only the large ones that it holds are read. */
export async function unpack<Body>(
  body: Body,
  values: Json[],
  swapAll: (body: Body, swap: Swap) => Body,
  readValue: (name: string) => Promise<Json>,
): Promise<Body> {
  const large = new Map<string, Json>();
  swapAll(body, (place) => (typeof place === "string" && large.set(place, null), place));
  for (const name of large.keys()) large.set(name, await readValue(name));
  return swapAll(body, (place) => (typeof place === "string" ? large.get(place) : values[place as number]) ?? null);
}
