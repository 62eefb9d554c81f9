import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import type { StepRecord } from "@/lib/flow/record";
import { stepError } from "@/lib/flow/step-error";
import type { JournalEntry } from "../db";
import { createJournalWriter, readJournal, type Kept, type Note } from "./journal-format";

/** How much of its unfinished steps' answers a run holds in memory. Past this it holds only that each call was made. */
const MAX_HELD_BYTES = 32 * MEGABYTE;

/**
 * What a run has done and must not do again: the steps that it has finished, in and out of loops, and for the others a
 * note of each finished call and decision. Adding either costs nothing until it is written.
 */
export class Journal {
  /** How long the run had been going when it stopped. */
  readonly elapsedMs: number = 0;
  readonly #earlier: Kept = { records: new Map(), notes: new Map() };
  readonly #unwritten: Kept = { records: new Map(), notes: new Map() };
  /** The notes of each step that has not finished, by its place. */
  readonly #held = new Map<string, Map<string, Note>>();
  #heldBytes = 0;
  readonly #writer = createJournalWriter();

  constructor(entries: JournalEntry[] = []) {
    if (entries.length === 0) return;
    this.#earlier = readJournal(entries);
    for (const [place, record] of this.#earlier.records) {
      this.#writer.remember(place, record);
      this.elapsedMs = Math.max(this.elapsedMs, (record.startedAtMs ?? 0) + record.stats.wallTimeMs);
    }
  }

  get isResumed(): boolean {
    return this.#earlier.records.size > 0;
  }

  /** Takes in what the failed run that this one continues had done. It is read from that run again after a crash. */
  inherit({ records, notes }: Kept): void {
    for (const [place, record] of records)
      if (!this.#earlier.records.has(place)) this.#earlier.records.set(place, record);
    for (const [id, note] of notes) if (!this.#earlier.notes.has(id)) this.#earlier.notes.set(id, note);
  }

  find(place: string): StepRecord | undefined {
    return this.#earlier.records.get(place);
  }

  add(place: string, record: StepRecord): void {
    this.#unwritten.records.set(place, record);
    if (record.port !== undefined) this.forget(place);
  }

  /** Gives a note once, so that a step's own retries perform its calls anew. */
  recall(id: string): Json | undefined {
    const note = this.#earlier.notes.get(id);
    if (!note) return undefined;
    this.#hold(id, note);
    if (note.value === undefined) {
      const limit = formatBytes(MAX_HELD_BYTES);
      throw stepError("size", `This call was already made, and its answer was past the ${limit} that a run keeps.`);
    }
    this.#earlier.notes.delete(id);
    return note.value;
  }

  /** `isWrittenNow` is false in a run that may never be written, where a note must not outgrow what is held. */
  note(place: string, id: string, value: Json, isWrittenNow: boolean): void {
    const held = this.#hold(id, { place, value });
    this.#unwritten.notes.set(id, isWrittenNow ? { place, value } : held);
  }

  /** Lets go of the notes of a step, and of the steps inside it. */
  forget(place: string): void {
    for (const [owner, notes] of this.#held) {
      if (owner !== place && !owner.startsWith(`${place}.`)) continue;
      for (const [id, { value = null }] of notes) {
        this.#heldBytes -= approximateBytes(value);
        // Until a loop has finished, a run that resumes goes through its earlier tries by their decisions.
        if (this.#unwritten.records.has(place)) this.#unwritten.notes.delete(id);
      }
      this.#held.delete(owner);
    }
  }

  /** The notes of the steps that never finished, which a run that continues this one needs. */
  unfinished(): [string, Note][] {
    const unread = [...this.#earlier.notes].filter(([, { place }]) => this.find(place)?.port === undefined);
    return [...unread, ...[...this.#held.values()].flatMap((notes) => [...notes])];
  }

  /** An entry may name those before it, so they must be stored in this order. */
  takeUnwritten(): JournalEntry[] {
    const entries = this.#writer.write(this.#unwritten);
    this.#unwritten.records.clear();
    this.#unwritten.notes.clear();
    return entries;
  }

  #hold(id: string, { place, value }: Note): Note {
    const bytes = approximateBytes(value ?? null);
    const held = this.#heldBytes + bytes > MAX_HELD_BYTES ? { place } : { place, value };
    const notes = this.#held.get(place) ?? new Map<string, Note>();
    const replaced = notes.get(id);
    if (replaced) this.#heldBytes -= approximateBytes(replaced.value ?? null);
    this.#heldBytes += approximateBytes(held.value ?? null);
    this.#held.set(place, notes.set(id, held));
    return held;
  }
}
