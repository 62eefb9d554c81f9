// A journal's rows. Each is one record, one note or one large value, and is appended without rewriting any other.
import type { Json } from "@/lib/flow/json";
import type { PassRecord, StepRecord } from "@/lib/flow/record";
import type { JournalEntry } from "../db";
import { hashOf, parseStored } from "../db/stored-json";
import { createValueTable, swapCarried, swapRecord, VALUE_PREFIX, type Swap } from "../db/value-table";

/** A run outlives upgrades, so every row says how it is written. One that does not is in format 1. */
export const JOURNAL_FORMAT = 2;

/** A finished call's answer, or a decision. Without `value`, it was too large to keep. */
export type Note = { place: string; value?: Json };

export interface Kept {
  /** By place. */
  records: Map<string, StepRecord>;
  notes: Map<string, Note>;
}

/** In a loop's passes, a step that has a row of its own is named by its place. */
interface Written extends Omit<StepRecord, "passes"> {
  passes?: (Omit<PassRecord, "steps"> & { steps: Record<string, string | Written> })[];
  /** In format 1: the place of a record with the same output. */
  sameOutputAs?: string;
}

type Row = { format: number; values: Json[]; body: { record: Written } | { note: Note } };

const mapValues = <From, To>(object: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const swapNote = ({ place, value }: Note, swap: Swap): Note =>
  value === undefined ? { place } : { place, value: swap(value) };

export function assertReadable(format: number): void {
  if (format > JOURNAL_FORMAT)
    throw new Error(
      `A run's journal is in format ${format}, and this version of Runnel reads up to ${JOURNAL_FORMAT}.`,
    );
}

export function createJournalWriter() {
  const places = new WeakMap<StepRecord, string>();
  let entries: JournalEntry[] = [];
  // Named by content, a value is the same row whichever process writes it.
  const document = createValueTable(hashOf, ({ name, text }) => entries.push({ place: name, text }));

  const shorten = ({ passes, ...record }: StepRecord, swap: Swap): Written => ({
    ...swapRecord(record, swap),
    ...(passes && {
      passes: passes.map(({ index, steps, carried }) => ({
        index,
        steps: mapValues(steps, (step) => places.get(step) ?? shorten(step, swap)),
        ...swapCarried(carried, swap),
      })),
    }),
  });

  function append(place: string, build: (swap: Swap) => Row["body"]): void {
    const text = document(build, JOURNAL_FORMAT);
    entries.push({ place, text });
  }

  return {
    /** Tells the writer of a record that already has its row. */
    remember: (place: string, record: StepRecord) => void places.set(record, place),

    write({ records, notes }: Kept): JournalEntry[] {
      entries = [];
      for (const [id, note] of notes) append(id, (swap) => ({ note: swapNote(note, swap) }));
      for (const [place, record] of records) {
        append(place, (swap) => ({ record: shorten(record, swap) }));
        places.set(record, place);
      }
      return entries.splice(0);
    },
  };
}

export function readJournal(entries: JournalEntry[]): Kept {
  const kept: Kept = { records: new Map(), notes: new Map() };
  const rows = new Map(entries.map(({ place, text }) => [place, parseStored<Json>(text)]));

  const restore = ({ sameOutputAs, passes, ...record }: Written, swap: Swap): StepRecord => ({
    ...swapRecord(record, swap),
    ...(sameOutputAs !== undefined && { output: recordAt(sameOutputAs).output }),
    ...(passes && {
      passes: passes.map(({ index, steps, carried }) => ({
        index,
        steps: mapValues(steps, (step) => (typeof step === "string" ? recordAt(step) : restore(step, swap))),
        ...swapCarried(carried, swap),
      })),
    }),
  });

  function read(place: string): void {
    const row = rows.get(place) as unknown as Row | Written;
    if (!("format" in row))
      return void kept.records.set(
        place,
        restore(row, (value) => value),
      );
    assertReadable(row.format);
    const swap: Swap = (at) => (typeof at === "string" ? rows.get(at) : row.values[at as number]) ?? null;
    if ("note" in row.body) kept.notes.set(place, swapNote(row.body.note, swap));
    else kept.records.set(place, restore(row.body.record, swap));
  }

  function recordAt(place: string): StepRecord {
    if (!kept.records.has(place)) read(place);
    return kept.records.get(place) as StepRecord;
  }

  for (const place of rows.keys()) if (!place.startsWith(VALUE_PREFIX) && !kept.records.has(place)) read(place);
  return kept;
}
