import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { PassRecord, StepRecord } from "@/lib/flow/record";
import type { JournalEntry } from "../db";
import { parseStored } from "../db/stored-json";

/** A record as it is written. What an earlier entry holds is named by that entry's place, and not written again. */
interface Written extends Omit<StepRecord, "passes"> {
  sameOutputAs?: string;
  passes?: (Omit<PassRecord, "steps"> & { steps: Record<string, string | Written> })[];
}

const LONG_TEXT_CHARS = 1024;

const mapValues = <From, To>(object: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** The steps that a run has finished, in and out of loops. Adding one costs nothing until it is written. */
export class Journal {
  /** How long the run had been going when it stopped. */
  readonly elapsedMs: number = 0;
  readonly #earlier = new Map<string, StepRecord>();
  #unwritten: [place: string, record: StepRecord][] = [];
  /** Where each record, and each output that is an object, is written. */
  #places?: WeakMap<object, string>;
  #lastText?: { text: string; place: string };

  constructor(entries: JournalEntry[] = []) {
    if (entries.length === 0) return;
    const texts = new Map(entries.map(({ place, text }) => [place, text]));
    const restore = ({ sameOutputAs, passes, ...record }: Written): StepRecord => ({
      ...record,
      ...(sameOutputAs !== undefined && { output: read(sameOutputAs).output }),
      ...(passes && {
        passes: passes.map(({ steps, ...pass }) => ({
          ...pass,
          steps: mapValues(steps, (step) => (typeof step === "string" ? read(step) : restore(step))),
        })),
      }),
    });
    const read = (place: string): StepRecord => {
      const record = this.#earlier.get(place) ?? restore(parseStored(texts.get(place) ?? ""));
      this.#earlier.set(place, record);
      (this.#places ??= new WeakMap()).set(record, place);
      return record;
    };
    for (const { place } of entries) {
      const { startedAtMs = 0, stats } = read(place);
      this.elapsedMs = Math.max(this.elapsedMs, startedAtMs + stats.wallTimeMs);
    }
  }

  find(place: string): StepRecord | undefined {
    return this.#earlier.get(place);
  }

  add(place: string, record: StepRecord): void {
    this.#unwritten.push([place, record]);
  }

  /** An entry may name those before it, so they must be stored in this order. */
  takeUnwritten(): JournalEntry[] {
    const places = (this.#places ??= new WeakMap());
    const shorten = ({ passes, ...record }: StepRecord): Written => ({
      ...record,
      ...(passes && {
        passes: passes.map(({ steps, ...pass }) => ({
          ...pass,
          steps: mapValues(steps, (step) => places.get(step) ?? shorten(step)),
        })),
      }),
    });
    return this.#unwritten.splice(0).map(([place, record]) => {
      const sameOutputAs = this.#placeOfOutput(record.output, place, places);
      places.set(record, place);
      const text = stringifyJson({ ...shorten(record), ...(sameOutputAs && { output: null, sameOutputAs }) });
      return { place, text };
    });
  }

  /** Steps mostly hand on the very value that they got. One that is new is noted as being at `place`. */
  #placeOfOutput(output: Json, place: string, places: WeakMap<object, string>): string | undefined {
    if (typeof output === "string" && output.length >= LONG_TEXT_CHARS) {
      if (this.#lastText?.text === output) return this.#lastText.place;
      this.#lastText = { text: output, place };
    } else if (typeof output === "object" && output !== null) {
      if (places.has(output)) return places.get(output);
      places.set(output, place);
    }
    return undefined;
  }
}
