import { TRIES_NOTE } from "@/lib/engine/pace-tries";
import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import type { StepRecord } from "@/lib/flow/record";
import { stepError } from "@/lib/flow/step-error";
import type { JournalEntry } from "../db";
import type { Packer } from "../db/pass-packing";
import type { Part } from "../db/value-table";
import { createJournalWriter, type Earlier, type Note } from "./journal-format";

/** How much of its unfinished steps' answers a run holds in memory. Past this it holds only that each call was made. */
const MAX_HELD_BYTES = 32 * MEGABYTE;

/**
 * What a run has done and must not do again: the steps that it has finished, in and out of loops, and for the others a
 * note of each finished call and decision. Adding either costs nothing until it is written.
 */
export class Journal {
  /** How long the run had been going when it stopped. */
  readonly elapsedMs: number;
  /** The run's own rows first, and then the failed run that it continues. */
  readonly #earlier: Earlier[] = [];
  readonly #unread = new Map<string, Note>();
  readonly #unwritten = { records: new Map<string, StepRecord>(), notes: new Map<string, Note>() };
  /** The notes of each step that has not finished, by its place. */
  readonly #held = new Map<string, Map<string, Note>>();
  #heldBytes = 0;
  #opened?: ReturnType<typeof createJournalWriter>;

  constructor(own?: Earlier & { elapsedMs: number }) {
    this.elapsedMs = own?.elapsedMs ?? 0;
    if (own) this.inherit(own);
  }

  get isResumed(): boolean {
    return this.#earlier.length > 0;
  }

  /** Packs into the journal's next write, where a value that its rows hold too is stored once. */
  get packer(): Packer {
    return this.#writer().packer;
  }

  /** Takes in what the failed run that this one continues had done. It is read from that run again after a crash. */
  inherit(earlier: Earlier): void {
    this.#earlier.push(earlier);
    for (const [id, note] of earlier.notes) if (!this.#unread.has(id)) this.#unread.set(id, note);
    earlier.notes.clear();
  }

  find(place: string): Promise<StepRecord | undefined> | undefined {
    return this.#earlier[0]?.find(place) ?? this.#earlier[1]?.find(place);
  }

  async passesBegun(loopTry: string): Promise<number> {
    return Math.max(0, ...(await Promise.all(this.#earlier.map((earlier) => earlier.passesBegun(loopTry)))));
  }

  add(place: string, record: StepRecord): void {
    this.#unwritten.records.set(place, record);
    if (record.port !== undefined) this.forget(place);
  }

  /** Gives a note once, so that a step's own retries perform its calls anew. */
  recall(id: string): Json | undefined {
    const note = this.#unread.get(id);
    if (!note) return undefined;
    this.#hold(id, note);
    if (note.value === undefined) {
      const limit = formatBytes(MAX_HELD_BYTES);
      throw stepError("size", `This call was already made, and its answer was past the ${limit} that a run keeps.`);
    }
    this.#unread.delete(id);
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

  discard(place: string): void {
    for (const [id, note] of this.#unread) if (note.place === place) this.#unread.delete(id);
  }

  /** The notes of the steps that never finished, which a run that continues this one needs. */
  unfinished(): [string, Note][] {
    return [...this.#unread, ...[...this.#held.values()].flatMap((notes) => [...notes])].filter(
      ([id]) => !id.endsWith(TRIES_NOTE),
    );
  }

  /** An entry may name the parts, and the entries before it, so they must be stored in that order. */
  takeUnwritten(): { parts: Part[]; entries: JournalEntry[] } {
    const { records, notes } = this.#unwritten;
    const { noteRow, recordRow } = this.#writer();
    const entries = [...[...notes].map((note) => noteRow(...note)), ...[...records].map((one) => recordRow(...one))];
    records.clear();
    notes.clear();
    return { parts: this.takeParts(), entries };
  }

  takeParts(): Part[] {
    return this.#opened?.takeParts() ?? [];
  }

  #writer() {
    return (this.#opened ??= createJournalWriter());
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
